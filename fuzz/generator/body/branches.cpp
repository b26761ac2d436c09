#include "passproof/fuzz/generator/body/branches.h"

#include <algorithm>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/results.h"
#include "passproof/fuzz/generator/body/statements.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

/// An arm of an `if` that at most gives one slot a new value.
void fillBareArm(Body& body, std::size_t slot) {
  Inst* type = body.slots().type(slot);
  const auto assign = [&] { body.slots().write(slot, chooseValue(body, type, 0)); };
  if (body.source().percent(30) && body.depth() < 3) {
    body.deeper([&] { guarded(body, chooseCondition(body), assign); });
  } else if (body.source().percent(80) && canMake(body, type)) {
    assign();
  }
}

/// One that goes different ways as a loop goes round, which a test of an input does not.
Inst* changingCondition(Body& body) {
  absorbWord(body, body.u32(body.source().pick({1U, 1U, 3U})));
  return body.builder().compute(
      Op::Eq, {masked(body, body.slots().sum(), body.source().pick({1U, 3U, 3U})), body.u32(0)});
}

} // namespace

void ifStatement(Body& body, Flow& flow) {
  Inst* test = chooseCondition(body);
  if (body.source().percent(30)) {
    return guarded(body, test, [&] { nestedStatements(body, flow, 3); });
  }

  // Arms may be empty but for what they pass to the join.
  const bool bare = body.source().percent(30);
  if (bare && body.slots().size() == 1) body.slots().add(chooseWord(body));
  const std::size_t count = body.slots().size();
  const std::vector<Inst*> arms{newBlock(body), newBlock(body)};
  Inst* merge = newBlock(body, count);
  body.builder().ifElse(test, arms[0], arms[1], merge);
  // Code that an optimiser has seen leaves inner constructs straight to an outer `if`'s merge.
  const bool isExit = !bare && body.features().multiLevelExits && body.source().percent(20);
  if (isExit) {
    flow.openIf({merge, count, flow.level()});
    flow.planFirst([&] { exitStatement(body, flow); });
  }
  for (Inst* arm : arms) {
    leaveThrough(body, arm, [&] {
      bare ? fillBareArm(body, count - 1) : nestedStatements(body, flow, 2);
      jumpTo(body, merge, count);
    });
  }
  if (isExit) flow.closeConstruct();
  enterBlock(body, merge);
}

void guardedOperationStatement(Body& body) {
  Inst* array = body.pool().pickWhere([](const Inst* type) { return type->is(Op::ArrayType); });
  if (array == nullptr || body.source().percent(40)) {
    Inst* divisor = masked(body, chooseWord(body), 7);
    return guarded(body, body.builder().compute(Op::Ne, {divisor, body.u32(0)}), [&] {
      const Op op = body.source().pick({Op::UDiv, Op::URem});
      body.pool().add(body.builder().compute(op, {chooseWord(body), divisor}));
    });
  }
  // The index comes straight out of an array, perhaps the same one.
  Inst* wordType = ir::u32Type(body.module());
  Inst* indices =
      body.pool().pickWhere([&](Inst* type) { return ir::elementOf(type) == wordType; });
  Inst* at = indices != nullptr
                 ? body.builder().extract(indices, choosePath(body, indices->type(), indices))
                 : chooseWord(body);
  if (Inst* other = body.types().array();
      array == indices && canMake(body, other) && body.source().percent(50)) {
    array = makeValue(body, other, 1);
  }
  guarded(body, body.builder().compute(Op::ULt, {at, ir::resolve(array->type())->operand(1)}),
          [&] { body.pool().add(body.builder().extract(array, {at})); });
}

void exitStatement(Body& body, Flow& flow) {
  std::vector<Exit> exits;
  for (const Exit& exit : flow.exits()) {
    if (body.features().multiLevelExits || exit.level + 1 == flow.level()) exits.push_back(exit);
  }
  if (exits.empty() && !body.mayReturn()) return absorbWord(body, chooseWord(body));
  const auto isOuter = [&](const Exit& exit) { return exit.level + 1 < flow.level(); };
  if (std::any_of(exits.begin(), exits.end(), isOuter) && body.source().percent(60)) {
    std::erase_if(exits, [&](const Exit& exit) { return !isOuter(exit); });
  }
  Inst* test = body.cost().repeats() > 1 && body.source().percent(60) ? changingCondition(body)
                                                                      : chooseCondition(body);
  leaveIf(body, test, [&] {
    if (body.source().percent(50)) absorbWord(body, chooseWord(body));
    if (exits.empty() || (body.source().percent(15) && body.mayReturn()))
      return leaveFunction(body);
    const Exit exit = body.source().pick(exits);
    jumpTo(body, exit.block, exit.slots);
  });
}

void switchStatement(Body& body, Flow& flow) {
  const std::uint32_t range = body.source().pick({4U, 4U, 8U});
  Inst* selector = body.source().percent(10) ? body.u32(body.source().below(range))
                                             : masked(body, chooseWord(body), range - 1);
  const std::size_t count = body.slots().size();
  Inst* merge = newBlock(body, count);

  std::vector<Inst*> arms;
  std::vector<ir::Case> cases;
  for (std::uint32_t label = body.source().below(2); label < 4;
       label += body.source().between(1, 2)) {
    if (arms.empty() || body.source().percent(75)) arms.push_back(newBlock(body));
    cases.push_back({body.u32(label), arms.back()});
  }
  const std::size_t caseArms = arms.size();
  const bool hasDefault = !body.slots().inMemory() || body.source().percent(60);
  if (hasDefault) arms.push_back(newBlock(body));
  body.builder().switchOn(selector, merge, hasDefault ? arms.back() : merge, cases);

  flow.openLoopOrSwitch({{merge, count, flow.level()}});
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    leaveThrough(body, arms[arm], [&] {
      absorbWord(body, body.u32(body.source().between(1, 60)));
      nestedStatements(body, flow, 2);
      // Cases have no parameters, so only slots in memory survive falling through.
      const bool mayFall = !body.settings().forSlang || body.program().slang.features.fallThrough;
      if (body.slots().inMemory() && mayFall && arm + 1 < caseArms && body.source().percent(30)) {
        return jumpTo(body, arms[arm + 1], 0);
      }
      const bool leaves = body.features().earlyExits && arm != 0 && body.source().percent(30);
      Exit exit = leaves ? body.source().pick(flow.exits()) : flow.exits().back();
      // Without lowering, the only other way out of a switch is one of the loop around it.
      if (body.settings().focus != Focus::None && exit.level + 2 < flow.level()) {
        exit = flow.exits().back();
      }
      jumpTo(body, exit.block, exit.slots);
    });
  }
  flow.closeConstruct();
  enterBlock(body, merge);
}

} // namespace passproof::fuzz::generator
