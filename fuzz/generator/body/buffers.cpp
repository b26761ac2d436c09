#include "passproof/fuzz/generator/body/buffers.h"

#include <utility>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/outputs.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

void writeOwnOutput(Body& body, Inst* word) {
  Inst* at = body.u32(body.outputs().take());
  body.builder().store(outputWord(body, at), word);
}

} // namespace

Inst* outputWord(Program& program, ir::Builder& builder, Inst* index) {
  const bool takesAlias = program.outputAlias != nullptr && ++program.outputAccesses % 2 == 0;
  Inst* buffer = takesAlias ? program.outputAlias : program.output;
  if (!program.features.workgroups) return builder.address(buffer, {index});
  return builder.address(buffer, {placeInDispatch(program.workgroup, builder), index});
}

Inst* outputWord(Body& body, Inst* index) {
  return outputWord(body.program(), body.builder(), index);
}

void loadInputs(Body& body, std::uint32_t count) {
  for (std::uint32_t at = 0; at < count; ++at) {
    body.pool().add(
        body.builder().load(body.builder().address(body.program().input, {body.u32(at)})));
  }
}

void copyToOutputs(Body& body) {
  while (body.outputs().left() > 1) writeOwnOutput(body, chooseWord(body));
}

void writeOutput(Body& body, Inst* word) {
  if (body.outputs().left() > 0 && body.source().percent(50)) return writeOwnOutput(body, word);
  Inst* at = body.u32(body.source().between(kFirstSharedOutput, kFirstSharedOutput + 1));
  if (body.source().percent(20)) {
    at = body.builder().compute(Op::Or,
                                {masked(body, chooseWord(body), kFirstSharedOutput - 1), at});
  }
  Inst* pointer = outputWord(body, at);
  body.builder().store(pointer,
                       body.builder().compute(Op::Add, {body.builder().load(pointer), word}));
}

void bufferStatement(Body& body) {
  const std::uint32_t kind = body.source().below(4);
  if (kind == 0) return writeOutput(body, chooseWord(body));
  if (kind == 1) {
    const std::uint32_t shared = body.source().between(kFirstSharedOutput, kFirstSharedOutput + 1);
    body.pool().add(body.builder().load(outputWord(body, body.u32(shared))));
    return;
  }
  Inst* at = chooseIndex(body, ir::pointeeOf(body.program().input->type()), body.u32(kInputWords));
  body.pool().add(body.builder().load(body.builder().address(body.program().input, {at})));
}

void looseFloatStatement(Body& body) {
  if (body.outputs().left() == 0) return;
  Inst* type = ir::floatType(body.module(), 32);
  Inst* result = fromWord(body, type, chooseWord(body));
  for (std::uint32_t count = body.source().between(1, 3); count > 0; --count) {
    const Op op = body.source().pick({Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FNeg});
    std::vector<Inst*> operands{result};
    if (op != Op::FNeg) {
      operands.push_back(ir::floatConst(type, body.source().pick({1.0, 2.0, -3.0, 0.5})));
    }
    if (op != Op::FNeg && op != Op::FDiv && body.source().percent(50)) {
      std::swap(operands[0], operands[1]);
    }
    result = body.builder().compute(op, operands, ir::kVulkanFloat);
  }
  writeOwnOutput(body, body.builder().bitcast(ir::u32Type(body.module()), result));
}

} // namespace passproof::fuzz::generator
