#include "passproof/fuzz/generator/body/cells.h"

#include <utility>

#include "passproof/fuzz/generator/body/branches.h"
#include "passproof/fuzz/generator/body/buffers.h"
#include "passproof/fuzz/generator/body/loops.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

struct Cell {
  Inst* pointer = nullptr;
  /// Whether its helpers name it, as opposed to taking a pointer.
  bool isNamed = false;
  bool hasHelpers = true;
  Inst* reader = nullptr;
  Inst* updater = nullptr;
};

/// Helpers that name their cell make its address again.
Inst* reach(Program& program, ir::Builder& builder, Inst* pointer) {
  if (ir::spaceOf(pointer->type()) == ir::Space::Storage) {
    return outputWord(program, builder, pointer->operands().back());
  }
  return pointer->is(Op::Address) ? builder.address(pointer->operand(0), pointer->operands(1))
                                  : pointer;
}

void update(ir::Builder& builder, Inst* pointer, Inst* by) {
  Inst* old = builder.load(pointer);
  builder.store(pointer, builder.compute(Op::Add, {old, by}));
}

Cell newCell(Body& body) {
  ir::Module& module = body.module();
  Inst* wordType = ir::u32Type(module);
  const std::uint32_t kind = body.source().below(4);
  if (kind == 0) {
    Inst* at = body.u32(body.source().between(kOutputWords / 2, kOutputWords / 2 + 1));
    return {.pointer = outputWord(body, at), .isNamed = true};
  }
  const bool isPart = body.source().percent(kind == 1 ? 60 : 25);
  Inst* type = isPart ? ir::arrayType(wordType, 2) : wordType;
  Inst* first = chooseConstant(body.program(), body.source(), type);
  Cell cell;
  if (kind == 1) {
    cell.pointer = ir::makeGlobal(module, body.program().freshName("cell"),
                                  ir::ptrType(type, ir::Space::Private), first);
    cell.isNamed = body.settings().forVulkan || body.source().percent(55);
  } else {
    cell.pointer = body.builder().var(type, first);
    cell.hasHelpers = body.source().percent(60);
  }
  // SPIR-V cannot pass a part until that has been lowered.
  if (isPart && !cell.isNamed && body.settings().focus != Focus::None) cell.hasHelpers = false;
  if (isPart) {
    cell.pointer = body.builder().address(cell.pointer, {body.u32(body.source().below(2))});
  }
  return cell;
}

/// A function that returns what the cell holds, or one that adds its first argument to it.
Inst* cellHelper(Body& body, Cell& cell, bool updates) {
  Inst*& helper = updates ? cell.updater : cell.reader;
  if (helper != nullptr) return helper;
  // One that names a private cell may only pass it on, to one that takes a pointer.
  Inst* inner = nullptr;
  if (cell.isNamed && ir::spaceOf(cell.pointer->type()) == ir::Space::Private &&
      !body.settings().forVulkan && body.source().percent(65)) {
    cell.isNamed = false;
    inner = cellHelper(body, cell, updates);
    cell.isNamed = true;
  }
  Inst* wordType = ir::u32Type(body.module());
  std::vector<Inst*> params(updates ? 1 : 0, wordType);
  if (!cell.isNamed) params.push_back(cell.pointer->type());
  helper =
      ir::makeFunc(body.placeForHelper(), body.program().freshName(updates ? "update" : "read"),
                   updates ? ir::voidType(body.module()) : wordType, params);
  if (body.source().percent(30)) helper->decorate(Op::NoInline);

  Inst* block = helper->firstChild();
  ir::Builder builder(ir::atEnd(block));
  Inst* pointer = cell.isNamed ? reach(body.program(), builder, cell.pointer) : block->lastChild();
  if (!updates) {
    builder.ret(inner != nullptr ? builder.call(inner, {pointer}) : builder.load(pointer));
    return helper;
  }
  Inst* by = block->firstChild();
  if (body.source().percent(50)) {
    // A variable that each call must find at its first value again.
    Inst* local = builder.var(wordType, body.u32(body.source().between(1, 9)));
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

void accessCell(Body& body, Cell& cell, bool updates) {
  std::vector<Inst*> arguments;
  if (updates) {
    arguments.push_back(body.source().percent(50) ? chooseWord(body)
                                                  : body.u32(body.source().between(1, 9)));
  }
  if (cell.hasHelpers && body.source().percent(70)) {
    if (!cell.isNamed) arguments.push_back(cell.pointer);
    Inst* result = body.builder().call(cellHelper(body, cell, updates), arguments);
    if (!updates) absorbWord(body, result);
  } else if (!updates) {
    absorbWord(body, body.builder().load(cell.pointer));
  } else if (body.source().percent(50)) {
    body.builder().store(cell.pointer, arguments.front());
  } else {
    update(body.builder(), cell.pointer, arguments.front());
  }
}

} // namespace

void cellStatement(Body& body, Flow& flow) {
  Cell cell = newCell(body);
  const Flow::Step readCell = [&] { accessCell(body, cell, false); };
  const Flow::Step updateCell = [&] { accessCell(body, cell, true); };
  const Flow::Step branch = [&] { ifStatement(body, flow); };
  const Flow::Step loop = [&] { loopStatement(body, flow); };
  if (body.source().percent(50)) readCell();
  const bool loops = body.features().loops && body.source().percent(60);
  if (loops || body.source().percent(40)) {
    Flow::Plan plan;
    if (loops) plan.push_back(readCell);
    if (body.source().percent(40)) plan.push_back(branch);
    plan.push_back(updateCell);
    flow.withPlan(std::move(plan), loops ? loop : branch);
  } else {
    readCell();
    updateCell();
  }
  if (!loops || body.source().percent(40)) readCell();
}

void statefulHelperStatement(Body& body) {
  ir::Module& module = body.module();
  Inst* wordType = ir::u32Type(module);
  Inst* first = chooseConstant(body.program(), body.source(), wordType);
  Inst* state = ir::makeGlobal(module, body.program().freshName("state"),
                               ir::ptrType(wordType, ir::Space::Private), first);
  Inst* helper =
      ir::makeFunc(body.placeForHelper(), body.program().freshName("next"), wordType, {wordType});
  if (body.source().percent(50)) helper->decorate(Op::NoInline);
  ir::Builder builder(ir::atEnd(helper->firstChild()));
  Inst* old = builder.load(state);
  Inst* updated = builder.compute(Op::Add, {old, *helper->params().begin()});
  builder.store(state, updated);
  builder.ret(body.source().percent(50) ? old : updated);
  for (std::uint32_t count = body.source().between(1, 3); count > 0; --count) {
    absorbWord(body, body.builder().call(helper, {chooseWord(body)}));
  }
}

} // namespace passproof::fuzz::generator
