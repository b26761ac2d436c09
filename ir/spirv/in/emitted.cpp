#include "passproof/ir/spirv/in/emitted.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

Emitted::Emitted(Definitions& definitions, const Stage& stage,
                 std::span<const Instruction* const> outputs) {
  Module& module = definitions.module();
  Inst* word = u32Type(module);
  const auto number = [&](std::uint32_t value) { return u32Const(module, value); };
  const auto variable = [&](const std::string& name, Inst* type, Inst* first = nullptr) {
    return makeGlobal(module, name, ptrType(type, Space::Private), first);
  };
  const std::uint32_t most = std::max(stage.outputVertices, 1U);
  count_ = variable("emitted.count", word, number(0));
  marks_ = variable("emitted.marks", arrayType(word, most));
  // A bit for each stream whose next vertex goes on with a strip.
  Inst* open = variable("emitted.open", word, number(0));

  const std::vector<Inst*> params = stage.emit->params().toVector();
  Inst* vertex = makeBlock(atEnd(stage.emit));
  Inst* done = makeBlock(atEnd(stage.emit));
  Builder builder(atEnd(stage.emit->firstChild()));
  Inst* bit = builder.compute(Op::Shl, {number(stage.outputsPoints ? 0 : 1), params[0]});
  Inst* streams = builder.load(open);
  Inst* own = builder.compute(Op::And, {streams, bit});
  builder.store(open, builder.select(params[1], builder.compute(Op::Or, {streams, bit}),
                                     builder.compute(Op::Xor, {streams, own})));
  builder.ifElse(params[1], vertex, done, done);

  builder.moveTo(atEnd(vertex));
  Inst* index = builder.load(count_);
  Inst* goesOn = builder.select(builder.compute(Op::Ne, {own, number(0)}), number(1), number(0));
  builder.store(
      builder.address(marks_, {index}),
      builder.compute(Op::Or, {builder.compute(Op::Shl, {params[0], number(1)}), goesOn}));
  for (const Instruction* output : outputs) {
    Inst* current = definitions.value(output->result());
    Inst* type = pointeeOf(current->type());
    Inst* all = arrays_[output->result()] =
        variable(current->name() + ".emitted", arrayType(type, most));
    builder.store(builder.address(all, {index}), builder.load(current));
    builder.store(current, undefConst(type));
  }
  builder.store(count_, builder.compute(Op::Add, {index, number(1)}));
  builder.br(done);
  Builder(atEnd(done)).ret();
}

void Emitted::giveShape(Builder& builder) const {
  Module& module = builder.module();
  for (const auto& [name, source] :
       {std::pair("EmittedVertices", count_), std::pair("EmittedStrips", marks_)}) {
    Inst* output = makeGlobal(module, name, ptrType(pointeeOf(source->type()), Space::Output));
    output->decorate(Op::Builtin, {module.string(name)});
    builder.store(output, builder.load(source));
  }
}

} // namespace passproof::ir::spirv
