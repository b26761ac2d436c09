#include <cstddef>
#include <utility>
#include <vector>

#include "passproof/ir/slang/import.h"

namespace passproof::ir::slang {
namespace {

/// Pairs the instructions of two modules one to one, from their entry points on.
class Pairing {
public:
  Pairing(const Module& one, const Module& other)
      : partners_(one.idBound()), isTaken_(other.idBound()) {}

  bool pair(const Inst* one, const Inst* other) {
    if (one == nullptr || other == nullptr) return one == other;
    if (partners_[one->id()] != nullptr) return partners_[one->id()] == other;
    if (isTaken_[other->id()]) return false;
    partners_[one->id()] = other;
    isTaken_[other->id()] = true;
    pending_.emplace_back(one, other);
    return true;
  }

  bool finish() {
    while (!pending_.empty()) {
      const auto [one, other] = pending_.back();
      pending_.pop_back();
      if (!matches(*one, *other)) return false;
    }
    return true;
  }

private:
  bool pairAll(Chain<Inst> ones, Chain<Inst> others) {
    auto other = others.begin();
    for (const Inst* one : ones) {
      if (other == others.end() || !pair(one, *other)) return false;
      ++other;
    }
    return other == others.end();
  }

  bool matches(const Inst& one, const Inst& other) {
    if (one.op() != other.op() || one.bits() != other.bits() || one.flags() != other.flags() ||
        one.operandCount() != other.operandCount() ||
        (one.is(Op::String) && one.name() != other.name())) {
      return false;
    }
    for (std::size_t index = 0; index < one.operandCount(); ++index) {
      if (!pair(one.operand(index), other.operand(index))) return false;
    }
    return pair(one.storedType(), other.storedType()) &&
           pairAll(one.decorations(), other.decorations()) &&
           pairAll(one.children(), other.children());
  }

  std::vector<const Inst*> partners_;
  std::vector<bool> isTaken_;
  std::vector<std::pair<const Inst*, const Inst*>> pending_;
};

} // namespace

bool sameProgram(const Module& one, const Module& other) {
  const std::vector<Inst*> roots = one.roots();
  const std::vector<Inst*> otherRoots = other.roots();
  if (roots.size() != otherRoots.size()) return false;
  Pairing pairing(one, other);
  for (std::size_t index = 0; index < roots.size(); ++index) {
    if (roots[index]->name() != otherRoots[index]->name() ||
        !pairing.pair(roots[index], otherRoots[index])) {
      return false;
    }
  }
  return pairing.finish();
}

} // namespace passproof::ir::slang
