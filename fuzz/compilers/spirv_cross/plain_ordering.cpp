#include "passproof/fuzz/compilers/spirv_cross/plain_ordering.h"

#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/module.h"

namespace passproof::fuzz::cross {
namespace {

using ir::spirv::editing::Module;
using spv::Op;

void spellAsUpdate(Module& module, ir::spirv::editing::Instruction& atomic) {
  if (atomic.is(Op::OpAtomicStore)) {
    atomic.op = Op::OpAtomicExchange;
    atomic.type = module.definition(atomic.operands.at(3)).type;
    atomic.result = module.newId();
  } else if (atomic.is(Op::OpAtomicLoad) && module.definition(atomic.type).is(Op::OpTypeInt)) {
    atomic.op = Op::OpAtomicIAdd;
    atomic.operands.push_back(module.constant(atomic.type, false));
  }
}

} // namespace

Program withPlainOrdering(const Program& binary) {
  Module module(ir::spirv::wordsFromBytes(binary.bytes));
  const ir::spirv::Id word = module.declare({.op = Op::OpTypeInt, .operands = {32, 0}});
  const ir::spirv::Id relaxed = module.constant(word, false);
  const ir::spirv::Id ownScope =
      module.declare({.op = Op::OpConstant,
                      .type = word,
                      .operands = {static_cast<std::uint32_t>(spv::Scope::Invocation)}});
  for (std::size_t index = 0, count = module.all.size(); index < count; ++index) {
    auto& one = module.all[index];
    if (one.is(Op::OpMemoryBarrier)) one.erased = true;
    if (!one.is(Op::OpControlBarrier) && (one.op < Op::OpAtomicLoad || one.op > Op::OpAtomicXor))
      continue;
    one.operands.at(1) = ownScope;
    one.operands.at(2) = relaxed;
    if (one.is(Op::OpAtomicCompareExchange)) one.operands.at(3) = relaxed;
    spellAsUpdate(module, one);
  }
  return {Format::Spirv, ir::spirv::bytesFromWords(module.words())};
}

} // namespace passproof::fuzz::cross
