#include "passproof/fuzz/generator/workgroup/subgroups.h"

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/workgroup/divergence.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/operands.h"
#include "passproof/ir/spirv/out/writer.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

using Group = spv::GroupOperation;

Inst* collective(Body& body, Inst* type, spv::Op opcode, std::vector<Inst*> operands,
                 Group group = Group::Reduce) {
  ir::outside::Subgroup operation{opcode};
  if (ir::spirv::groupOperationAt(opcode)) operation.group = ir::spirv::word(group);
  operands.insert(operands.begin(), body.u32(ir::spirv::word(spv::Scope::Subgroup)));
  return ir::outside::emit(body.builder(), Op::Collective, type, operation, operands);
}

Group chooseGroup(Body& body) {
  return body.source().pick(
      {Group::Reduce, Group::Reduce, Group::InclusiveScan, Group::ExclusiveScan});
}

Inst* isOdd(Body& body, Inst* word) {
  return body.builder().compute(Op::Ne, {masked(body, word, 1), body.u32(0)});
}

Inst* vote(Body& body, Inst* operand) {
  using enum spv::Op;
  const spv::Op opcode = body.source().pick({OpGroupNonUniformAll, OpGroupNonUniformAny,
                                             OpGroupNonUniformAllEqual, OpGroupNonUniformElect});
  std::vector<Inst*> operands;
  if (opcode != OpGroupNonUniformElect) operands.push_back(isOdd(body, operand));
  return toWord(body, collective(body, ir::boolType(body.module()), opcode, operands));
}

Inst* ballot(Body& body, Inst* operand) {
  Inst* word = operand->type();
  Inst* mask = collective(body, ir::vectorType(word, 4), spv::Op::OpGroupNonUniformBallot,
                          {isOdd(body, operand)});
  if (body.source().percent(50)) return body.builder().extract(mask, {body.u32(0)});
  return collective(body, word, spv::Op::OpGroupNonUniformBallotBitCount, {mask},
                    chooseGroup(body));
}

/// It reads another lane of the quad, so all four must be active.
Inst* quadWord(Body& body, Inst* operand) {
  using enum spv::Op;
  const spv::Op opcode = body.source().pick(
      {OpGroupNonUniformShuffleXor, OpGroupNonUniformQuadSwap, OpGroupNonUniformQuadBroadcast});
  const std::uint32_t lane = body.source().below(opcode == OpGroupNonUniformQuadSwap ? 3 : 4);
  return collective(body, operand->type(), opcode, {operand, body.u32(lane)});
}

} // namespace

Inst* subgroupWord(SharedMemory& memory, Inst* operand) {
  using enum spv::Op;
  Body& body = memory.body();
  Inst* word = operand->type();
  switch (body.source().below(10)) {
  case 0: return vote(body, operand);
  case 1: return ballot(body, operand);
  case 2: return collective(body, word, OpGroupNonUniformBroadcastFirst, {operand});
  case 3: {
    Inst* lane = builtinWord(body.builder(), "SubgroupLocalInvocationId");
    Inst* last = collective(body, word, OpGroupNonUniformUMax, {lane});
    return collective(body, word, OpGroupNonUniformShuffle, {operand, last});
  }
  case 4:
  case 5:
  case 6: return collective(body, word, OpGroupNonUniformIAdd, {operand}, chooseGroup(body));
  default: break;
  }
  const spv::Op opcode =
      body.source().pick({OpGroupNonUniformIMul, OpGroupNonUniformUMin, OpGroupNonUniformUMax,
                          OpGroupNonUniformSMin, OpGroupNonUniformSMax, OpGroupNonUniformBitwiseAnd,
                          OpGroupNonUniformBitwiseOr, OpGroupNonUniformBitwiseXor});
  return collective(body, word, opcode, {operand}, chooseGroup(body));
}

void subgroupStatement(SharedMemory& memory) {
  Body& body = memory.body();
  // A constant shows as well as any value which invocations took part.
  Inst* operand = body.source().percent(50) ? body.slots().sum()
                                            : body.source().pick({body.u32(1), memory.self()});
  const std::uint32_t kind = body.source().below(4);
  if (kind < 2)
    return perhapsDivergently(memory, [&] { takeIn(body, subgroupWord(memory, operand)); });

  const bool readsQuad = kind == 2 && body.source().percent(50);
  Inst* outer = readsQuad ? quadWord(body, operand) : subgroupWord(memory, operand);
  guarded(body, divergentCondition(memory), [&] {
    takeIn(body, outer);
    // The same instruction means something else here. A shuffle would read an inactive lane.
    const bool isOwnOperation = outer->is(Op::Collective) && outer->operands().back() == operand;
    if (kind == 3 && isOwnOperation)
      takeIn(body, body.builder().emit(Op::Collective, outer->type(), outer->operands()));
  });
}

void subgroupExchangeStatement(SharedMemory& memory) {
  Body& body = memory.body();
  // Vulkan does not say which invocations share a subgroup, so they have to ask.
  const spv::Op opcode = body.source().pick(
      {spv::Op::OpGroupNonUniformBroadcastFirst, spv::Op::OpGroupNonUniformUMax});
  Inst* peer = collective(body, memory.self()->type(), opcode, {memory.self()});
  memory.claim(0, {Turn::Kind::Own, 0});
  memory.store(0, memory.self(), body.slots().sum());
  memory.subgroupBarrier(0);
  takeIn(body, memory.load(0, peer));
  memory.subgroupBarrier(0);
}

} // namespace passproof::fuzz::generator
