#include "passproof/oracle/fixed_specs.h"

#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/error.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle {
namespace {

using ir::Inst;

template <typename Number, typename... Base>
std::optional<Number> numberIn(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

std::optional<std::uint64_t> bitsIn(std::string_view text, Inst* type) {
  const unsigned width = ir::bitWidth(type);
  if (ir::isFloatLike(type)) {
    const std::optional<double> number = numberIn<double>(text);
    if (!number) return std::nullopt;
    const std::uint64_t bits = ir::floatToBits(*number, width);
    const bool overflows = std::isfinite(*number) && !std::isfinite(ir::floatFromBits(bits, width));
    return overflows ? std::nullopt : std::optional(bits);
  }
  if (width == 1 && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
  const bool isNegative = ir::isSigned(type) && text.starts_with('-');
  text.remove_prefix(isNegative ? 1 : 0);
  const bool isHex = text.starts_with("0x");
  const auto size = numberIn<std::uint64_t>(text.substr(isHex ? 2 : 0), isHex ? 16 : 10);
  const std::uint64_t most = !ir::isSigned(type) || (isHex && !isNegative)
                                 ? ir::lowMask(width)
                                 : ir::signBit(width) - (isNegative ? 0 : 1);
  if (!size || *size > most) return std::nullopt;
  return (isNegative ? 0 - *size : *size) & ir::lowMask(width);
}

} // namespace

const Inst* findSpec(const ir::Module& module, const std::string& name) {
  for (const Inst* value : module.root()->children()) {
    const std::string key = value->is(ir::Op::SpecConst) ? keyOf(*value) : "";
    if (!key.empty() &&
        (numberIn<std::uint64_t>(name) ? key == "spec." + name : value->name() == name))
      return value;
  }
  return nullptr;
}

Input inputFor(const ir::Module& module, const std::vector<SpecSetting>& settings) {
  Input input;
  for (const auto& [name, text] : settings) {
    const Inst* spec = findSpec(module, name);
    if (spec == nullptr) continue;
    const std::optional<std::uint64_t> bits = bitsIn(text, spec->type());
    if (!bits)
      throw ir::Error(fmt::format("--spec {}: `{}` is no value of the type {}", name, text,
                                  ir::printOperand(*spec->type())));
    std::vector<std::uint32_t>& words = input[keyOf(*spec)] = {static_cast<std::uint32_t>(*bits)};
    if (ir::bitWidth(spec->type()) == 64) words.push_back(static_cast<std::uint32_t>(*bits >> 32U));
  }
  return input;
}

ir::Module withSpecsFixed(const ir::Module& module, const Input& specs) {
  ir::Module copy = ir::cloneModule(module);
  const SpecValues values = specValuesOf(specs);
  for (Inst* spec : copy.root()->children().toVector()) {
    const Inst* id = spec->decoration(ir::Op::SpecId);
    const auto given = id != nullptr
                           ? values.find(static_cast<std::uint32_t>(ir::knownBits(*id->operand(0))))
                           : values.end();
    if (given != values.end()) copy.replace(spec, ir::literal(spec->type(), given->second));
  }
  return copy;
}

} // namespace passproof::oracle
