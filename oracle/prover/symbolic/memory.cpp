#include "passproof/oracle/prover/symbolic/memory.h"

#include "passproof/oracle/prover/symbolic/pointers.h"
#include "passproof/oracle/prover/symbolic/relaxed.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

bool hasFixedLayout(const Type& type, const Location& at) {
  return !type.is(ir::Op::UnsizedType) && (!at.inBuffer || type.isPlain);
}

} // namespace

Value Memory::load(const Site& site) {
  const Type& type = site.type();
  graph_.spend(type.leafCount / 8);
  return gather(boxes_, addressing_.accessed(site), [&](const Target& target) {
    if (!hasFixedLayout(type, target.location)) {
      throw GiveUp(Reason::Unsupported, "a load of what has no fixed layout");
    }
    if (target.location.inBuffer) return ports_.load(target, type, site.inst());
    return variables_.load(target.location, type);
  });
}

void Memory::store(const Site& site) {
  const Type& type = *site.operandType(0).element;
  const Value value = movedBy(graph_, path_.condition(), site.inst(), type, site.operand(1));
  for (const Target& target : addressing_.accessed(site)) {
    if (!hasFixedLayout(type, target.location)) {
      throw GiveUp(Reason::Unsupported, "a store of what has no fixed layout");
    }
    if (target.location.inBuffer) {
      ports_.store(target, type, value, site.inst());
    } else {
      variables_.store(target, value);
    }
  }
}

} // namespace passproof::oracle::prover
