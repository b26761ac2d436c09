#include "passproof/ir/walk.h"

#include <unordered_set>

namespace passproof::ir {
namespace {

void appendDescendants(const Inst& parent, std::vector<Inst*>& result) {
  for (Inst* child : parent.children()) {
    result.push_back(child);
    appendDescendants(*child, result);
  }
}

/// The values that are not hoistable among those that `neighbours` leads to, going on through
/// the ones that are.
template <typename Neighbours>
std::vector<Inst*> throughHoistables(const Inst& start, const Neighbours& neighbours) {
  std::vector<Inst*> result;
  std::unordered_set<const Inst*> seen;
  std::vector<const Inst*> pending{&start};
  while (!pending.empty()) {
    const Inst* inst = pending.back();
    pending.pop_back();
    neighbours(*inst, [&](Inst* next) {
      if (!seen.insert(next).second) return;
      if (next->has(Hoistable)) {
        pending.push_back(next);
      } else {
        result.push_back(next);
      }
    });
  }
  return result;
}

} // namespace

std::vector<Inst*> descendants(const Inst& parent) {
  std::vector<Inst*> result;
  appendDescendants(parent, result);
  return result;
}

std::vector<Inst*> realUsers(const Inst& value) {
  return throughHoistables(value, [](const Inst& inst, const auto& visit) {
    for (const Use* use : inst.uses()) visit(use->user());
  });
}

std::vector<Inst*> realOperands(const Inst& user) {
  return throughHoistables(user, [](const Inst& inst, const auto& visit) {
    const auto consider = [&](Inst* value) {
      // Most are scalar types and literals, which lead nowhere.
      if (value == nullptr || value->is(Op::Const)) return;
      if (!value->is(Op::IntType) && !value->is(Op::BoolType)) visit(value);
    };
    consider(inst.storedType());
    for (const Use& use : inst.operandUses()) consider(use.value());
  });
}

} // namespace passproof::ir
