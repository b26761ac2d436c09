#include "passproof/fuzz/generator/slang/statements.h"

#include "passproof/fuzz/generator/body/algebra.h"
#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/calls.h"
#include "passproof/fuzz/generator/body/existentials.h"
#include "passproof/fuzz/generator/body/expressions.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/tables.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

using ir::slang::out::genericParamsOf;
using ir::slang::out::optionalContent;

namespace {

void testAbstractType(Body& body, Inst* type) {
  std::vector<Inst*> candidates = body.program().slang.lookalikes;
  if (const std::optional<Witness> bound = pickWitness(body, nullptr, type)) {
    std::vector<Inst*> conformers;
    for (const Witness& known : body.program().environment.witnesses) {
      if (known.interface == bound->interface) conformers.push_back(known.type);
    }
    if (!conformers.empty()) candidates = conformers;
  }
  Inst* other = body.source().pick(candidates);
  Inst* test = body.builder().emit(Op::SameType, ir::boolType(body.module()), {type, other});
  Inst* held = body.pool().pick(type);
  if (held == nullptr || body.source().percent(50)) return absorb(body, test);
  guarded(body, test,
          [&] { absorb(body, body.builder().emit(Op::AssumeType, other, {held}), true); });
}

/// Makes the result depend on what the generics around were specialised with.
void revealArguments(Body& body) {
  for (Inst* param : genericParamsOf(*body.func())) {
    if (ir::isScalar(param->type())) {
      absorb(body, param);
    } else if (param->type()->is(Op::TableType)) {
      const Inst* type = param->type();
      callThrough(body, {type->operand(0), type->operand(1), param}, nullptr);
    } else if (body.program().slang.features.typeTests) {
      testAbstractType(body, param);
    }
  }
}

/// A variable that may get a second value, which is where an analysis of types has to join two.
void reassignStatement(Body& body) {
  std::vector<Inst*> candidates = body.environment().types;
  std::erase_if(candidates, [&](Inst* type) { return isPlain(type) || !canMake(body, type); });
  if (candidates.empty()) return computeStatement(body);
  Inst* type = ir::resolve(body.source().pick(candidates));
  if (body.program().slang.features.optionals && body.source().percent(30)) {
    type = optionalType(body.program(), type);
  }
  const bool startsEmpty = optionalContent(type) != nullptr && body.source().percent(50);
  Inst* var = body.builder().var(type, startsEmpty ? ir::zeroConst(type) : chooseValue(body, type));
  guarded(body, chooseCondition(body),
          [&] { body.builder().store(var, makeValue(body, type, 1)); });
  absorb(body, body.pool().add(body.builder().load(var)), true);
}

/// A word out of any value, in one expression.
Inst* glance(Body& body, Inst* value) {
  Inst* type = ir::resolve(value->type());
  if (ir::isScalar(type)) return toWord(body, value);
  if (optionalContent(type) != nullptr) {
    return toWord(body, body.builder().emit(Op::HasValue, ir::boolType(body.module()), {value}));
  }
  if (type->is(Op::AnyType)) {
    Inst* table = ir::tableOf(value);
    body.cost().charge(body.program().methodCosts[type->operand(0)->id()]);
    return body.builder().call(ir::lookup(table, ir::requirementsOf(table).front().key),
                               {body.builder().valueOf(value)});
  }
  if (Inst* word = wordFromAbstract(body, value)) return word;
  return isComposite(type)
             ? glance(body, body.builder().extract(value, choosePath(body, type, value)))
             : body.u32(1);
}

/// `a && b`, `a || b` or `a ? b : c`, where what may be skipped has an effect.
void shortCircuitStatement(Body& body) {
  Inst* boolean = ir::boolType(body.module());
  const std::uint32_t constantArm = body.source().below(3);
  const bool isLogic = constantArm < 2;
  Inst* argument = chooseWord(body);
  Inst* test = chooseCondition(body);
  const std::vector<Inst*> arms{newBlock(body), newBlock(body)};
  Inst* merge = newBlock(body);
  Inst* result = ir::addParam(merge, isLogic ? boolean : argument->type());
  body.builder().ifElse(test, arms[0], arms[1], merge);
  for (std::uint32_t arm = 0; arm < 2; ++arm) {
    leaveThrough(body, arms[arm], [&] {
      Inst* side = isLogic ? ir::literal(boolean, arm == 0 ? 1 : 0) : argument;
      if (arm != constantArm && (isLogic || body.source().percent(70))) {
        side = glance(
            body, body.builder().call(body.source().pick(body.program().slang.makers), {argument}));
        if (isLogic) {
          side = body.builder().compute(Op::UGt, {side, body.u32(body.source().below(9))});
        }
      }
      body.builder().br(merge, {side});
    });
  }
  enterBlock(body, merge);
  absorb(body, result);
}

/// A number that is known once generics are specialised, or calls inlined.
Inst* lateConstant(Body& body) {
  std::vector<Inst*> numbers = genericParamsOf(*body.func());
  for (const Witness& witness : body.environment().witnesses) {
    if (ir::slang::out::mentionsOpened(witness.table)) continue;
    for (const ir::Member& requirement : ir::requirementsOf(witness.table)) {
      numbers.push_back(ir::lookup(witness.table, requirement.key));
    }
  }
  std::erase_if(numbers, [](const Inst* value) { return !value->type()->is(Op::IntType); });
  if (!numbers.empty() && body.source().percent(75)) return body.source().pick(numbers);

  const unsigned width = body.source().pick({64U, 64U, 32U});
  Inst* type = ir::intType(body.module(), width, body.source().percent(40));
  Inst* same = ir::makeFunc(body.placeForHelper(), body.program().freshName("same"), type, {type});
  ir::slang::out::markForm(same, ir::slang::out::kInlineForm);
  ir::Builder(ir::atEnd(same->firstChild())).ret(*same->params().begin());
  return body.builder().call(same, {chooseConstant(body.program(), body.source(), type)});
}

void lateConstantStatement(Body& body) {
  Inst* number = lateConstant(body);
  if (ir::bitWidth(number->type()) < 64 && body.source().percent(50)) {
    Inst* wide = ir::intType(body.module(), 64, body.source().percent(40));
    number = body.builder().emit(body.source().pick({Op::UConvert, Op::SConvert}), wide, {number});
  }
  for (int count = 0; count < 3; ++count) {
    Inst* result = algebraStep(body, number, number);
    absorb(body, body.source().percent(50) ? algebraStep(body, result, number) : result);
  }
}

void staticMemberStatement(Body& body) {
  Inst* member = body.source().pick(body.program().slang.staticMembers);
  Inst* step = chooseWord(body);
  body.builder().store(member,
                       body.builder().compute(Op::Add, {body.builder().load(member), step}));
}

} // namespace

void beginSlangFunction(Body& body) {
  if (!body.settings().forSlang) return;
  if (body.program().slang.features.forceInline &&
      body.func()->decoration(Op::NoInline) == nullptr && body.source().percent(50)) {
    ir::slang::out::markForm(body.func(), ir::slang::out::kInlineForm);
  }
  // So that a call which reaches the wrong function shows.
  absorbWord(body, body.u32(body.source().between(1, 99)));
  if (body.source().percent(70)) revealArguments(body);
}

void beginMaker(Body& body) {
  if (Inst* count = body.program().slang.callCount) {
    body.builder().store(
        count, body.builder().compute(Op::Add, {body.builder().load(count), body.u32(1)}));
  }
  Inst* type = body.resultType();
  if (body.source().percent(25)) return;
  Inst* test = body.builder().compute(
      Op::Ne, {masked(body, *body.func()->params().begin(), 1), body.u32(0)});
  Inst* early = newBlock(body);
  Inst* merge = newBlock(body);
  body.builder().ifElse(test, early, merge, merge);
  leaveThrough(body, early, [&] { body.builder().ret(makeValue(body, type, 1)); });
  enterBlock(body, merge);
}

bool slangStatement(Body& body, bool nests) {
  const SlangState& slang = body.program().slang;
  const SlangFeatures& features = slang.features;
  const bool isDynamic = body.features().existentials && !body.program().interfaces.empty();
  const bool isGeneric = body.func()->parent()->is(Op::Generic);
  using Kind = void (*)(Body&);
  std::vector<Kind> choices;
  const auto offer = [&](bool enabled, std::size_t weight, Kind kind) {
    if (enabled) choices.insert(choices.end(), weight, kind);
  };
  offer(!body.environment().callables.empty(), 2, callStatement);
  offer(!body.environment().witnesses.empty(), 2, callMethod);
  offer(isDynamic, 4, dispatchStatement);
  offer(isDynamic && nests && features.typeTests, 3, typeTestStatement);
  offer(isGeneric && nests, 2, revealArguments);
  offer(nests && (features.optionals || features.existentialParts), 4, reassignStatement);
  offer(nests && features.shortCircuits && !slang.makers.empty(), 4, shortCircuitStatement);
  offer(features.lateConstants, 4, lateConstantStatement);
  offer(!slang.staticMembers.empty(), 2, staticMemberStatement);
  if (choices.empty()) return false;
  body.source().pick(choices)(body);
  return true;
}

} // namespace passproof::fuzz::generator
