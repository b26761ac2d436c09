#include "passproof/fuzz/generator/body.h"

#include <algorithm>
#include <array>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

constexpr std::size_t kStatementBytes = 16;
constexpr std::uint32_t kDeepestNesting = 4;

} // namespace

Body::Body(Program& program, Environment environment, ByteSource& bytes, Inst* func)
    : program_(program), environment_(std::move(environment)), bytes_(bytes),
      source_(bytes.split(kStatementBytes)), func_(func), builder_(ir::atEnd(func->firstChild())),
      slotsInMemory_(source_.percent(program.settings.focus == Focus::Control ? 65 : 40) ||
                     program.settings.forSlang) {
  for (Inst* outer : environment_.values) add(outer);
  for (Inst* param : func->params().toVector()) {
    if (param->type()->is(Op::PtrType)) {
      pointers_.push_back(param);
      add(builder_.load(param));
      continue;
    }
    if (param->type()->is(Op::TableType)) environment_.learn(param);
    add(param);
  }
  Inst* first = pick(ir::u32Type(program.module));
  addSlot(first != nullptr ? first : u32(source_.below(8)));
}

Inst* Body::u32(std::uint32_t value) {
  return ir::u32Const(program_.module, value);
}

Inst* Body::add(Inst* value, std::uint32_t cost) {
  values_.push_back({value, ir::resolve(value->type()), cost});
  return value;
}

Body::Mark Body::mark() const {
  return {values_.size(), pointers_.size(), slots_.size(), environment_.types.size(),
          environment_.witnesses.size()};
}

void Body::absorbUnused(std::size_t first) {
  // Absorbing may add values; those are used by the time that they are reached.
  for (std::size_t index = first; index < values_.size(); ++index) {
    Inst* value = values_[index].inst;
    if (value->uses().empty()) absorb(value);
  }
}

void Body::close(const Mark& mark) {
  for (std::size_t slot = std::max<std::size_t>(mark.slots, 1); slot < slots_.size(); ++slot) {
    absorb(read(slot));
  }
  for (std::size_t index = mark.pointers; index < pointers_.size(); ++index) {
    if (pointers_[index]->is(Op::Var)) absorb(builder_.load(pointers_[index]));
  }
  absorbUnused(mark.values);
  forget(mark);
}

void Body::forget(const Mark& mark) {
  values_.resize(mark.values);
  pointers_.resize(mark.pointers);
  slots_.resize(mark.slots);
  environment_.types.resize(mark.types);
  environment_.witnesses.resize(mark.witnesses);
}

void Body::absorb(Inst* value, bool thorough) {
  Inst* type = ir::resolve(value->type());
  if (ir::isScalar(type)) return absorbWord(toWord(value));
  if (type->is(Op::FuncType)) {
    if (Inst* result = invoke(value, 1)) absorb(result);
  } else if (ir::slang::out::optionalContent(type) != nullptr) {
    absorbOptional(value);
  } else if (type->is(Op::AnyType)) {
    absorb(open(value));
  } else if (thorough && ir::isStruct(type)) {
    for (const ir::Member& field : ir::fieldsOf(type)) absorb(builder_.extract(value, {field.key}));
  } else if (isComposite(type)) {
    absorb(builder_.extract(value, path(type, value)));
  } else if (Inst* word = wordFromAbstract(value)) {
    absorbWord(word);
  }
}

void Body::absorbWord(Inst* word) {
  // Each of these keeps every bit of both operands alive.
  const Op op = source_.pick({Op::Add, Op::Xor, Op::Sub, Op::Add});
  Inst* sum = read(0);
  if (sum == word || source_.percent(10)) {
    sum = builder_.compute(Op::Mul, {sum, u32(sum == word ? 4 : source_.pick({3U, 5U, 31U}))});
  }
  write(0, builder_.compute(op, {sum, word}));
}

Inst* Body::read(std::size_t slot) {
  return slots_[slot].var != nullptr ? builder_.load(slots_[slot].var) : slots_[slot].current;
}

void Body::write(std::size_t slot, Inst* value) {
  if (slots_[slot].var != nullptr) builder_.store(slots_[slot].var, value);
  slots_[slot].current = value;
}

void Body::addSlot(Inst* initial) {
  slots_.push_back({initial->type(), slotsInMemory_ ? builder_.var(initial->type()) : nullptr, {}});
  write(slots_.size() - 1, initial);
}

void Body::unpackSelf(bool all) {
  Inst* self = *func_->params().begin();
  if (self->type()->is(Op::PtrType)) self = self->users().front();
  for (const ir::Member& field : ir::fieldsOf(self->type())) {
    if (!all && canMake(field.type)) continue;
    Inst* member = add(builder_.extract(self, {field.key}));
    if (all) absorb(member, true);
  }
}

void Body::statement() {
  const Features& features = program_.features;
  const bool nests = nesting_ < kDeepestNesting && remaining_ > 0;
  const bool dynamic = features.existentials && pickWitness(nullptr).has_value();
  const bool forSlang = program_.settings.forSlang;
  if (forSlang && source_.percent(60) && slangStatement(nests)) return;
  const Focus focus = program_.settings.focus;
  const bool forSpirv = program_.settings.forVulkan && !forSlang;
  struct Choice {
    unsigned weight;
    bool enabled;
    Statement write;
  };
  const std::array choices = {
      Choice{12, true, &Body::computeStatement},
      Choice{24, features.algebra, &Body::algebraStatement},
      Choice{3, true, &Body::extractStatement},
      Choice{2, true, &Body::insertStatement},
      Choice{3, true, &Body::repeatStatement},
      Choice{3, true, &Body::slotStatement},
      Choice{3, true, &Body::variableStatement},
      Choice{3, true, &Body::loadStatement},
      Choice{4, true, &Body::storeStatement},
      Choice{3, true, &Body::bufferStatement},
      Choice{8, nests && features.pointers, &Body::cellStatement},
      Choice{5, !environment_.callables.empty(), &Body::callStatement},
      Choice{3, !environment_.witnesses.empty(), &Body::callMethod},
      Choice{features.muchDispatch ? 60U : 5U, dynamic, &Body::dispatchStatement},
      Choice{2, dynamic && nests && !forSlang, &Body::typeTestStatement},
      Choice{1, dynamic && nests && !forSlang, &Body::optionalStatement},
      Choice{4, nests, &Body::ifStatement},
      Choice{2, nests, &Body::guardedOperationStatement},
      Choice{5, nests && features.loops, &Body::loopStatement},
      Choice{features.manyNests && level_ == 0 ? 30U : 3U,
             nests && features.loops && features.earlyExits, &Body::loopNestStatement},
      Choice{level_ > 0 ? 4U : 2U, nests && features.switches, &Body::switchStatement},
      Choice{exits_.empty() ? 2U : 14U, features.earlyExits, &Body::exitStatement},
      Choice{3, features.floats && program_.settings.forVulkan && !forSlang,
             &Body::looseFloatStatement},
      Choice{focus == Focus::Memory ? 12U : 2U, forSpirv && features.globals,
             &Body::statefulHelperStatement},
      Choice{70, focus == Focus::Memory, &Body::aggregateStatement},
      Choice{60, focus == Focus::Loops && repeats_ == 1, &Body::arrayLoopsStatement},
      Choice{70, focus == Focus::Loops && nests && level_ == 0, &Body::loopStatement},
      Choice{15, focus == Focus::Loops && level_ > 0, &Body::guardedOperationStatement},
      Choice{20, focus == Focus::Control && nests, &Body::ifStatement},
  };
  unsigned total = 0;
  for (const Choice& choice : choices) total += choice.enabled ? choice.weight : 0;
  unsigned ticket = source_.byte() * total / 256;
  for (const Choice& choice : choices) {
    if (!choice.enabled) continue;
    if (ticket < choice.weight) return (this->*choice.write)();
    ticket -= choice.weight;
  }
}

void Body::statements(std::uint32_t count) {
  // Nested statements count too, so at the top this is the function's whole allowance.
  if (nesting_ == 0) remaining_ = count;
  for (; count > 0 && remaining_ > 0; --count) {
    --remaining_;
    cost_ += repeats_;
    source_ = bytes_.split(kStatementBytes);
    statement();
  }
}

void Body::leaveFunction() {
  Inst* type = ir::resolve(ir::resultOf(func_->type()));
  if (type == ir::u32Type(program_.module)) {
    builder_.ret(read(0));
    return;
  }
  // Other results carry the sum in one of their scalars, and so does the memory of an `inout`.
  const auto carrySum = [&](Inst* value) {
    std::vector<Inst*> steps;
    Inst* leaf = value->type();
    while (isComposite(leaf)) {
      for (Inst* step : path(leaf)) steps.push_back(step);
      leaf = ir::typeAtPath(value->type(), steps);
    }
    if (!ir::isScalar(leaf)) return value;
    Inst* scalar = fromWord(leaf, read(0));
    return steps.empty() ? scalar : builder_.insert(value, scalar, steps);
  };
  if (!type->is(Op::VoidType)) {
    builder_.ret(ir::isScalar(type) ? fromWord(type, read(0)) : carrySum(value(type)));
    return;
  }
  if (func_->decoration(Op::EntryPoint) != nullptr) {
    Inst* sum = read(0);
    builder_.store(builder_.address(program_.output, {u32(0)}), sum);
  } else if (!pointers_.empty() && pointers_.front()->is(Op::Param)) {
    builder_.store(pointers_.front(), carrySum(builder_.load(pointers_.front())));
  } else {
    writeOutput(read(0));
  }
  builder_.ret();
}

std::uint32_t Body::finish() {
  source_ = bytes_.split(kStatementBytes);
  for (std::size_t slot = 1; slot < slots_.size(); ++slot) absorb(read(slot));
  std::vector<Inst*> memory = pointers_;
  if (func_->decoration(Op::EntryPoint) != nullptr) {
    memory.insert(memory.end(), program_.globals.begin(), program_.globals.end());
  }
  for (Inst* pointer : memory) {
    if (!pointer->is(Op::Param)) absorb(builder_.load(pointer));
  }
  absorbUnused(0);

  if (!program_.features.earlyExits || !source_.percent(10)) {
    leaveFunction();
    return cost_;
  }
  // Both arms return, which leaves a merge block that nothing reaches.
  Inst* test = condition();
  const std::array blocks = {newBlock(), newBlock(), newBlock()};
  builder_.ifElse(test, blocks[0], blocks[1], blocks[2]);
  for (Inst* arm : {blocks[0], blocks[1]}) {
    leaveThrough(arm, [&] {
      absorbWord(word());
      leaveFunction();
    });
  }
  enter(blocks[2]);
  builder_.unreachable();
  return cost_;
}

} // namespace passproof::fuzz::generator
