// Images, other invocations, shared memory and the end of a fragment.

#include <array>

#include "passproof/ir/op_groups.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/oracle/prover/symbolic/machine.h"

namespace passproof::oracle::prover {
namespace {

/// An atomic whose name says nothing may do anything.
bool atomicWrites(const ir::Inst& inst) {
  const ir::outside::Operation operation = ir::outside::parse(inst.operand(0)->name()).operation;
  const auto* atomic = std::get_if<ir::outside::Atomic>(&operation);
  return atomic == nullptr || !is(*atomic, ir::outside::AtomicKind::Load);
}

} // namespace

using ir::ExternalOp;
using ir::Op;

Term Machine::actingPath() {
  return graph_.without(path_, trace_.demoted);
}

std::string Machine::nameOf(const Site& site) {
  return std::string(ir::info(site.inst.op()).text) + " " + site.inst.operand(0)->name();
}

/// An operation's leaves from operand `first` on. As in arithmetic, a float's NaNs are all alike.
Value Machine::externalOperands(const Site& site, std::size_t first, bool keepsNans) {
  Value leaves;
  for (std::size_t index = first; index < site.inst.operandCount(); ++index) {
    const Value value = operand(site, index);
    std::size_t place = 0;
    for (const Leaf& leaf : naturalLeaves(operandType(site, index))) {
      Scalar scalar = narrowed(graph_, path_, value[place++]);
      if (leaf.type->is(Op::FloatType) && !keepsNans) scalar.computed = kFalse;
      leaves.push_back(exposed(graph_, scalar));
    }
  }
  return leaves;
}

/// The record of what a `collective` is given, and of when it runs.
Term Machine::collectiveRecord(const Site& site) {
  // In a loop's last round, those that leave it are together; after it, all are.
  const Term depth = graph_.constant(32, summarisedDepth_);
  const std::array company = {path_, depth, graph_.assuming(path_, trace_.demoted)};
  Term record = outside_.extend(kNoTerm, nameOf(site), company);
  for (const Scalar& leaf : externalOperands(site, 1, false)) {
    record = outside_.extend(side_, record, leaf);
  }
  return outside_.acrossInvocations(record);
}

/// `opaque`, `observe` or `collective`.
Value Machine::unknownValue(const Site& site) {
  Term record = kNoTerm;
  Term tainted = kFalse;
  if (site.inst.is(Op::Collective)) {
    record = collectiveRecord(site);
  } else {
    std::vector<Term> operands;
    for (const Scalar& leaf : externalOperands(site, 1, false)) {
      operands.push_back(leaf.bits);
      tainted = graph_.either(tainted, graph_.nonZero(leaf.undefined));
    }
    if (site.inst.is(Op::Observe)) operands.push_back(graph_.assuming(path_, trace_.effects));
    record = outside_.extend(kNoTerm, nameOf(site), operands);
  }
  Value result;
  for (const Leaf& leaf : naturalLeaves(typeOf(site, site.inst))) {
    const auto number = static_cast<std::uint32_t>(result.size());
    const Term bits = outside_.resultOf(record, number, *leaf.type);
    result.push_back({bits, undefinedIf(graph_, tainted, graph_.zero(leaf.type->width))});
  }
  return result;
}

/// Returns the history with it, as it is on `path`.
Term Machine::addEffect(Term path, const std::string& name, std::span<const Term> place,
                        const Value& values) {
  Term history = outside_.extend(graph_.assuming(path, trace_.effects), name, place);
  for (const Scalar& value : values) {
    history = outside_.extend(side_, history, narrowed(graph_, path, value));
  }
  trace_.effects = graph_.choose(path, history, trace_.effects);
  return history;
}

Term Machine::addAccess(Term path, const std::string& name, const Location& at,
                        const Value& values) {
  const Term offset = graph_.binary(Kind::Add, graph_.binaryWith(Kind::Mul, at.word, 4), at.byte);
  return addEffect(path, name, std::array{graph_.constant(32, at.object), offset}, values);
}

/// What is seen of a buffer is its word at one index that the proof leaves free. If the buffers of
/// the two programs ever differ, then so do the histories, for the index at which they first do.
void Machine::performBarrier(const Site& site) {
  const Term path = actingPath();
  if (path == kFalse) return;
  if (hasHiddenSharing_) throw GiveUp(Reason::Unsupported, "workgroup memory with no fixed layout");
  Value contents;
  for (const Buffer& buffer : trace_.buffers) {
    if (!inputs_.isObserved(static_cast<std::uint32_t>(buffer.array))) continue;
    contents.push_back(buffer.anyWord(graph_, path, inputs_.observedIndex()));
  }
  const Term history =
      addEffect(path, nameOf(site), std::array{operand(site, 1)[0].bits}, contents);
  for (Buffer& buffer : trace_.buffers) {
    if (inputs_.isShared(static_cast<std::uint32_t>(buffer.array))) buffer.forget(path, history);
  }
}

/// A write may reach any other buffer that is `aliased` too. The writes so far settle what that one
/// then holds, so they join the history.
void Machine::storeToBuffer(Term path, const Location& at, Scalar value) {
  trace_.buffers[at.object].store(graph_, path, at, value);
  if (!inputs_.isAliased(at.object)) return;
  const Term history = addAccess(path, "aliased", at, {value});
  for (std::uint32_t port = 0; port < inputs_.portCount(); ++port) {
    if (port != at.object && inputs_.isAliased(port)) trace_.buffers[port].forget(path, history);
  }
}

Value Machine::atomic(const Site& site) {
  const Type& type = typeOf(site, site.inst);
  const Value operands = externalOperands(site, 2, true);
  // A load may show what another invocation wrote, but writes nothing itself.
  const bool writes = atomicWrites(site.inst);
  const Term isDropped = graph_.assuming(path_, trace_.demoted);
  return gather(accessed(site, 1), [&](const Target& target) {
    const Term path = graph_.both(target.guard, actingPath());
    if (path == kFalse) return filled(type, true);
    const Location& at = target.location;
    if (!at.inBuffer) throw GiveUp(Reason::Unsupported, "an atomic on what has no fixed layout");
    Value seen = operands;
    seen.push_back(trace_.buffers[at.object].load(graph_, path, at, type.width));
    const Term history = addAccess(path, nameOf(site), at, seen);
    if (writes && !inputs_.mayWrite(side_, at.object)) hazard(path);
    storeToBuffer(path, at, definedScalar(graph_, outside_.resultOf(history, 1, type)));
    const Term undefined = undefinedIf(graph_, isDropped, graph_.zero(type.width));
    return Value{{outside_.resultOf(history, 0, type), undefined}};
  });
}

void Machine::performEffect(const Site& site) {
  switch (static_cast<ExternalOp>(site.inst.op())) {
  case ExternalOp::Barrier: return performBarrier(site);
  case ExternalOp::Demote: trace_.demoted = graph_.either(trace_.demoted, path_); return;
  case ExternalOp::Discard:
    trace_.stopped = graph_.either(trace_.stopped, path_);
    path_ = kFalse;
    return;
  case ExternalOp::Effect:
    if (const Term path = actingPath(); path != kFalse) {
      addEffect(path, nameOf(site), {}, externalOperands(site, 1, true));
    }
    return;
  case ExternalOp::Opaque:
  case ExternalOp::Observe:
  case ExternalOp::Collective:
  case ExternalOp::Atomic: return; // `computeWhole` takes these.
  }
}

} // namespace passproof::oracle::prover
