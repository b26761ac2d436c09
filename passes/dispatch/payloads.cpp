#include "passproof/passes/dispatch/payloads.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/layout.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"

namespace passproof::passes {
namespace {

using ir::Inst;

/// Packing is written out word by word, so a larger payload would be an absurd amount of code.
constexpr std::uint64_t kMostPayloadWords = 1U << 16U;

} // namespace

Inst* Payloads::placeholder(const Inst* owner, const Inst* key) {
  Inst*& type = placeholders_[{owner->id(), key != nullptr ? key->id() : 0}];
  if (type == nullptr) {
    type = ir::makeStruct(ir::atEnd(module_->root()), (key != nullptr ? key : owner)->name());
    contents_.try_emplace(type);
  }
  return type;
}

void Payloads::measureWithin(Inst* type, const ValueMap& lower) {
  if (measured_.contains(type)) return;
  if (isPlaceholder(type)) {
    measure(type, lower);
  } else if (Inst* element = ir::elementOf(type)) {
    measureWithin(element, lower);
  } else {
    for (const ir::Member& field : ir::fieldsOf(type)) measureWithin(field.type, lower);
  }
  measured_.insert(type);
}

void Payloads::measure(Inst* placeholder, const ValueMap& lower) {
  if (!measuring_.insert(placeholder).second) {
    throw ir::Error(fmt::format("cannot lower a recursive existential: a value behind @{0} holds "
                                "another one behind @{0}, so no payload is large enough",
                                placeholder->name()));
  }
  std::uint64_t words = 1;
  for (Inst* content : contents_.at(placeholder)) {
    Inst* type = lower(content);
    measureWithin(type, lower);
    const std::optional<ir::Layout> layout = ir::naturalLayout(type);
    if (!layout || layout->size > 4 * kMostPayloadWords) {
      throw ir::Error(fmt::format("cannot lower a value of type {} behind @{}: its size is {}",
                                  ir::printOperand(*type), placeholder->name(),
                                  layout ? "too large" : "not known"));
    }
    words = std::max(words, (layout->size + 3) / 4);
  }
  // As its one field, the payload gives the placeholder its size in the structs that hold it.
  ir::addField(placeholder, ir::makeKey(*module_, "words"),
               ir::payloadType(*module_, static_cast<std::uint32_t>(words)));
}

void Payloads::settle(const ValueMap& lower) {
  // Lowering a type can ask for another placeholder, so that comes first.
  for (const auto& [key, type] : std::map(placeholders_)) {
    for (Inst* content : contents_.at(type)) lower(content);
  }
  for (const auto& [key, type] : placeholders_) measureWithin(type, lower);
  for (const auto& [key, type] : placeholders_) {
    module_->replace(type, type->firstChild()->operand(1));
  }
}

} // namespace passproof::passes
