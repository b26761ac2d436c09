// Small changes of meaning. Integers often guard an index or end a loop, so they are left alone
// unless a change is unlikely to make every run undefined or endless.

#include <algorithm>
#include <array>

#include "passproof/fuzz/languages/spirv/mutate/edits.h"
#include "passproof/fuzz/languages/spirv/mutate/expressions.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using spv::Op;

/// Any of a row can stand in for any other.
constexpr auto kLikeOpcodes = std::to_array<std::array<Op, 4>>({
    {Op::OpFAdd, Op::OpFSub, Op::OpFMul, Op::OpFDiv},
    {Op::OpBitwiseAnd, Op::OpBitwiseOr, Op::OpBitwiseXor, Op::OpIMul},
    {Op::OpShiftLeftLogical, Op::OpShiftRightLogical, Op::OpShiftRightArithmetic,
     Op::OpShiftRightArithmetic},
    {Op::OpLogicalAnd, Op::OpLogicalOr, Op::OpLogicalEqual, Op::OpLogicalNotEqual},
    {Op::OpULessThan, Op::OpSLessThan, Op::OpULessThanEqual, Op::OpSLessThanEqual},
    {Op::OpFOrdLessThan, Op::OpFUnordLessThan, Op::OpFOrdGreaterThanEqual, Op::OpFOrdEqual},
    {Op::OpFOrdGreaterThan, Op::OpFUnordGreaterThan, Op::OpFOrdLessThanEqual, Op::OpFOrdNotEqual},
});

/// An operand that is a float or a bool, if the current instruction has one.
Id* pickFreeOperand(Editor& editor) {
  std::vector<std::size_t> slots = editor.dataSlots();
  std::erase_if(slots, [&](std::size_t slot) {
    const auto number = editor.numberOf(editor.typeOf(editor.current().operands[slot]));
    return !number || number->isInt();
  });
  return slots.empty() ? nullptr : &editor.current().operands[editor.source.pick(slots)];
}

} // namespace

void changeConstant(Editor& editor) {
  if (Id* operand = pickFreeOperand(editor)) {
    *operand = specialConstant(editor, *editor.numberOf(editor.typeOf(*operand)));
  }
}

void changeOpcode(Editor& editor) {
  Instruction& operation = editor.current();
  for (const std::array<Op, 4>& row : kLikeOpcodes) {
    if (std::ranges::count(row, operation.op) == 0 || editor.isDecorated(operation.result))
      continue;
    operation.op = editor.source.pick(row);
    return;
  }
}

void changeOperand(Editor& editor) {
  Id* operand = pickFreeOperand(editor);
  if (operand == nullptr) return;
  const Words atHand = editor.valuesAtHand(editor.typeOf(*operand));
  if (!atHand.empty()) *operand = editor.source.pick(atHand);
}

void changeLane(Editor& editor) {
  Words& operands = editor.current().operands;
  const auto lanesAt = [&](std::size_t slot) {
    return editor.numberOf(editor.typeOf(operands.at(slot))).value_or(Number()).lanes;
  };
  if (editor.current().is(Op::OpVectorShuffle)) {
    const std::uint32_t lane = editor.source.below(lanesAt(0) + lanesAt(1));
    operands[2 + editor.source.below(operands.size() - 2)] = lane;
  } else if (editor.current().is(Op::OpCompositeExtract) && lanesAt(0) > 1) {
    operands.at(1) = editor.source.below(lanesAt(0));
  }
}

/// An operation is applied to its own result, a few times or none.
void repeatInLoop(Editor& editor) {
  Module& module = editor.module;
  const Instruction old = editor.current();
  const bool isArithmetic = old.op >= Op::OpSNegate && old.op <= Op::OpFMul;
  if (!isArithmetic || editor.typeOf(old.operands.at(0)) != old.type ||
      !editor.numberOf(old.type) || !editor.maySplitBlock() || editor.isDecorated(old.result)) {
    return;
  }
  const Number number{.isSigned = editor.source.percent(50)};
  const Id start = editor.block();
  const Id header = module.newId();
  const Id next = module.newId();
  const Id merge = module.newId();
  const Id stepped = module.newId();
  const Id updated = module.newId();
  const Id first = editor.splat(number, 0);
  const Id one = editor.splat(number, 1);
  const Id limit = editor.splat(number, editor.source.below(5));

  editor.add(Op::OpBranch, {header});
  editor.beginBlock(header);
  const Id counter = editor.emit(Op::OpPhi, number, {first, start, stepped, next});
  Words operands = old.operands;
  operands[0] = editor.emit(Op::OpPhi, old.type, {old.operands[0], start, updated, next});
  const Id more = editor.emit(Op::OpSLessThan, number.bools(), {counter, limit});
  editor.add(Op::OpLoopMerge, {merge, next, ir::spirv::word(spv::LoopControlMask::Unroll)});
  editor.add(Op::OpBranchConditional, {more, next, merge});
  editor.beginBlock(next);
  module.insert(editor.index(), {old.op, old.type, updated, operands});
  module.insert(editor.index(), {Op::OpIAdd, editor.type(number), stepped, {counter, one}});
  editor.add(Op::OpBranch, {header});
  editor.beginBlock(merge);
  editor.become(Op::OpCopyObject, {operands[0]});
}

} // namespace passproof::fuzz::spirv_edits
