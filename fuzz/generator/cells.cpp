#include <algorithm>
#include <utility>

#include "passproof/fuzz/generator/body.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

// A cell is one word of memory with a short life of its own: a run of reads and updates, direct or
// through small helpers, before, inside and after a construct. Unlike a variable in the pool it is
// not read at the end. That is what passes which forward, merge or drop accesses have to judge.

namespace passproof::fuzz::generator {
namespace {

/// Helpers that name their cell make its address again.
Inst* reach(ir::Builder& builder, Inst* pointer) {
  return pointer->is(Op::Address) ? builder.address(pointer->operand(0), pointer->operands(1))
                                  : pointer;
}

void update(ir::Builder& builder, Inst* pointer, Inst* by) {
  Inst* old = builder.load(pointer);
  builder.store(pointer, builder.compute(Op::Add, {old, by}));
}

} // namespace

Body::Cell Body::newCell() {
  ir::Module& module = program_.module;
  Inst* wordType = ir::u32Type(module);
  const std::uint32_t kind = source_.below(4);
  if (kind == 0) {
    Inst* at = u32(source_.between(kOutputWords / 2, kOutputWords / 2 + 1));
    return {.pointer = builder_.address(program_.output, {at}), .isNamed = true};
  }
  const bool isPart = source_.percent(kind == 1 ? 60 : 25);
  Inst* type = isPart ? ir::arrayType(wordType, 2) : wordType;
  Inst* first = chooseConstant(program_, source_, type);
  Cell cell;
  if (kind == 1) {
    cell.pointer = ir::makeGlobal(module, program_.freshName("cell"),
                                  ir::ptrType(type, ir::Space::Private), first);
    cell.isNamed = program_.settings.forVulkan || source_.percent(55);
  } else {
    cell.pointer = builder_.var(type, first);
    cell.hasHelpers = source_.percent(60);
  }
  // SPIR-V cannot pass a part until that has been lowered.
  if (isPart && !cell.isNamed && program_.settings.focus != Focus::None) cell.hasHelpers = false;
  if (isPart) cell.pointer = builder_.address(cell.pointer, {u32(source_.below(2))});
  return cell;
}

/// A function that returns what the cell holds, or one that adds its first argument to it.
Inst* Body::cellHelper(bool updates) {
  Inst*& helper = updates ? cell_.updater : cell_.reader;
  if (helper != nullptr) return helper;
  // One that names a private cell may only pass it on, to one that takes a pointer.
  Inst* inner = nullptr;
  if (cell_.isNamed && ir::spaceOf(cell_.pointer->type()) == ir::Space::Private &&
      !program_.settings.forVulkan && source_.percent(65)) {
    cell_.isNamed = false;
    inner = cellHelper(updates);
    cell_.isNamed = true;
  }
  Inst* wordType = ir::u32Type(program_.module);
  std::vector<Inst*> params(updates ? 1 : 0, wordType);
  if (!cell_.isNamed) params.push_back(cell_.pointer->type());
  Inst* outermost = func_;
  while (!outermost->parent()->is(Op::Module)) outermost = outermost->parent();
  helper = ir::makeFunc(ir::before(outermost), program_.freshName(updates ? "update" : "read"),
                        updates ? ir::voidType(program_.module) : wordType, params);
  if (source_.percent(30)) helper->decorate(Op::NoInline);

  Inst* block = helper->firstChild();
  ir::Builder builder(ir::atEnd(block));
  Inst* pointer = cell_.isNamed ? reach(builder, cell_.pointer) : block->lastChild();
  if (!updates) {
    builder.ret(inner != nullptr ? builder.call(inner, {pointer}) : builder.load(pointer));
    return helper;
  }
  Inst* by = block->firstChild();
  if (source_.percent(50)) {
    // A variable that each call must find at its first value again.
    Inst* local = builder.var(wordType, u32(source_.between(1, 9)));
    update(builder, local, by);
    by = builder.load(local);
  }
  if (inner != nullptr) {
    builder.call(inner, {by, pointer});
  } else {
    update(builder, pointer, by);
  }
  builder.ret();
  return helper;
}

void Body::accessCell(bool updates) {
  std::vector<Inst*> arguments;
  if (updates) arguments.push_back(source_.percent(50) ? word() : u32(source_.between(1, 9)));
  if (cell_.hasHelpers && source_.percent(70)) {
    if (!cell_.isNamed) arguments.push_back(cell_.pointer);
    Inst* result = builder_.call(cellHelper(updates), arguments);
    if (!updates) absorbWord(result);
  } else if (!updates) {
    absorbWord(builder_.load(cell_.pointer));
  } else if (source_.percent(50)) {
    builder_.store(cell_.pointer, arguments.front());
  } else {
    update(builder_, cell_.pointer, arguments.front());
  }
}

void Body::readCell() {
  accessCell(false);
}

void Body::updateCell() {
  accessCell(true);
}

void Body::cellStatement() {
  const Cell outer = std::exchange(cell_, newCell());
  if (source_.percent(50)) readCell();
  const bool loops = program_.features.loops && source_.percent(60);
  if (loops || source_.percent(40)) {
    planned_ = {&Body::updateCell};
    if (source_.percent(40)) planned_.push_back(&Body::ifStatement);
    if (loops) planned_.push_back(&Body::readCell);
    remaining_ -= std::min(remaining_, 2U);
    loops ? loopStatement() : ifStatement();
    planned_.clear();
  } else {
    readCell();
    updateCell();
  }
  if (!loops || source_.percent(40)) readCell();
  cell_ = outer;
}

} // namespace passproof::fuzz::generator
