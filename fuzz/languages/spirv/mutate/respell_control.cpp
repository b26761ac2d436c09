// Other spellings of control flow.

#include <algorithm>

#include "passproof/fuzz/languages/spirv/mutate/edits.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using ir::spirv::word;
using spv::Op;

/// An operation that any block could hold.
bool maySplitBefore(const Editor& editor) {
  return !editor.dataSlots().empty() && editor.maySplitBlock();
}

/// The indices of the instructions of the current function.
std::vector<std::size_t> currentFunction(const Editor& editor) {
  std::vector<std::size_t> indices;
  for (std::size_t at = editor.module.enclosing(editor.index(), Op::OpFunction);
       !editor.module.all[at].is(Op::OpFunctionEnd); ++at) {
    indices.push_back(at);
  }
  return indices;
}

Words predecessorsOf(const Editor& editor, Id label) {
  Words found;
  Id block = 0;
  for (const std::size_t at : currentFunction(editor)) {
    const Instruction& instruction = editor.module.all[at];
    if (instruction.is(Op::OpLabel)) block = instruction.result;
    if (instruction.isTerminator() && std::ranges::count(instruction.ids(), label) != 0) {
      found.push_back(block);
    }
  }
  return found;
}

/// Unrolling a long loop takes spirv-opt minutes, which is no news.
bool hasOnlyShortLoops(const Editor& editor) {
  constexpr std::uint64_t kLongest = 64;
  return std::ranges::none_of(editor.module.all, [&](const Instruction& constant) {
    const std::optional<Number> number = editor.numberOf(constant.type);
    return constant.is(Op::OpConstant) && number && number->isInt() &&
           editor.lanesOf(constant.result)->front() > kLongest;
  });
}

} // namespace

void splitBlock(Editor& editor) {
  if (!maySplitBefore(editor)) return;
  const Id rest = editor.module.newId();
  editor.add(Op::OpBranch, {rest});
  editor.beginBlock(rest);
}

/// As glslang writes loops: the header holds only phis, and the test has a block of its own.
void splitLoopHeader(Editor& editor) {
  Module& module = editor.module;
  Instruction& merge = editor.current();
  if (!merge.is(Op::OpLoopMerge) || merge.operands.at(1) == editor.block()) return;
  const Instruction& test = module.all[editor.index() + 1];
  if (!test.is(Op::OpBranchConditional) || std::ranges::count(test.ids(), merge.operands[0]) == 0) {
    return;
  }
  const std::size_t label = module.indexOf(editor.block());
  std::size_t first = editor.index();
  while (first > label + 1 && !module.all[first - 1].is(Op::OpPhi)) --first;
  editor.writeBefore(first);
  const Id rest = module.newId();
  editor.add(Op::OpLoopMerge, merge.operands);
  editor.add(Op::OpBranch, {rest});
  editor.beginBlock(rest);
  merge.erased = true;
}

/// A value from another block comes through a phi that has it from every predecessor, often one.
void addTrivialPhi(Editor& editor) {
  Module& module = editor.module;
  const std::vector<std::size_t> slots = editor.dataSlots();
  if (slots.empty()) return;
  Id& operand = editor.current().operands[editor.source.pick(slots)];
  const std::size_t label = module.indexOf(editor.block());
  const Words predecessors = predecessorsOf(editor, editor.block());
  if (predecessors.empty() || module.indexOf(operand) > label) return;
  Words pairs;
  for (const Id predecessor : predecessors) pairs.insert(pairs.end(), {operand, predecessor});
  editor.writeBefore(label + 1);
  operand = editor.emit(Op::OpPhi, editor.typeOf(operand), pairs);
}

void branchForSelect(Editor& editor) {
  const Instruction select = editor.current();
  if (!select.is(Op::OpSelect) || !editor.isData(select.type) || !editor.maySplitBlock() ||
      editor.memberCount(editor.typeOf(select.operands.at(0))) != 0) {
    return;
  }
  const Id start = editor.block();
  const Id ifTrue = editor.module.newId();
  const Id merge = editor.module.newId();
  const Id ifFalse = editor.source.percent(50) ? editor.module.newId() : merge;
  editor.add(Op::OpSelectionMerge, {merge, 0});
  editor.add(Op::OpBranchConditional, {select.operands[0], ifTrue, ifFalse});
  for (const Id arm : {ifTrue, ifFalse}) {
    if (arm == merge) continue;
    editor.beginBlock(arm);
    editor.add(Op::OpBranch, {merge});
  }
  editor.beginBlock(merge);
  editor.become(Op::OpPhi, {select.operands.at(1), ifTrue, select.operands.at(2),
                            ifFalse == merge ? start : ifFalse});
}

/// The test is negated, or becomes a switch.
void respellBranch(Editor& editor) {
  const Instruction branch = editor.current();
  if (!branch.is(Op::OpBranchConditional)) return;
  const Instruction& merge = editor.module.all[editor.index() - 1];
  if (merge.is(Op::OpSelectionMerge) || merge.is(Op::OpLoopMerge)) {
    editor.writeBefore(editor.index() - 1);
  }
  const Id test = branch.operands.at(0);
  // A new switch would catch the breaks of one around it, and its cases need blocks of their own.
  const auto isSwitch = [&](std::size_t at) { return editor.module.all[at].is(Op::OpSwitch); };
  const auto isOwn = [&](Id arm) {
    return arm == merge.operands.at(0) || predecessorsOf(editor, arm).size() == 1;
  };
  if (editor.source.percent(40) && merge.is(Op::OpSelectionMerge) && isOwn(branch.operands.at(1)) &&
      isOwn(branch.operands.at(2)) && std::ranges::none_of(currentFunction(editor), isSwitch)) {
    const Number number{.isSigned = editor.source.percent(50)};
    const std::uint32_t label = editor.source.pick({1U, 7U, 0x80000000U, 0xffffffffU});
    const Id selector = editor.emit(Op::OpSelect, number,
                                    {test, editor.splat(number, label), editor.splat(number, 0)});
    editor.current() = Instruction::over(Op::OpSwitch, 0, 0,
                                         {selector, branch.operands[2], label, branch.operands[1]});
    editor.current().idSlots = {0, 1, 3};
    return;
  }
  const Id negated = editor.emit(Op::OpLogicalNot, editor.typeOf(test), {test});
  editor.current() = Instruction::over(Op::OpBranchConditional, 0, 0,
                                       {negated, branch.operands.at(2), branch.operands.at(1)});
}

/// A switch with only a default, or a loop that runs once: front ends write both for early exits.
void wrapInConstruct(Editor& editor) {
  if (!maySplitBefore(editor) || editor.current().isTerminator()) return;
  Module& module = editor.module;
  const Id inside = module.newId();
  const Id merge = module.newId();
  if (editor.source.percent(50)) {
    editor.add(Op::OpSelectionMerge, {merge, 0});
    editor.add(Op::OpSwitch, {editor.splat({}, 0), inside});
    editor.beginBlock(inside);
    editor.writeBefore(editor.index() + 1);
    editor.add(Op::OpBranch, {merge});
  } else {
    const Id header = module.newId();
    const Id next = module.newId();
    editor.add(Op::OpBranch, {header});
    editor.beginBlock(header);
    editor.add(Op::OpLoopMerge, {merge, next, 0});
    editor.add(Op::OpBranch, {inside});
    editor.beginBlock(inside);
    editor.writeBefore(editor.index() + 1);
    editor.add(Op::OpBranch, {next});
    editor.beginBlock(next);
    editor.add(Op::OpBranchConditional, {editor.splat(Number().bools(), 0), header, merge});
  }
  editor.beginBlock(merge);
}

void changeHint(Editor& editor) {
  Instruction& hinted = editor.current();
  // In all three masks, 1 asks for the optimisation and 2 asks to be spared it.
  const std::uint32_t hint = editor.source.pick({1U, 1U, 2U});
  if (hinted.is(Op::OpSelectionMerge)) hinted.operands.at(1) = hint;
  if (hinted.is(Op::OpFunction)) hinted.operands.at(0) = hint;
  if (hinted.is(Op::OpLoopMerge) && hinted.operands.at(2) == 0 && hasOnlyShortLoops(editor)) {
    hinted.operands[2] = word(spv::LoopControlMask::Unroll);
  }
}

} // namespace passproof::fuzz::spirv_edits
