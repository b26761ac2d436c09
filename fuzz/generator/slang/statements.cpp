#include <algorithm>

#include "passproof/fuzz/generator/body.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

using ir::slang::out::genericParamsOf;
using ir::slang::out::optionalContent;

/// Returns whether it wrote a statement.
bool Body::slangStatement(bool nests) {
  const SlangState& slang = program_.slang;
  const SlangFeatures& features = slang.features;
  const bool isDynamic = program_.features.existentials && !program_.interfaces.empty();
  const bool isGeneric = func_->parent()->is(Op::Generic);
  std::vector<Statement> choices;
  const auto offer = [&](bool enabled, std::size_t weight, Statement kind) {
    if (enabled) choices.insert(choices.end(), weight, kind);
  };
  offer(!environment_.callables.empty(), 2, &Body::callStatement);
  offer(!environment_.witnesses.empty(), 2, &Body::callMethod);
  offer(isDynamic, 4, &Body::dispatchStatement);
  offer(isDynamic && nests && features.typeTests, 3, &Body::typeTestStatement);
  offer(isGeneric && nests, 2, &Body::revealArguments);
  offer(nests && (features.optionals || features.existentialParts), 4, &Body::reassignStatement);
  offer(nests && features.shortCircuits && !slang.makers.empty(), 4, &Body::shortCircuitStatement);
  offer(features.lateConstants, 4, &Body::lateConstantStatement);
  offer(!slang.staticMembers.empty(), 2, &Body::staticMemberStatement);
  if (choices.empty()) return false;
  (this->*source_.pick(choices))();
  return true;
}

void Body::beginMaker() {
  if (Inst* count = program_.slang.callCount) {
    builder_.store(count, builder_.compute(Op::Add, {builder_.load(count), u32(1)}));
  }
  Inst* type = ir::resolve(ir::resultOf(func_->type()));
  if (source_.percent(25)) return;
  Inst* test = builder_.compute(Op::Ne, {masked(*func_->params().begin(), 1), u32(0)});
  Inst* early = newBlock();
  Inst* merge = newBlock();
  builder_.ifElse(test, early, merge, merge);
  leaveThrough(early, [&] { builder_.ret(make(type, 1)); });
  enter(merge);
}

void Body::beginSlangFunction() {
  if (!program_.settings.forSlang) return;
  if (program_.slang.features.forceInline && func_->decoration(Op::NoInline) == nullptr &&
      source_.percent(50)) {
    ir::slang::out::markForm(func_, ir::slang::out::kInlineForm);
  }
  // So that a call which reaches the wrong function shows.
  absorbWord(u32(source_.between(1, 99)));
  if (source_.percent(70)) revealArguments();
}

/// Makes the result depend on what the generics around were specialised with.
void Body::revealArguments() {
  for (Inst* param : genericParamsOf(*func_)) {
    if (ir::isScalar(param->type())) {
      absorb(param);
    } else if (param->type()->is(Op::TableType)) {
      const Inst* type = param->type();
      callThrough({type->operand(0), type->operand(1), param}, nullptr);
    } else if (program_.slang.features.typeTests) {
      testAbstractType(param);
    }
  }
}

void Body::testAbstractType(Inst* type) {
  std::vector<Inst*> candidates = program_.slang.lookalikes;
  if (const std::optional<Witness> bound = pickWitness(nullptr, type)) {
    std::vector<Inst*> conformers;
    for (const Witness& known : program_.environment.witnesses) {
      if (known.interface == bound->interface) conformers.push_back(known.type);
    }
    if (!conformers.empty()) candidates = conformers;
  }
  Inst* other = source_.pick(candidates);
  Inst* test = builder_.emit(Op::SameType, ir::boolType(program_.module), {type, other});
  Inst* held = pick(type);
  if (held == nullptr || source_.percent(50)) return absorb(test);
  guarded(test, [&] { absorb(builder_.emit(Op::AssumeType, other, {held}), true); });
}

Inst* Body::makeOptional(Inst* type, unsigned depth) {
  Inst* none = ir::zeroConst(type);
  if (source_.percent(15)) return builder_.load(builder_.var(type, none));
  Inst* content = optionalContent(type);
  Inst* some =
      builder_.makeAny(value(content, depth), ir::specialize(program_.slang.some, {content}));
  return source_.percent(40) ? builder_.select(condition(), some, none) : some;
}

void Body::absorbOptional(Inst* optional) {
  Inst* isFull = builder_.emit(Op::HasValue, ir::boolType(program_.module), {optional});
  if (source_.percent(20)) return absorb(isFull);
  guarded(isFull, [&] {
    Inst* content = optionalContent(optional->type());
    absorb(builder_.emit(Op::AssumeType, content, {builder_.valueOf(optional)}), true);
  });
}

/// A variable that may get a second value, which is where an analysis of types has to join two.
void Body::reassignStatement() {
  std::vector<Inst*> candidates = environment_.types;
  std::erase_if(candidates, [&](Inst* type) { return isPlain(type) || !canMake(type); });
  if (candidates.empty()) return computeStatement();
  Inst* type = ir::resolve(source_.pick(candidates));
  if (program_.slang.features.optionals && source_.percent(30)) type = optionalType(program_, type);
  const bool startsEmpty = optionalContent(type) != nullptr && source_.percent(50);
  Inst* var = builder_.var(type, startsEmpty ? ir::zeroConst(type) : value(type));
  guarded(condition(), [&] { builder_.store(var, make(type, 1)); });
  absorb(add(builder_.load(var)), true);
}

/// A word out of any value, in one expression.
Inst* Body::glance(Inst* value) {
  Inst* type = ir::resolve(value->type());
  if (ir::isScalar(type)) return toWord(value);
  if (optionalContent(type) != nullptr) {
    return toWord(builder_.emit(Op::HasValue, ir::boolType(program_.module), {value}));
  }
  if (type->is(Op::AnyType)) {
    Inst* table = ir::tableOf(value);
    cost_ += program_.methodCosts[type->operand(0)->id()] * repeats_;
    return builder_.call(ir::lookup(table, ir::requirementsOf(table).front().key),
                         {builder_.valueOf(value)});
  }
  if (Inst* word = wordFromAbstract(value)) return word;
  return isComposite(type) ? glance(builder_.extract(value, path(type, value))) : u32(1);
}

/// `a && b`, `a || b` or `a ? b : c`, where what may be skipped has an effect.
void Body::shortCircuitStatement() {
  Inst* boolean = ir::boolType(program_.module);
  const std::uint32_t constantArm = source_.below(3);
  const bool isLogic = constantArm < 2;
  Inst* argument = word();
  Inst* test = condition();
  const std::vector<Inst*> arms{newBlock(), newBlock()};
  Inst* merge = newBlock();
  Inst* result = ir::addParam(merge, isLogic ? boolean : argument->type());
  builder_.ifElse(test, arms[0], arms[1], merge);
  for (std::uint32_t arm = 0; arm < 2; ++arm) {
    leaveThrough(arms[arm], [&] {
      Inst* side = isLogic ? ir::literal(boolean, arm == 0 ? 1 : 0) : argument;
      if (arm != constantArm && (isLogic || source_.percent(70))) {
        side = glance(builder_.call(source_.pick(program_.slang.makers), {argument}));
        if (isLogic) side = builder_.compute(Op::UGt, {side, u32(source_.below(9))});
      }
      builder_.br(merge, {side});
    });
  }
  enter(merge);
  absorb(result);
}

/// A number that is known once generics are specialised, or calls inlined.
Inst* Body::lateConstant() {
  std::vector<Inst*> numbers = genericParamsOf(*func_);
  for (const Witness& witness : environment_.witnesses) {
    if (ir::slang::out::mentionsOpened(witness.table)) continue;
    for (const ir::Member& requirement : ir::requirementsOf(witness.table)) {
      numbers.push_back(ir::lookup(witness.table, requirement.key));
    }
  }
  std::erase_if(numbers, [](const Inst* value) { return !value->type()->is(Op::IntType); });
  if (!numbers.empty() && source_.percent(75)) return source_.pick(numbers);

  Inst* type = ir::intType(program_.module, source_.pick({64U, 64U, 32U}), source_.percent(40));
  Inst* outermost = func_;
  while (!outermost->parent()->is(Op::Module)) outermost = outermost->parent();
  Inst* same = ir::makeFunc(ir::before(outermost), program_.freshName("same"), type, {type});
  ir::slang::out::markForm(same, ir::slang::out::kInlineForm);
  ir::Builder(ir::atEnd(same->firstChild())).ret(*same->params().begin());
  return builder_.call(same, {chooseConstant(program_, source_, type)});
}

void Body::lateConstantStatement() {
  Inst* number = lateConstant();
  if (ir::bitWidth(number->type()) < 64 && source_.percent(50)) {
    Inst* wide = ir::intType(program_.module, 64, source_.percent(40));
    number = builder_.emit(source_.pick({Op::UConvert, Op::SConvert}), wide, {number});
  }
  for (int count = 0; count < 3; ++count) {
    Inst* result = algebraStep(number, number);
    absorb(source_.percent(50) ? algebraStep(result, number) : result);
  }
}

void Body::staticMemberStatement() {
  Inst* member = source_.pick(program_.slang.staticMembers);
  Inst* step = word();
  builder_.store(member, builder_.compute(Op::Add, {builder_.load(member), step}));
}

} // namespace passproof::fuzz::generator
