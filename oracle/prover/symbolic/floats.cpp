#include "passproof/oracle/prover/symbolic/floats.h"

#include <algorithm>
#include <utility>

#include "passproof/ir/module.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/prover/symbolic/exact_floats.h"
#include "passproof/oracle/prover/symbolic/relaxed.h"
#include "passproof/oracle/prover/terms/polynomials.h"

namespace passproof::oracle::prover {
namespace {

using ir::FloatOp;
using ir::Op;

constexpr bool includes(ir::Flags flags, ir::Flags others) {
  return (others & ~flags) == 0;
}

/// One spelling for comparisons that mirror each other, and for operands that commute.
void orderOperands(Operation& operation) {
  auto& [first, second, third, fourth] = operation.operands;
  const bool mirrored = operation.op == Op::FGt || operation.op == Op::FGe;
  const bool commutes = ir::has(operation.op, ir::Commutative) || operation.op == Op::Fma;
  if (mirrored || (commutes && second.bits < first.bits)) std::swap(first, second);
  if (mirrored) operation.op = operation.op == Op::FGt ? Op::FLt : Op::FLe;
}

/// Whether the operation may give a NaN whose sign and payload are not those of an operand.
bool canMakeNan(Op op) {
  switch (static_cast<FloatOp>(op)) {
  case FloatOp::FAdd:
  case FloatOp::FSub:
  case FloatOp::FMul:
  case FloatOp::FDiv:
  case FloatOp::FNeg:
  case FloatOp::FAbs:
  case FloatOp::Fma:
  case FloatOp::Floor:
  case FloatOp::Ceil:
  case FloatOp::Trunc:
  case FloatOp::RoundEven:
  case FloatOp::Math:
  case FloatOp::FConvert: return true;
  case FloatOp::FMin:
  case FloatOp::FMax:
  case FloatOp::FEq:
  case FloatOp::FNe:
  case FloatOp::FLt:
  case FloatOp::FLe:
  case FloatOp::FGt:
  case FloatOp::FGe:
  case FloatOp::IsNan:
  case FloatOp::IsInf:
  case FloatOp::UToF:
  case FloatOp::SToF:
  case FloatOp::FToU:
  case FloatOp::FToS: break;
  }
  return false;
}

} // namespace

Floats::Floats(Graph& graph, std::span<const ir::Inst* const> entries) : graph_(graph) {
  for (const ir::Inst* entry : entries) {
    for (const ir::Inst* inst : ir::descendants(*entry->module().root())) {
      if (ir::isLanewise(inst->op()) && !isIntegerOp(inst->op())) everywhere_ &= inst->flags();
    }
  }
}

/// An operation of `after` that tightens one of `before` takes that one's flags and relaxed
/// operands: its result is one that those allow. Returns whether `before` has the operation.
bool Floats::settlePrecision(Side side, Operation& operation, Operands& operands) {
  const auto exactOf = [&](Term term) { return beforeRelaxedCopy(graph_, Number::Float, term); };
  Operands exact = {exactOf(operands[0]), exactOf(operands[1]), exactOf(operands[2])};
  Precision own{operation.flags, operands};
  if (ir::has(operation.op, ir::Commutative) && exact[1] < exact[0]) {
    std::swap(exact[0], exact[1]);
    std::swap(own.operands[0], own.operands[1]);
  }
  auto& seen = seen_[{operation.op, operation.width << 8U | operation.function, exact}];
  if (std::ranges::find(seen, own) != seen.end()) return true;
  if (side == Side::Before) {
    seen.push_back(own);
    commonFlags_ = commonFlags_.value_or(operation.flags) & operation.flags;
    return true;
  }
  const auto looser = std::ranges::find_if(seen, [&](const Precision& other) {
    for (std::size_t index = 0; index < exact.size(); ++index) {
      const Term operand = own.operands[index];
      if (operand != other.operands[index] && operand != exact[index]) return false;
    }
    return includes(other.flags, own.flags);
  });
  if (looser == seen.end()) return false;
  operation.flags = looser->flags;
  operands = looser->operands;
  if (ir::has(operation.op, ir::Commutative) && operands[1] < operands[0]) {
    std::swap(operands[0], operands[1]);
  }
  return true;
}

/// Whether an operation that only `after` has may become `result`. Folding it away hides its flags,
/// which must not hide that they are looser than those of `before`.
bool Floats::mayBecome(const Operation& operation, Term result) const {
  // A `math` function has no one value, whatever its flags.
  if (operation.op == Op::Math) return false;
  if (operation.flags == 0) return true;
  if (ir::info(operation.op).typing == ir::Typing::FloatCompare) {
    return includes(commonFlags_.value_or(0), operation.flags);
  }
  const Node& node = graph_[result];
  if (node.kind == Kind::Apply && Function::fromPayload(node.payload).flags == operation.flags) {
    return true;
  }
  const auto [first, end] = resultsSeen_.equal_range(result);
  return std::any_of(first, end,
                     [&](const auto& seen) { return includes(seen.second, operation.flags); });
}

Term Floats::undefinedOperands(const Operation& operation) {
  const bool takesFloats = ir::info(operation.op).typing != ir::Typing::IntToFloat;
  Term any = kFalse;
  for (const Scalar& operand : operation.operands) {
    if (operand.bits == kNoTerm) continue;
    const Term undefined = (takesFloats ? operand : exposed(graph_, operand)).undefined;
    any = graph_.either(any, graph_.nonZero(undefined));
  }
  return any;
}

Term Floats::apply(Function::Role role, const Operation& operation, const Operands& operands,
                   bool mayErase) {
  const bool isValue = role == Function::Role::Float;
  const auto detail = role == Function::Role::Traps ? operation.width : operation.function;
  const Function function{role, operation.op, operation.flags, static_cast<std::uint8_t>(detail)};
  const unsigned width = isValue ? operation.width : 1;
  const auto isFixed = [&](Term term) { return term == kNoTerm || graph_.is(term, Kind::Const); };
  if (!mayErase || !std::ranges::all_of(operands, isFixed)) {
    return function.apply(graph_, width, operands);
  }
  const auto [a, b, c] = operands;
  return graph_.constant(width, function.evaluate({width, graph_.width(a), 0}, graph_[a].payload,
                                                  graph_[b].payload, graph_[c].payload));
}

/// The result without the operation, where IEEE 754 or the flags allow that; else `kNoTerm`.
Term Floats::identity(const Operation& operation, const Operands& operands) {
  const auto [x, y, unused] = operands;
  const unsigned width = graph_.width(x);
  const bool finite = (operation.flags & ir::NoSpecials) != 0;
  const auto is = [&](Term term, double value) {
    return graph_.valueOf(term) == ir::floatToBits(value, width);
  };
  const auto isNeutral = [&](Term term, double zero) {
    return is(term, zero) || (finite && is(term, -zero));
  };
  switch (operation.op) {
  case Op::FAdd: return isNeutral(y, -0.0) ? x : isNeutral(x, -0.0) ? y : kNoTerm;
  case Op::FSub: return isNeutral(y, 0.0) ? x : kNoTerm;
  case Op::FMul:
    if (finite && (is(x, 0.0) || is(y, 0.0))) return graph_.zero(width);
    return is(y, 1) ? x : is(x, 1) ? y : kNoTerm;
  case Op::FDiv: return is(y, 1) ? x : kNoTerm;
  case Op::FNeg: {
    const Node inner = graph_[x];
    const Function negation{.op = Op::FNeg, .flags = operation.flags};
    return inner == negation.node(width, inner.operands) ? inner.operands[0] : kNoTerm;
  }
  case Op::FMin:
  case Op::FMax: return x == y ? x : kNoTerm;
  case Op::FConvert: {
    // One that may not be reassociated is there to keep a formula apart from its neighbours.
    const bool isFence = operation.flags != 0 && (operation.flags & ir::Reassociate) == 0;
    return operation.width == width && !isFence ? x : kNoTerm;
  }
  case Op::IsNan: return isNan(graph_, x);
  case Op::FEq:
  case Op::FLe: return x == y ? graph_.invert(isNan(graph_, x)) : kNoTerm;
  case Op::FLt: return x == y ? kFalse : kNoTerm;
  default: return kNoTerm;
  }
}

Floats::Simplest Floats::simplest(Side side, const Operation& operation, const Operands& operands) {
  const Term plain = apply(Function::Role::Float, operation, operands, true);
  if (graph_.is(plain, Kind::Const)) return {plain, true};
  if (const Term simpler = identity(operation, operands)) {
    const bool dropsFactor = operation.op == Op::FMul && graph_.is(simpler, Kind::Const);
    return {simpler, true, dropsFactor, !dropsFactor};
  }
  if (auto other =
          operation.flags == 0 ? respelled(graph_, {operation.op, operands}) : std::nullopt) {
    auto& [first, second, third] = other->operands;
    if (ir::has(other->op, ir::Commutative) && second < first) std::swap(first, second);
    return simplest(side, {other->op, 0, operation.width}, other->operands);
  }
  const Reals::Equal equal = graph_.firstEqualReal(plain, side == Side::After);
  return {equal.term, equal.term != plain, equal.isWorse};
}

/// Arithmetic that may be regrouped allows for a rounding of its operands anyway.
Term Floats::withoutLostRoundings(const Operation& operation, const Operands& operands,
                                  Term undefined) {
  const Op op = operation.op;
  const bool rounds = op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FDiv;
  if (undefined == kFalse || !rounds || !includes(operation.flags, ir::Reassociate))
    return undefined;
  for (const Term operand : operands) {
    const auto lost = lostRoundings_.find({operand, operation.flags});
    if (lost != lostRoundings_.end())
      undefined = graph_.assuming(graph_.invert(lost->second), undefined);
  }
  return undefined;
}

/// The condition that marks `result` as less exact than its term says, or `kFalse`. `tookLoss` is
/// whether `withoutLostRoundings` took a mark off an operand.
Term Floats::lossOf(const Operation& operation, const Operands& operands, Simplest result,
                    bool tookLoss) {
  if (operation.flags == 0 || !result.isOther) return kFalse;
  if (result.isWorse) return apply(Function::Role::Undefined, operation, operands, false);
  // No operation could tell the difference, and `Scalar::computed` tells it from a move.
  const ir::Flags careless = operation.flags & (ir::FlushDenorms | ir::NoSpecials);
  if (result.isNearlyExact && !tookLoss && includes(everywhere_, careless)) return kFalse;
  const Node node = graph_[result.bits];
  if (isRealArithmetic(node) && Function::fromPayload(node.payload).flags == operation.flags) {
    return kFalse;
  }
  const auto isFixed = [&](Term term) { return term == kNoTerm || graph_.is(term, Kind::Const); };
  const ir::Typing typing = ir::info(operation.op).typing;
  if (std::ranges::all_of(operands, isFixed)) {
    const Function function{
        .op = operation.op, .flags = operation.flags, .detail = operation.function};
    if (!tookLoss && foldsExactly(graph_, function, operation.width, operands)) return kFalse;
  } else if (includes(operation.flags, ir::Relaxed) && typing == ir::Typing::Float) {
    return kFalse; // Its relaxed copy stands for the loss.
  }
  const bool givesFloat = typing != ir::Typing::FloatCompare && typing != ir::Typing::FloatToInt;
  const Term value = givesFloat ? result.bits : operands[0];
  const Function mark{Function::Role::Undefined, Op::FAbs, operation.flags};
  return lostRoundings_[{value, operation.flags}] = mark.apply(graph_, 1, {value});
}

Outcome Floats::operation(Side side, Operation operation) {
  const auto [x, y, z, unused] = operation.operands;
  if (operation.op == Op::Fma && includes(operation.flags, ir::kVulkanFloat)) {
    const Scalar product =
        this->operation(side, {Op::FMul, operation.flags, operation.width, {x, y}}).value;
    return this->operation(side, {Op::FAdd, operation.flags, operation.width, {product, z}});
  }
  const bool negated = operation.op == Op::FNe;
  if (negated) operation.op = Op::FEq;
  orderOperands(operation);
  Operands operands = {operation.operands[0].bits, operation.operands[1].bits, z.bits};
  bool mayErase = settlePrecision(side, operation, operands);
  const Simplest result = simplest(side, operation, operands);
  Term bits = result.bits;
  const ir::Typing typing = ir::info(operation.op).typing;
  // A relaxed operation that cancels out may still have reduced its operand.
  if ((operation.flags & ir::Relaxed) != 0 && typing == ir::Typing::Float &&
      !graph_.is(bits, Kind::Const)) {
    bits = relaxedCopy(graph_, Number::Float, bits);
  }
  if (side == Side::Before && operation.flags != 0) resultsSeen_.emplace(bits, operation.flags);
  mayErase = mayErase || mayBecome(operation, bits);
  if (!mayErase) bits = apply(Function::Role::Float, operation, operands, false);

  const Term tainted = undefinedOperands(operation);
  Term undefined = withoutLostRoundings(operation, operands, tainted);
  if (mayErase)
    undefined = graph_.either(undefined, lossOf(operation, operands, result, undefined != tainted));
  if (operation.op == Op::Math) {
    undefined =
        graph_.either(undefined, apply(Function::Role::Undefined, operation, operands, mayErase));
  } else if (ir::has(operation.op, ir::MayBeUndefined)) {
    const Term first = graph_.either(undefined, isNan(graph_, x.bits));
    undefined = graph_.either(first, isNan(graph_, y.bits));
  }
  const bool isComputed =
      canMakeNan(operation.op) && (!graph_.is(bits, Kind::Const) || isNan(graph_, bits) == kTrue);
  Outcome outcome{{negated ? graph_.invert(bits) : bits,
                   undefinedIf(graph_, undefined, graph_.zero(operation.width)),
                   isComputed ? kTrue : kFalse}};
  if (ir::has(operation.op, ir::MayTrap)) {
    outcome.trap =
        graph_.either(tainted, apply(Function::Role::Traps, operation, operands, mayErase));
  }
  return outcome;
}

} // namespace passproof::oracle::prover
