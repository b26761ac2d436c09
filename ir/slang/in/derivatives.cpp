// Which derivative each call has.

#include "passproof/ir/slang/in/derivatives.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/custom_derivatives.h"
#include "passproof/ir/slang/in/footprint.h"
#include "passproof/ir/slang/in/program.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::in {
namespace {

// The kinds of `Annotation`.
constexpr std::int64_t kForwardAnnotation = 1;
constexpr std::int64_t kApplyAnnotation = 4;

/// It may be printed as a statement, or come out of a synthesised table.
bool isDerivative(const Term* term, std::string_view op) {
  return term->is(op) || term->defines(op);
}

bool isNumeric(const Value& value) {
  return withoutPointer(*value.type).shape <= Type::Shape::Matrix;
}

/// Whether floats go through something that has no derivative of its own.
bool hidesFloats(const Inst& func, Budget& budget) {
  return reaches(func, budget, [](const Inst& inst) {
    const bool isOpaque = inst.is(Op::Bitcast) || inst.is(Op::Opaque) || inst.is(Op::Observe) ||
                          inst.is(Op::Collective);
    return isOpaque && std::ranges::any_of(inst.operands(), [](const Inst* operand) {
             return !operand->is(Op::String) && isFloatLike(operand->type());
           });
  });
}

} // namespace

Derivatives::Derivatives(Program& program)
    : program_(program), context_(program.context()),
      duals_(context_.budget, context_.source.syntax.mentions("makeExistential")) {}

bool Derivatives::isDeclaredBy(std::string_view op) {
  return op.find("Backward") != std::string_view::npos ||
         op.find("ForwardD") != std::string_view::npos || op == "IdentityRemat";
}

const Term* Derivatives::operandOf(const Term* derivative, std::size_t index) {
  if (derivative->kind == Term::Kind::Builtin) return (*derivative)[index];
  return context_.evaluator.evaluate((*derivative->node)[index], derivative->scope);
}

const Term* Derivatives::annotated(const Term* callee, std::string_view use, const Term* scope) {
  const auto annotation = [&](std::int64_t kind) {
    try {
      const Term* found = context_.evaluator.annotationOn(context_.source.syntax, use, kind, scope);
      return found != nullptr ? found : context_.terms.builtin("none");
    } catch (const Unsupported&) { // It matters only if that direction is taken.
      return context_.terms.builtin("an annotation that cannot be read");
    }
  };
  const Term* forward = annotation(kForwardAnnotation);
  return context_.terms.builtin("annotated", {callee, forward, annotation(kApplyAnnotation)});
}

Value Derivatives::detach(Values& values, const Value& value) {
  if (value.inst->has(IsConstant) || !duals_.hasTangent(value.inst->type())) return value;
  Value copy = value;
  if (!value.inst->type()->is(Op::PtrType)) {
    copy.inst = values.builder().select(values.truth(true).inst, value.inst, value.inst);
  }
  duals_.cut(copy.inst);
  return copy;
}

bool Derivatives::isUsersOwn(const Term* derivative) {
  if (derivative->defines("BackwardPrimalFromLegacyBwdDiffFunc"))
    derivative = operandOf(derivative, 1);
  return derivative->defines("func") && isOfCore(*derivative->node) != true;
}

Value Derivatives::callCustom(Values& values, const Term* derivative,
                              const std::vector<Value>& arguments) {
  const Type& result = *portsOf(context_, derivative).back().type;
  const Term* callee = annotated(derivative, "%" + std::string(derivative->node->name), nullptr);
  if (!(*callee)[1]->is("none")) return callAnnotated(values, callee, arguments, result);
  const Called called = program_.callBody(values, derivative, arguments, Tracking::None);
  duals_.redirect(called.call, {[](Direction) -> Inst* {
                    throw Unsupported("the derivative of a custom derivative");
                  }});
  return called.result;
}

Value Derivatives::callAnnotated(Values& values, const Term* annotated,
                                 const std::vector<Value>& arguments, const Type& result) {
  const Term* callee = (*annotated)[0];
  const Term* forward = (*annotated)[1];
  const Term* backward = (*annotated)[2];
  const auto hasBody = [](const Term* one) {
    return one->defines("func") && !one->node->children.empty();
  };
  if (!hasBody(callee)) return program_.call(values, callee, arguments, result);
  if (forward->is("none") && backward->is("none")) {
    const Called called = program_.callBody(values, callee, arguments, Tracking::None);
    duals_.cut(called.call);
    return called.result;
  }
  const bool isExact = isOfCore(*callee->node) == true && !isUsersOwn(forward) &&
                       !isUsersOwn(backward) && std::ranges::all_of(arguments, isNumeric);
  // Where there is a `PrimalSubstitute`, that is what Slang differentiates.
  if (!isExact && isDerivative(forward, "ForwardDifferentiate")) callee = operandOf(forward, 0);
  if (!hasBody(callee)) return program_.call(values, callee, arguments, result);
  const Called called =
      program_.callBody(values, callee, arguments, isExact ? Tracking::Exact : Tracking::Annotated);
  Inst* func = called.call->operand(0);
  if (isExact && !hidesFloats(*func, context_.budget)) return called.result;

  const CustomCall custom{callee, func, called.arguments};
  const bool isCustom = backward->defines("BackwardPrimalFromLegacyBwdDiffFunc");
  const auto dual = [=, this](Direction direction) -> Inst* {
    const Term* rule = direction == Direction::Forward ? forward : backward;
    if (isCustom && direction == Direction::Sweep) {
      return dualByBackward(program_, custom, operandOf(backward, 1));
    }
    // Where it is told to make the backward derivative, Slang makes it from the body.
    const bool isFromBody = isDerivative(rule, "BackwardDifferentiatePrimal");
    if (isFromBody && !forward->is("none") && !forward->defines("func")) rule = forward;

    if (rule->defines("func") && rule == forward)
      return dualByForward(program_, custom, rule, direction);
    if (rule->is("none") || rule->describe().starts_with("Trivial"))
      return duals_.constant(func, direction);
    const bool isAutomatic = isDerivative(rule, "ForwardDifferentiate") ||
                             isDerivative(rule, "BackwardDifferentiatePrimal");
    if (isExact || !isAutomatic) refuse(*callee->node, "a derivative that is " + rule->describe());
    return nullptr;
  };
  duals_.redirect(called.call, {dual, isCustom});
  return called.result;
}

Inst* Derivatives::thunkFor(const Term* derivative, const std::vector<Port>& ports,
                            const std::vector<Value>& arguments) {
  const Term* primal = operandOf(derivative, 0);

  const bool isForward = isDerivative(derivative, "ForwardDifferentiate") ||
                         derivative->defines("TrivialForwardDifferentiate");
  const Term* none = context_.terms.builtin("none");
  const Term* forward = derivative;
  if (!isForward)
    forward = (*annotated(primal, derivative->node->slots.at(0)->text, derivative->scope))[1];
  const Term* callee =
      context_.terms.builtin("annotated", {primal, forward, isForward ? none : derivative});

  std::vector<Value> parameters;
  std::vector<Inst*> types;
  for (const Port& port : std::span(ports).first(ports.size() - 1)) {
    if (port.type->ir == nullptr)
      throw Unsupported("a derivative by " + port.type->term->describe());
    types.push_back(port.isPointer ? ptrType(port.type->ir) : port.type->ir);
    parameters.push_back({port.isPointer ? &context_.types.pointerTo(*port.type) : port.type});
    if (port.type->holdsHandles && port.position) {
      parameters.back().handles = arguments[*port.position].handles;
    }
  }
  const Type& result = *ports.back().type;
  const bool isVoid = result.term->is("Void");
  Inst* thunk = makeFunc(atEnd(context_.module.root()), "differentiated_",
                         isVoid ? voidType(context_.module) : result.ir, types);
  std::size_t index = 0;
  for (Inst* parameter : thunk->params()) parameters[index++].inst = parameter;
  Values values(context_, atEnd(thunk->firstChild()));
  const Value returned = callAnnotated(values, callee, parameters, result);
  values.builder().ret(isVoid ? nullptr : values.convert(returned, result).inst);
  if (context_.packsOddFloats) throw Unsupported("a derivative beside a packed half or double");
  context_.result.caveats.hasBareDerivatives = true;
  return thunk;
}

Value Derivatives::call(Values& values, const Term* callee, const std::vector<Value>& arguments,
                        const Type& result) {
  if (callee->is("annotated")) return callAnnotated(values, callee, arguments, result);
  if (isDerivative(callee, "ForwardDifferentiate") ||
      callee->defines("TrivialForwardDifferentiate")) {
    return callForward(values, callee, arguments, result);
  }
  if (!isDerivative(callee, "LegacyBackwardDifferentiate")) {
    throw Unsupported("a call of " + callee->describe());
  }
  const Term* apply = operandOf(callee, 0);
  if (apply->defines("func")) throw Unsupported("a derivative with a custom context");
  callBackward(values, apply, arguments);
  return values.nothing();
}

} // namespace passproof::ir::slang::in
