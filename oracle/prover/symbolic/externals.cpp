#include "passproof/oracle/prover/symbolic/externals.h"

#include <array>
#include <string>

#include "passproof/ir/op_groups.h"
#include "passproof/ir/outside/float_notes.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/spirv/names.h"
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

/// Its result is undefined if the invocation that it names takes no part.
bool readsOneLane(const ir::outside::Operation& operation) {
  using enum spv::Op;
  const auto* subgroup = std::get_if<ir::outside::Subgroup>(&operation);
  if (subgroup == nullptr) return false;
  const spv::Op opcode = subgroup->opcode;
  return (opcode >= OpGroupNonUniformShuffle && opcode <= OpGroupNonUniformShuffleDown) ||
         opcode == OpGroupNonUniformBroadcast || opcode == OpGroupNonUniformQuadBroadcast ||
         opcode == OpGroupNonUniformQuadSwap || opcode == OpSubgroupReadInvocationKHR;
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

/// `after` may drop all that pointers promise of each other, or else must promise the same.
std::string Externals::recordName(const ir::Inst& inst) {
  const std::string opcode = std::string(ir::info(inst.op()).text) + " ";
  const auto* access = std::get_if<ir::outside::Addressed>(&outside_.operationOf(inst));
  if (access == nullptr || !access->origin) return opcode + inst.operand(0)->name();
  ir::outside::Addressed plain{access->access, access->sharing};
  if (inputs_.afterRestricts()) {
    plain.origin = origins_.try_emplace(*access->origin, origins_.size()).first->second;
    plain.isRestricted = access->isRestricted;
  }
  return opcode + ir::outside::spell(plain);
}

std::vector<Term> Externals::divergentSelectors() const {
  std::vector<Term> selectors = nesting_.selectors();
  std::erase_if(selectors, [this](Term selector) { return inputs_.isUniform(selector); });
  return selectors;
}

/// Stands for the invocations that get here together.
Term Externals::company() {
  // In a loop's last round, those that leave it are together; after it, all are.
  const Term depth = graph_.constant(32, nesting_.summarisedLoops());
  const Term earlier = inputs_.handsOver() ? history_.recordOn(path_.condition()) : kNoTerm;
  const Term record =
      outside_.extend(earlier, "company",
                      std::array{path_.condition(), depth, history_.demotedOn(path_.condition())});
  const std::vector<Term> selectors = divergentSelectors();
  return selectors.empty() ? record : outside_.extend(record, "parted", selectors);
}

/// For a `peek` or a `poke`.
void Externals::riskAddress(const Site& site, const Type& scalar) {
  const Scalar address = site.scalarOperand(1);
  path_.hazard(path_.whollyUndefined(address));
  path_.risk(Hazard::Risk::Invalid, graph_.resize(address.bits, 64), kTrue, scalar.width);
}

void Externals::promise(const Site& site, ir::outside::Promise kind) {
  std::vector<Term> operands;
  for (const Scalar& leaf : leavesOfOperands(site, 1, false)) operands.push_back(leaf.bits);
  if (ir::outside::hasCondition(kind) && operands.size() == 1 && graph_.width(operands[0]) == 1) {
    path_.hazard(path_.whollyUndefined(site.scalarOperand(1)));
    path_.hazard(graph_.invert(operands[0]));
    return;
  }
  if (kind != ir::outside::Promise::Uniform) {
    const bool isFirstDescriptor = kind == ir::outside::Promise::Descriptor && !operands.empty() &&
                                   graph_.isZero(operands.back());
    if (!isFirstDescriptor)
      path_.risk(Hazard::Risk::Invalid,
                 outside_.extend(kNoTerm, recordName(site.inst()), operands));
  } else if (!std::ranges::all_of(operands,
                                  [this](Term operand) { return inputs_.isUniform(operand); })) {
    operands.push_back(graph_.constant(32, nesting_.summarisedLoops()));
    std::ranges::copy(divergentSelectors(), std::back_inserter(operands));
    path_.risk(Hazard::Risk::Divergent,
               outside_.extend(kNoTerm, recordName(site.inst()), operands));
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
    result.push_back({bits, undefinedIf(graph_, tainted, graph_.zero(leaf.type->width)), kFalse, 0,
                      tainted != kFalse ? path_.constrain() : kFalse});
  }
  return result;
}

/// `opaque` or `observe`.
Value Externals::unknownValue(const Site& site) {
  Term tainted = kFalse;
  std::vector<Term> operands;
  Value leaves = leavesOfOperands(site, 1, false);
  path_.consume(leaves);
  for (const Scalar& leaf : leaves) {
    operands.push_back(leaf.bits);
    tainted = graph_.either(tainted, graph_.nonZero(leaf.undefined));
  }
  const auto* access = std::get_if<ir::outside::Addressed>(&outside_.operationOf(site.inst()));
  if (access != nullptr && access->access == ir::outside::ByAddress::Peek && !operands.empty())
    riskAddress(site, site.type());
  const std::string name = recordName(site.inst());
  if (!site.inst().is(Op::Observe))
    return resultOf(site, outside_.extend(kNoTerm, name, operands), tainted);
  const Term history = history_.recordOn(path_.condition());
  SharedRead read{outside_.extend(history, name), operands, path_.condition()};
  operands.push_back(history);
  const Term record = outside_.extend(kNoTerm, name, operands);
  rereads_.noteRead(std::move(read), record);
  return resultOf(site, record, tainted);
}

/// Its record holds what it is given, and when it runs.
Value Externals::collective(const Site& site) {
  Term record = outside_.extend(company(), recordName(site.inst()));
  const ir::outside::Operation& operation = outside_.operationOf(site.inst());
  if (ir::outside::comparesFloats(site.inst())) record = outside_.extend(record, "as floats");
  // A derivative needs its whole quad.
  bool mayBeUndefined = std::holds_alternative<ir::outside::Subgroup>(operation)
                            ? readsOneLane(operation)
                            : path_.condition() != kTrue || nesting_.summarisedLoops() != 0 ||
                                  !divergentSelectors().empty();
  for (const Scalar& leaf : leavesOfOperands(site, 1, false)) {
    record = outside_.extend(side_, record, leaf);
    mayBeUndefined = mayBeUndefined || !graph_.isZero(leaf.undefined);
  }
  record = outside_.acrossInvocations(record);
  if (!mayBeUndefined) return resultOf(site, record, kFalse);
  // Whether the others take part, with defined operands, is one more unknown after those of the
  // result.
  const std::vector<Leaf> leaves = naturalLeaves(site.type());
  if (leaves.empty()) return {};
  const Term lane =
      outside_.resultOf(record, static_cast<std::uint32_t>(leaves.size()), *leaves.front().type);
  return resultOf(site, record, graph_.invert(graph_.nonZero(lane)));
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
    ports_.reach({graph_.assuming(path_.condition(), path), at}, type.width / 8);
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
  const ir::outside::Operation& operation = outside_.operationOf(site.inst());
  if (const auto* kind = std::get_if<ir::outside::Promise>(&operation)) return promise(site, *kind);
  const Term path = history_.actingPart(path_.condition());
  if (path == kFalse) return;
  if (std::holds_alternative<ir::outside::Addressed>(operation) &&
      site.inst().operandCount() == 3 && path == path_.condition()) {
    riskAddress(site, site.operandType(2));
  }
  const Term record =
      history_.addEffect(path, recordName(site.inst()), {}, leavesOfOperands(site, 1, true));
  if (!std::holds_alternative<ir::outside::Quiet>(operation)) ports_.forgetAliased(path, record);
}

void Externals::barrier(const Site& site) {
  const Term path = history_.actingPart(path_.condition());
  if (path == kFalse) return;
  if (allocator_.hasHiddenSharing()) {
    throw GiveUp(Reason::Unsupported, "workgroup memory with no fixed layout");
  }
  const Value contents = ports_.observedWords(path);
  std::vector<Term> covered = {site.operand(1)[0].bits};
  const auto* named = std::get_if<ir::outside::Barrier>(&outside_.operationOf(site.inst()));
  if ((named == nullptr || !isMemoryOnly(named->kind)) &&
      (!inputs_.isUniform(path) || !divergentSelectors().empty())) {
    covered.push_back(outside_.acrossInvocations(company()));
  }
  ports_.forgetShared(path, history_.addEffect(path, recordName(site.inst()), covered, contents));
}

} // namespace passproof::oracle::prover
