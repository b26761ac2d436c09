// Other spellings of scalar operations and of constants.

#include <algorithm>
#include <array>

#include "passproof/fuzz/languages/spirv/mutate/edits.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using spv::Op;

struct Comparison {
  Op op;
  /// With its operands the other way round, and with the opposite result.
  Op mirrored;
  Op negated;
};

constexpr auto kComparisons = std::to_array<Comparison>({
    {Op::OpIEqual, Op::OpIEqual, Op::OpINotEqual},
    {Op::OpINotEqual, Op::OpINotEqual, Op::OpIEqual},
    {Op::OpULessThan, Op::OpUGreaterThan, Op::OpUGreaterThanEqual},
    {Op::OpSLessThan, Op::OpSGreaterThan, Op::OpSGreaterThanEqual},
    {Op::OpUGreaterThan, Op::OpULessThan, Op::OpULessThanEqual},
    {Op::OpSGreaterThan, Op::OpSLessThan, Op::OpSLessThanEqual},
    {Op::OpULessThanEqual, Op::OpUGreaterThanEqual, Op::OpUGreaterThan},
    {Op::OpSLessThanEqual, Op::OpSGreaterThanEqual, Op::OpSGreaterThan},
    {Op::OpUGreaterThanEqual, Op::OpULessThanEqual, Op::OpULessThan},
    {Op::OpSGreaterThanEqual, Op::OpSLessThanEqual, Op::OpSLessThan},
});

const Comparison* findComparison(Op op) {
  const auto* const found = std::ranges::find(kComparisons, op, &Comparison::op);
  return found != kComparisons.end() ? found : nullptr;
}

bool isCommutative(Op op) {
  return op == Op::OpIAdd || op == Op::OpIMul ||
         (op >= Op::OpBitwiseOr && op <= Op::OpBitwiseAnd) ||
         (op >= Op::OpLogicalEqual && op <= Op::OpLogicalAnd);
}

bool isDivision(Op op) {
  return op >= Op::OpUDiv && op <= Op::OpSMod && op != Op::OpFDiv;
}

/// Integer operations whose operands and result may each be of either signedness.
bool ignoresSignedness(const Editor& editor) {
  using enum spv::Op;
  if (const std::optional<GLSLstd450> glsl = editor.glslOfCurrent()) {
    constexpr std::array kInstructions = {GLSLstd450SAbs,   GLSLstd450SSign, GLSLstd450UMin,
                                          GLSLstd450SMin,   GLSLstd450UMax,  GLSLstd450SMax,
                                          GLSLstd450UClamp, GLSLstd450SClamp};
    return std::ranges::count(kInstructions, *glsl) != 0;
  }
  const Op op = editor.current().op;
  constexpr std::array kOthers = {OpSNegate, OpIAdd, OpISub,     OpIMul,        OpSDiv,
                                  OpSRem,    OpSMod, OpSConvert, OpConvertSToF, OpConvertUToF};
  return std::ranges::count(kOthers, op) != 0 || (op >= OpShiftRightLogical && op <= OpNot) ||
         findComparison(op) != nullptr;
}

void flipOperand(Editor& editor, std::size_t slot) {
  const Id operand = editor.current().operands[slot];
  editor.current().operands[slot] =
      editor.cast(operand, editor.numberOf(editor.typeOf(operand))->flipped());
}

void flipResult(Editor& editor) {
  const Instruction old = editor.current();
  const std::optional<Number> number = editor.numberOf(old.type);
  if (!number || !number->isInt() || editor.isDecorated(old.result)) return;
  editor.become(Op::OpBitcast, {editor.emit(old.op, number->flipped(), old.operands)});
}

bool isKnownOutsideFunctions(const Instruction& value) {
  return (value.op >= Op::OpConstantTrue && value.op <= Op::OpSpecConstantOp) &&
         value.op != Op::OpConstantSampler;
}

/// What Vulkan allows there, up to SPIR-V 1.3.
bool fitsSpecConstantOp(const Editor& editor) {
  using enum spv::Op;
  const Instruction& operation = editor.current();
  const Op op = operation.op;
  if (isDivision(op)) {
    // It must be safe wherever it runs.
    const std::optional<Lanes> divisor = editor.lanesOf(operation.operands.at(1));
    return divisor && std::ranges::none_of(*divisor, [&](std::uint64_t lane) {
             return lane == 0 || lane == ir::lowMask(editor.numberOf(operation.type)->width);
           });
  }
  constexpr std::array kOthers = {
      OpSNegate,          OpIAdd,           OpISub, OpIMul, OpSConvert, OpVectorShuffle,
      OpCompositeExtract, OpCompositeInsert};
  return std::ranges::count(kOthers, op) != 0 || (op >= OpShiftRightLogical && op <= OpNot) ||
         (op >= OpLogicalEqual && op <= OpSLessThanEqual);
}

/// A twin of a constant, in which zeros may be null and nulls may be spelt out.
Id twinOf(Editor& editor, Id value) {
  Instruction twin = editor.module.definition(value);
  const std::optional<Lanes> lanes = editor.lanesOf(value);
  if (twin.is(Op::OpConstantNull) && lanes) {
    return editor.constant(*editor.numberOf(twin.type), *lanes);
  }
  if (lanes && *lanes == Lanes(lanes->size()) && editor.source.percent(70)) {
    return editor.null(twin.type);
  }
  if (twin.is(Op::OpConstantComposite)) {
    for (Id& member : twin.operands) {
      if (editor.source.percent(50)) member = twinOf(editor, member);
    }
  }
  twin.result = 0;
  return editor.module.append(std::move(twin));
}

} // namespace

/// The opcode stays, and every type in it changes.
void flipSignedness(Editor& editor) {
  if (!ignoresSignedness(editor)) return;
  for (const std::size_t slot : editor.dataSlots()) flipOperand(editor, slot);
  flipResult(editor);
}

void mixSignedness(Editor& editor) {
  const std::vector<std::size_t> slots = editor.dataSlots();
  if (slots.empty() || !ignoresSignedness(editor)) return;
  editor.source.percent(30) ? flipResult(editor) : flipOperand(editor, editor.source.pick(slots));
}

void respellConstant(Editor& editor) {
  constexpr std::uint32_t kMostMembers = 16;
  for (const std::size_t slot : editor.dataSlots()) {
    const Instruction& operand = editor.module.definition(editor.current().operands[slot]);
    const bool isPlain = operand.op >= Op::OpConstantTrue && operand.op <= Op::OpConstantNull;
    if (isPlain && editor.memberCount(operand.type) <= kMostMembers) {
      editor.current().operands[slot] = twinOf(editor, operand.result);
    }
  }
}

void makeSpecConstantOp(Editor& editor) {
  Instruction& operation = editor.current();
  const Words ids = operation.ids();
  const auto isKnown = [&](Id id) { return isKnownOutsideFunctions(editor.module.definition(id)); };
  if (editor.dataSlots().empty() || !std::ranges::all_of(ids, isKnown)) return;
  Instruction outside{Op::OpSpecConstantOp, operation.type, operation.result, operation.operands};
  if (operation.is(Op::OpCompositeConstruct) && ids.size() == editor.memberCount(operation.type)) {
    outside.op = Op::OpSpecConstantComposite;
  } else if (fitsSpecConstantOp(editor) && !editor.isDecorated(operation.result)) {
    outside.operands.insert(outside.operands.begin(), ir::spirv::word(operation.op));
  } else {
    return;
  }
  operation.erased = true;
  editor.module.append(std::move(outside));
}

/// A value, or the pointer of an access.
void copyOperand(Editor& editor) {
  Instruction& user = editor.current();
  std::vector<std::size_t> slots = editor.dataSlots();
  const bool accesses = user.is(Op::OpLoad) || user.is(Op::OpStore) || user.is(Op::OpAccessChain);
  if (accesses && editor.isData(editor.pointeeOf(user.operands.at(0)))) slots.push_back(0);
  if (slots.empty()) return;
  Id& operand = user.operands[editor.source.pick(slots)];
  operand = editor.emit(Op::OpCopyObject, editor.typeOf(operand), {operand});
}

void commute(Editor& editor) {
  Instruction& operation = editor.current();
  if (const Comparison* comparison = findComparison(operation.op)) {
    operation.op = comparison->mirrored;
  } else if (!isCommutative(operation.op)) {
    return;
  }
  std::swap(operation.operands.at(0), operation.operands.at(1));
}

void negateComparison(Editor& editor) {
  const Instruction old = editor.current();
  if (const Comparison* comparison = findComparison(old.op)) {
    editor.become(Op::OpLogicalNot, {editor.emit(comparison->negated, old.type, old.operands)});
  }
}

} // namespace passproof::fuzz::spirv_edits
