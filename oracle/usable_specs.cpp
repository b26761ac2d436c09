#include "passproof/oracle/usable_specs.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/error.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/statics/interface.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::uint32_t kLargestValue = 256;

/// The integer constants of 32 bits that have an id.
std::map<std::uint32_t, Inst*> specsOf(const ir::Module& module) {
  std::map<std::uint32_t, Inst*> specs;
  for (Inst* value : module.root()->children()) {
    const Inst* id = value->decoration(Op::SpecId);
    if (id != nullptr && value->type()->is(Op::IntType) && ir::bitWidth(value->type()) == 32)
      specs[static_cast<std::uint32_t>(ir::knownBits(*id->operand(0)))] = value;
  }
  return specs;
}

void addArraysSizedBy(const Inst& value, std::unordered_set<const Inst*>& seen,
                      std::vector<Inst*>& types) {
  for (Inst* user : value.users()) {
    if (isRuntimeValue(*user) || !seen.insert(user).second) continue;
    if (user->is(Op::ArrayType))
      types.push_back(user);
    else if (user->has(ir::Pure) || user->is(Op::Const))
      addArraysSizedBy(*user, seen, types);
  }
}

std::ptrdiff_t unusableAmong(const std::vector<Inst*>& types, const SpecValues& values) {
  if (types.empty()) return 0;
  Statics statics(types[0]->module());
  statics.setSpecValues(values);
  return std::ranges::count_if(types, [&](const Inst* type) {
    try {
      return statics.shapeOf(*type, nullptr) == nullptr;
    } catch (const ir::Unsupported&) {
      return true;
    }
  });
}

} // namespace

Input usableSpecs(const ir::Module& before, const ir::Module& after) {
  std::vector<Inst*> types;
  std::unordered_set<const Inst*> seen;
  for (const auto& [id, spec] : specsOf(before)) addArraysSizedBy(*spec, seen, types);
  SpecValues values;
  std::ptrdiff_t unusable = unusableAmong(types, values);
  if (unusable == 0) return {};
  std::map<std::uint32_t, Inst*> specs = specsOf(before);
  const std::map<std::uint32_t, Inst*> others = specsOf(after);
  std::erase_if(specs, [&](const auto& spec) {
    const auto other = others.find(spec.first);
    return other != others.end() &&
           ir::literalBits(*other->second->operand(0)) != ir::literalBits(*spec.second->operand(0));
  });
  // Each round makes the one change that mends most.
  while (unusable != 0) {
    SpecValues best = values;
    for (const auto& [id, spec] : specs) {
      for (std::uint32_t value = 1; value <= kLargestValue; value *= 2) {
        SpecValues tried = values;
        tried[id] = value;
        const std::ptrdiff_t count = unusableAmong(types, tried);
        if (count >= unusable) continue;
        unusable = count;
        best = std::move(tried);
      }
    }
    if (best == values) return {};
    values = std::move(best);
  }
  Input input;
  for (const auto& [id, value] : values)
    input[keyOf(*specs.at(id))] = {static_cast<std::uint32_t>(value)};
  return input;
}

ir::Module withDefaults(const ir::Module& module, const Input& specs) {
  ir::Module copy = ir::cloneModule(module);
  for (const auto& [id, spec] : specsOf(copy)) {
    const auto given = specs.find(keyOf(*spec));
    if (given != specs.end()) spec->setOperand(0, ir::literal(spec->type(), given->second.at(0)));
  }
  return copy;
}

} // namespace passproof::oracle
