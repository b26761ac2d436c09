#include "passproof/ir/spirv/in/emitted.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/mesh.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

Emitted::Emitted(Definitions& definitions, const Stage& stage,
                 std::span<const Instruction* const> outputs)
    : emit_(stage.emit), most_(std::max(stage.outputVertices, 1U)) {
  Module& module = definitions.module();
  Inst* word = u32Type(module);
  const auto number = [&](std::uint32_t value) { return u32Const(module, value); };
  const auto variable = [&](const std::string& name, Inst* type, Inst* first = nullptr) {
    return makeGlobal(module, name, ptrType(type, Space::Private), first);
  };
  count_ = variable("emitted.count", word, number(0));
  marks_ = variable("emitted.marks", arrayType(word, most_));
  // The vertices of the open strip, and all that were emitted, with those that were dropped.
  Inst* strip = variable("emitted.strip", word, number(0));
  Inst* total = variable("emitted.total", word, number(0));

  const std::vector<Inst*> params = emit_->params().toVector();
  Inst* vertex = makeBlock(atEnd(emit_));
  Inst* end = makeBlock(atEnd(emit_));
  Inst* done = makeBlock(atEnd(emit_));
  Builder builder(atEnd(emit_->firstChild()));
  Inst* index = builder.load(count_);
  Inst* length = builder.load(strip);
  builder.ifElse(params[1], vertex, end, done);

  // A strip that is too short for a primitive is dropped.
  builder.moveTo(atEnd(end));
  builder.store(count_, builder.select(builder.compute(Op::ULt, {length, number(stage.corners)}),
                                       builder.compute(Op::Sub, {index, length}), index));
  builder.store(strip, number(0));
  builder.br(done);

  builder.moveTo(atEnd(vertex));
  Inst* earlier = builder.load(total);
  outside::emitPromise(builder, outside::Promise::InRange,
                       {builder.compute(Op::ULt, {earlier, number(most_)})});
  Inst* goesOn = builder.select(builder.compute(Op::Ne, {length, number(0)}), number(1), number(0));
  builder.store(
      builder.address(marks_, {index}),
      builder.compute(Op::Or, {builder.compute(Op::Shl, {params[0], number(1)}), goesOn}));
  for (const Instruction* output : outputs) {
    Inst* current = definitions.value(output->result());
    Inst* type = pointeeOf(current->type());
    Inst* all = arrays_[output->result()] =
        variable(current->name() + ".emitted", arrayType(type, most_));
    builder.store(builder.address(all, {index}), builder.load(current));
    builder.store(current, undefConst(type));
  }
  builder.store(count_, builder.compute(Op::Add, {index, number(1)}));
  builder.store(total, builder.compute(Op::Add, {earlier, number(1)}));
  if (stage.corners > 1) builder.store(strip, builder.compute(Op::Add, {length, number(1)}));
  builder.br(done);
  Builder(atEnd(done)).ret();
}

Inst* Emitted::finish(Builder& builder) const {
  Module& module = builder.module();
  builder.call(emit_, {u32Const(module, 0), boolConst(module, false)});
  Inst* count = builder.load(count_);
  giveBuiltIn(builder, "EmittedVertices", count);
  std::vector<Inst*> marks;
  for (std::uint32_t vertex = 0; vertex < most_; ++vertex) {
    Inst* place = u32Const(module, vertex);
    marks.push_back(builder.select(builder.compute(Op::ULt, {place, count}),
                                   builder.load(builder.address(marks_, {place})),
                                   undefConst(place->type())));
  }
  giveBuiltIn(builder, "EmittedStrips", builder.construct(pointeeOf(marks_->type()), marks));
  return count;
}

} // namespace passproof::ir::spirv
