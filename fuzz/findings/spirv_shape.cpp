#include "passproof/fuzz/findings/spirv_shape.h"

#include <algorithm>
#include <stdexcept>

#include "passproof/fuzz/spirv/editor.h"
#include "passproof/ir/error.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/names.h"

namespace passproof::fuzz {
namespace spirv_edits {
namespace {

using spv::Op;

std::string nameOfCurrent(const Editor& editor) {
  if (const std::optional<GLSLstd450> glsl = editor.glslOfCurrent()) {
    return ir::spirv::glslName(*glsl);
  }
  const Instruction& operation = editor.current();
  const Op op = operation.op;
  const bool converts = (op >= Op::OpConvertFToU && op <= Op::OpFConvert) || op == Op::OpBitcast;
  if (!converts) return ir::spirv::nameOf(op).substr(2);
  const Number from = editor.numberOf(editor.typeOf(operation.operands.at(0))).value_or(Number());
  const Number to = editor.numberOf(operation.type).value_or(Number());
  if (op == Op::OpBitcast) return from.lanes == to.lanes ? "Bitcast" : "bitcast-of-lanes";
  const bool readsSigned = op == Op::OpSConvert || op == Op::OpConvertSToF;
  const bool resizes = op == Op::OpSConvert || op == Op::OpUConvert;
  if (!from.isInt() || from.isSigned == readsSigned || (resizes && to.width < from.width)) {
    return "@convert";
  }
  return resizes ? "extension-against-type" : "conversion-against-type";
}

/// Whether the header, or the block with the test after it, does more than test.
bool worksBeforeItsTest(const Module& module, std::size_t merge) {
  const auto isBranch = [&](std::size_t at) { return module.all.at(at).is(Op::OpBranch); };
  std::size_t test = merge + 1;
  if (isBranch(test)) {
    test = module.indexOf(module.all[test].operands.at(0));
    while (!module.all.at(test).isTerminator()) ++test;
  }
  if (!module.all[test].is(Op::OpBranchConditional)) return false;
  for (std::size_t at = module.enclosing(merge, Op::OpLabel); at < test; ++at) {
    const Instruction& work = module.all[at];
    const bool isOwn = work.isTerminator() || work.is(Op::OpLabel) || work.is(Op::OpPhi) ||
                       work.is(Op::OpLoopMerge) || work.is(Op::OpSelectionMerge);
    if (!isOwn && work.result != module.all[test].operands.at(0)) return true;
  }
  return false;
}

/// A phi's step that goes down, or a step, start or test with a constant whose top bit is set.
bool mayWrapACounter(const Editor& editor) {
  const Instruction& operation = editor.current();
  const Words ids = operation.ids();
  const bool usesPhi =
      std::ranges::any_of(ids, [&](Id id) { return editor.module.definition(id).is(Op::OpPhi); });
  if (!usesPhi && !operation.is(Op::OpPhi)) return false;
  return operation.is(Op::OpISub) || std::ranges::any_of(ids, [&](Id id) {
           const std::optional<Number> number = editor.numberOf(editor.typeOf(id));
           const std::optional<Lanes> lanes = editor.lanesOf(id);
           return lanes && number->isInt() && lanes->front() >= ir::signBit(number->width) / 2;
         });
}

SpirvShape shapeOfWords(const Words& words) {
  Module module(words);
  ByteSource unused({});
  Editor editor(module, unused);
  SpirvShape shape;
  for (std::size_t index = 0; index < module.all.size(); ++index) {
    editor.visit(index);
    const Instruction& instruction = editor.current();
    // A pass that replaces the uses of a value may leave the value there.
    const bool counts = instruction.result == 0 || module.wasUsed(instruction.result) ||
                        instruction.is(Op::OpFunctionCall);
    if (instruction.is(Op::OpSpecConstantOp) && counts) {
      ++shape.operations[ir::spirv::nameOf(static_cast<Op>(instruction.operands.at(0))).substr(2)];
    }
    if (!module.isInFunction(index) || instruction.opaque) continue;
    shape.operations[nameOfCurrent(editor)] += counts ? 1 : 0;
    if (instruction.is(Op::OpLoopMerge) && worksBeforeItsTest(module, index)) {
      shape.loopTraits.insert("work-in-header");
    }
    if (mayWrapACounter(editor)) shape.loopTraits.insert("counter-may-wrap");
  }
  return shape;
}

} // namespace
} // namespace spirv_edits

std::optional<SpirvShape> spirvShapeOf(const Program& program) try {
  if (!isSpirv(program.format)) return std::nullopt;
  return spirv_edits::shapeOfWords(program.format == Format::Spirv
                                       ? ir::spirv::wordsFromBytes(program.bytes)
                                       : ir::spirv::assemble(program.bytes));
} catch (const ir::Error&) {
  return std::nullopt;
} catch (const std::out_of_range&) {
  // What a faulty pass wrote need not be well formed.
  return std::nullopt;
}

} // namespace passproof::fuzz
