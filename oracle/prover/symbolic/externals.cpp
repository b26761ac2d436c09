#include "passproof/oracle/prover/symbolic/externals.h"

#include <array>
#include <string>

#include "passproof/ir/op_groups.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/oracle/prover/symbolic/pointers.h"
#include "passproof/oracle/prover/symbolic/typed_values.h"

namespace passproof::oracle::prover {
namespace {

/// An atomic whose name says nothing may do anything.
bool atomicWrites(const ir::Inst& inst) {
  const ir::outside::Operation operation = ir::outside::parse(inst.operand(0)->name()).operation;
  const auto* atomic = std::get_if<ir::outside::Atomic>(&operation);
  return atomic == nullptr || !is(*atomic, ir::outside::AtomicKind::Load);
}

std::string recordName(const ir::Inst& inst) {
  return std::string(ir::info(inst.op()).text) + " " + inst.operand(0)->name();
}

} // namespace

using ir::ExternalOp;
using ir::Op;

Value Externals::compute(const Site& site) {
  switch (static_cast<ExternalOp>(site.inst().op())) {
  case ExternalOp::Opaque:
  case ExternalOp::Observe: return unknownValue(site);
  case ExternalOp::Collective: return collective(site);
  case ExternalOp::Atomic: return atomic(site);
  case ExternalOp::Effect:
  case ExternalOp::Barrier:
  case ExternalOp::Discard:
  case ExternalOp::Demote: break; // `perform` takes these.
  }
  ir::assertionFailed("an external opcode has a result", __FILE__, __LINE__);
}

void Externals::perform(const Site& site) {
  switch (static_cast<ExternalOp>(site.inst().op())) {
  case ExternalOp::Effect: return effect(site);
  case ExternalOp::Barrier: return barrier(site);
  case ExternalOp::Demote: return history_.demote(path_.condition());
  case ExternalOp::Discard: history_.stop(path_.condition()); return path_.moveTo(kFalse);
  case ExternalOp::Opaque:
  case ExternalOp::Observe:
  case ExternalOp::Collective:
  case ExternalOp::Atomic: return; // `compute` takes these.
  }
}

/// From operand `first` on. As in arithmetic, a float's NaNs are all alike.
Value Externals::leavesOfOperands(const Site& site, std::size_t first, bool keepsNans) {
  Value leaves;
  for (std::size_t index = first; index < site.inst().operandCount(); ++index) {
    const Value value = site.operand(index);
    std::size_t place = 0;
    for (const Leaf& leaf : naturalLeaves(site.operandType(index))) {
      Scalar scalar = path_.narrow(value[place++]);
      if (leaf.type->is(Op::FloatType) && !keepsNans) scalar.computed = kFalse;
      leaves.push_back(exposed(graph_, scalar));
    }
  }
  return leaves;
}

/// Unknown functions of `record`, which are undefined where `tainted` holds.
Value Externals::resultOf(const Site& site, Term record, Term tainted) {
  Value result;
  for (const Leaf& leaf : naturalLeaves(site.type())) {
    const auto number = static_cast<std::uint32_t>(result.size());
    const Term bits = outside_.resultOf(record, number, *leaf.type);
    result.push_back({bits, undefinedIf(graph_, tainted, graph_.zero(leaf.type->width))});
  }
  return result;
}

/// `opaque` or `observe`.
Value Externals::unknownValue(const Site& site) {
  Term tainted = kFalse;
  std::vector<Term> operands;
  for (const Scalar& leaf : leavesOfOperands(site, 1, false)) {
    operands.push_back(leaf.bits);
    tainted = graph_.either(tainted, graph_.nonZero(leaf.undefined));
  }
  if (site.inst().is(Op::Observe)) operands.push_back(history_.recordOn(path_.condition()));
  return resultOf(site, outside_.extend(kNoTerm, recordName(site.inst()), operands), tainted);
}

/// Its record holds what it is given, and when it runs.
Value Externals::collective(const Site& site) {
  // In a loop's last round, those that leave it are together; after it, all are.
  const Term depth = graph_.constant(32, nesting_.summarisedLoops());
  const std::array company = {path_.condition(), depth, history_.demotedOn(path_.condition())};
  Term record = outside_.extend(kNoTerm, recordName(site.inst()), company);
  for (const Scalar& leaf : leavesOfOperands(site, 1, false)) {
    record = outside_.extend(side_, record, leaf);
  }
  return resultOf(site, outside_.acrossInvocations(record), kFalse);
}

Value Externals::atomic(const Site& site) {
  const Type& type = site.type();
  const Value operands = leavesOfOperands(site, 2, true);
  // A load may show what another invocation wrote, but writes nothing itself.
  const bool writes = atomicWrites(site.inst());
  const Term isDropped = history_.demotedOn(path_.condition());
  return gather(boxes_, addressing_.accessed(site, 1), [&](const Target& target) {
    const Term path = graph_.both(target.guard, history_.actingPart(path_.condition()));
    if (path == kFalse) return filled(graph_, type, true);
    const Location& at = target.location;
    if (!at.inBuffer) throw GiveUp(Reason::Unsupported, "an atomic on what has no fixed layout");
    Value seen = operands;
    seen.push_back(ports_.loadScalar(path, at, type.width));
    const Term record = history_.addAccess(path, recordName(site.inst()), at, seen);
    if (writes) ports_.checkWritable(path, at.object);
    ports_.storeScalar(path, at, definedScalar(graph_, outside_.resultOf(record, 1, type)));
    const Term undefined = undefinedIf(graph_, isDropped, graph_.zero(type.width));
    return Value{{outside_.resultOf(record, 0, type), undefined}};
  });
}

void Externals::effect(const Site& site) {
  const Term path = history_.actingPart(path_.condition());
  if (path == kFalse) return;
  history_.addEffect(path, recordName(site.inst()), {}, leavesOfOperands(site, 1, true));
}

void Externals::barrier(const Site& site) {
  const Term path = history_.actingPart(path_.condition());
  if (path == kFalse) return;
  if (allocator_.hasHiddenSharing()) {
    throw GiveUp(Reason::Unsupported, "workgroup memory with no fixed layout");
  }
  const Value contents = ports_.observedWords(path);
  const std::array covered = {site.operand(1)[0].bits};
  ports_.forgetShared(path, history_.addEffect(path, recordName(site.inst()), covered, contents));
}

} // namespace passproof::oracle::prover
