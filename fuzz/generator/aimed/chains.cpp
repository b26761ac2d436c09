#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/fuzz/generator/program.h"
#include "passproof/ir/math.h"
#include "passproof/ir/scalar.h"

// A rule over two operations needs the two in a row, with operands that recur, and with constants
// whose sum, difference or product is at a boundary.

namespace passproof::fuzz::aimed {
namespace {

using ir::Typing;

std::vector<Op> opsWith(std::initializer_list<Typing> typings) {
  std::vector<Op> ops;
  for (const ir::OpInfo& row : ir::allOps()) {
    if (std::ranges::count(typings, row.typing) != 0) ops.push_back(row.op);
  }
  return ops;
}

std::vector<Op> joined(std::vector<Op> ops, std::initializer_list<Op> more) {
  ops.insert(ops.end(), more);
  return ops;
}

/// Operations that cancel, absorb or stand for one another. The last of each list holds them all.
const std::vector<std::vector<Op>>& familiesFor(bool isFloat) {
  static const std::vector<std::vector<Op>> integers = {
      {Op::Add, Op::Sub, Op::Neg, Op::Mul},
      {Op::Add, Op::Sub, Op::Xor, Op::Eq, Op::Ne},
      {Op::And, Op::Or, Op::Xor, Op::Not},
      {Op::And, Op::Or, Op::Not, Op::Select, Op::Eq, Op::Ne},
      opsWith({Typing::Shift}),
      joined(opsWith({Typing::Shift, Typing::BitField}), {Op::And, Op::Mul}),
      {Op::Mul, Op::UMulHigh, Op::SMulHigh, Op::UDiv, Op::SDiv, Op::URem, Op::SRem, Op::SMod},
      {Op::UMin, Op::UMax, Op::SMin, Op::SMax, Op::UClamp, Op::SClamp},
      {Op::Neg, Op::Not, Op::SAbs, Op::SSign, Op::BitReverse, Op::PopCount, Op::FindLsb,
       Op::FindUMsb, Op::FindSMsb},
      joined(opsWith({Typing::IntCompare, Typing::Equality}), {Op::Not, Op::Select}),
      {Op::ULt, Op::SLt, Op::UGt, Op::SGe, Op::Select},
      {Op::UConvert, Op::SConvert, Op::UConvert, Op::SConvert, Op::Bitcast},
      {Op::UConvert, Op::SConvert, Op::UToF, Op::SToF, Op::FConvert},
      opsWith({Typing::Int, Typing::Logic, Typing::Shift, Typing::BitField, Typing::Equality,
               Typing::IntCompare, Typing::IntToInt, Typing::IntToFloat}),
  };
  static const std::vector<std::vector<Op>> floats = {
      {Op::FAdd, Op::FSub, Op::FNeg, Op::FMul},
      {Op::FMul, Op::FDiv, Op::Fma},
      {Op::FMul, Op::FDiv, Op::FSub, Op::FNeg, Op::Math},
      {Op::FNeg, Op::FAbs, Op::Floor, Op::Ceil, Op::Trunc, Op::RoundEven},
      joined(opsWith({Typing::FloatCompare}), {Op::Not, Op::Select, Op::FMin, Op::FMax}),
      {Op::FConvert, Op::FConvert, Op::Bitcast, Op::UToF, Op::SToF, Op::FToU, Op::FToS},
      opsWith({Typing::Float, Typing::Math, Typing::FloatCompare, Typing::FloatToFloat}),
  };
  return isFloat ? floats : integers;
}

/// The same for those that can have undefined behaviour.
const std::vector<std::vector<Op>>& riskyFamiliesFor(bool isFloat) {
  static const std::vector<std::vector<Op>> integers = {
      {Op::UDiv, Op::SDiv, Op::URem, Op::SRem, Op::SMod},
      {Op::Add, Op::Sub, Op::Neg, Op::Mul},
      {Op::Add, Op::Sub},
      {Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::LShr, Op::AShr, Op::SDiv},
  };
  static const std::vector<std::vector<Op>> floats = {{Op::FToU, Op::FToS, Op::UToF, Op::SToF}};
  return isFloat ? floats : integers;
}

bool takes(Op op, Inst* type) {
  const bool isBool = ir::isBoolLike(type);
  if (op == Op::Select) return isBool;
  if (op == Op::Bitcast) return !isBool;
  const Typing typing = ir::info(op).typing;
  if (isBool) return typing == Typing::Logic || typing == Typing::Equality;
  const bool wantsFloat =
      typing >= Typing::Float && typing != Typing::IntToInt && typing != Typing::IntToFloat;
  return wantsFloat == ir::isFloatLike(type);
}

enum class ChainKind : std::uint8_t { OnInputs, OnConstants, Risky };

/// Writes a few operations, each on the result of the last.
class Chain {
public:
  Chain(Writer& at, ChainKind kind)
      : at_(at), source_(at.source), module_(at.world.module), isRisky_(kind == ChainKind::Risky),
        isConstant_(kind == ChainKind::OnConstants || (isRisky_ && source_.percent(35))) {}

  void write() {
    // An input on which one of several traps would show none of them.
    const bool isBatch = at_.world.topic == Topic::Values && at_.isMain() && !isRisky_;
    Inst* type = startingType();
    const bool isFloat = ir::isFloatLike(type);
    std::vector<Op> family =
        source_.pick(isRisky_ ? riskyFamiliesFor(isFloat) : familiesFor(isFloat));
    inputs_ = {input(type), input(type)};
    std::vector<Inst*> results;
    for (std::uint32_t stems = isBatch ? std::clamp(at_.world.size / 14, 1U, kStemsInBatch) : 1;
         stems > 0; --stems) {
      addStem(family, isBatch ? kEndsInBatch : 1, results);
      if (source_.percent(65)) family = source_.pick(familiesFor(isFloat));
      if (stems > 1 && source_.percent(40)) {
        const unsigned width = source_.pick({isFloat ? 32U : 8U, isFloat ? 16U : 8U, 16U, 64U});
        type = ir::withLanesOf(isFloat ? ir::floatType(module_, width)
                                       : ir::intType(module_, width, source_.percent(45)),
                               type);
        inputs_ = {input(type), input(type)};
      }
    }
    if (!isRisky_) at_.scope.repeatable.push_back(results.back());
    observeAll(results);
  }

private:
  /// A program costs the same to check as dozens of operations, and there are many pairs of those.
  static constexpr std::uint32_t kStemsInBatch = 6;
  static constexpr std::uint32_t kEndsInBatch = 10;

  /// A few operations in a row, and then several that each take the result of those.
  void addStem(const std::vector<Op>& family, std::uint32_t ends, std::vector<Inst*>& results) {
    Inst* type = ir::resolve(inputs_[1]->type());
    made_.clear();
    lastBits_ = lastCount_ = std::nullopt;
    chooseConstantShare();
    Inst* stem = inputs_[0];
    const std::uint32_t length =
        isConstant_ ? source_.below(4) / 3 : source_.pick({0U, 1U, 1U, 1U, 1U, 1U, 1U, 2U});
    for (std::uint32_t count = 0; count < length; ++count) stem = apply(nextOp(family, stem), stem);
    // Each last operation relates to the stem, and not to the others.
    const auto atStem = std::tuple(made_, lastBits_, lastCount_);
    for (; ends > 0; --ends) {
      if (isConstant_ && length == 0) stem = inputs_[0] = constant(type);
      if (source_.percent(30)) chooseConstantShare();
      const bool strays = !isRisky_ && source_.percent(45);
      const Op op =
          nextOp(strays ? source_.pick(familiesFor(ir::isFloatLike(stem->type()))) : family, stem);
      results.push_back(apply(op, stem));
      std::tie(made_, lastBits_, lastCount_) = atStem;
    }
  }

  /// Identities are about operands that recur, or about constants, and seldom about both.
  void chooseConstantShare() {
    constantPercent_ = isConstant_ ? 85 : source_.pick({8U, isRisky_ ? 92U : 8U, 50U, 92U, 92U});
  }

  /// One store shows all that have one type.
  void observeAll(std::vector<Inst*> values) {
    while (!values.empty()) {
      Inst* type = values.front()->type();
      std::vector<Inst*> alike = values;
      std::erase_if(alike, [&](const Inst* it) { return it->type() != type; });
      std::erase_if(values, [&](const Inst* it) { return it->type() == type; });
      Inst* all = alike.size() == 1
                      ? alike[0]
                      : at_.builder.construct(
                            ir::arrayType(type, static_cast<std::uint32_t>(alike.size())), alike);
      observe(at_, all);
    }
  }

  Inst* startingType() {
    std::vector<Inst*> known = at_.scope.types;
    std::erase_if(known, [](Inst* it) { return ir::bitWidth(it) == 0; });
    return isConstant_ && source_.percent(50) ? numberType(at_) : ir::resolve(source_.pick(known));
  }

  Inst* input(Inst* type) {
    if (isConstant_) return constant(type);
    const auto isOther = [&](const Value& it) { return it.type == type && it.inst != lastInput_; };
    Inst* known = at_.pickWhere(isOther);
    return lastInput_ = known != nullptr ? known : freshValue(at_, type);
  }

  Op nextOp(const std::vector<Op>& family, const Inst* value) {
    Inst* type = value->type();
    if (value != inputs_[0] && takes(value->op(), type) && source_.percent(25)) return value->op();
    std::vector<Op> fitting = family;
    // Most floats do not fit an integer.
    std::erase_if(fitting, [&](Op op) {
      return !takes(op, type) || (!isRisky_ && ir::info(op).typing == Typing::FloatToInt);
    });
    if (!fitting.empty()) return source_.pick(fitting);
    return ir::isFloatLike(type) ? Op::FNeg : source_.pick({Op::Not, Op::Xor, Op::And, Op::Eq});
  }

  std::uint64_t integerBits(unsigned width) {
    const std::uint64_t sign = ir::signBit(width);
    const auto boundary = source_.pick<std::uint64_t>({0, 0, ~0ULL, 1, sign, sign - 1});
    switch (source_.below(lastBits_ ? 10 : 6)) {
    case 0:
    case 1:
    case 2: return boundary;
    case 4:
      // About halfway between two floats, where a conversion must round once.
      if (const unsigned digits = source_.pick({11U, 24U, 53U});
          digits + 2 < width && source_.percent(50))
        return (sign >> 1U) + (sign >> (digits + 1)) + source_.below(3) - 1;
      return generator::boundaryBits(source_, width);
    case 3: return std::uint64_t{1} << source_.pick({1U, 2U, width / 2, width - 2});
    case 6: return *lastBits_;
    case 7: return boundary - *lastBits_;
    case 8: return boundary + *lastBits_;
    case 9: return (boundary - 1) / std::max<std::uint64_t>(*lastBits_, 1) + source_.below(2);
    default: return generator::boundaryBits(source_, width);
    }
  }

  /// A shift's count, or a field's offset or length. Two of them often add up to about the width.
  std::uint64_t bitCount(unsigned width) {
    std::uint64_t count = source_.pick({0U, 1U, 3U, width / 2, width - 3, width - 1});
    if (lastCount_ && source_.percent(60)) {
      count = source_.percent(35) ? *lastCount_ : width - *lastCount_ + source_.below(3) - 1;
    }
    if (source_.percent(6)) count = source_.pick<std::uint64_t>({width, width + 1, ~0ULL, 257});
    return *(lastCount_ = count);
  }

  double floatValue(unsigned width) {
    using Limits = std::numeric_limits<double>;
    if (source_.percent(isRisky_ ? 15 : 55))
      return source_.pick({0.0, -0.0, 0.0, -0.0, 1.0, -1.0, 2.0});
    const int largest = width == 16 ? 15 : (width == 32 ? 127 : 1023);
    if (source_.percent(50)) {
      const int exponent = source_.pick({-1, 2, 7, 8, 15, 16, 31, 32, 63, 64, largest, 1 - largest,
                                         -largest, -largest - 1, -largest - 2});
      return std::ldexp(source_.pick({1.0, 1.0, -1.0}), exponent);
    }
    return source_.pick<double>({3, 0.1, -2, 0.5, -0.5, 1.5, 2.5, -2.5, 255.5, 16777217,
                                 Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(),
                                 Limits::quiet_NaN()});
  }

  /// The lanes of a vector are alike, or alike but for one.
  template <typename Draw> Inst* lanes(Inst* type, bool mayBeUndefined, const Draw& draw) {
    Inst* lane = ir::scalarOf(type);
    std::vector<Inst*> members(ir::laneCount(type), ir::literal(lane, draw()));
    if (members[0]->bits() == 0 && at_.sometimes(Feature::OddConstants, 40)) {
      return ir::zeroConst(type);
    }
    if (members.size() == 1) return members[0];
    if (source_.percent(isConstant_ ? 80 : 30)) {
      Inst* odd = ir::literal(lane, draw());
      if (mayBeUndefined && at_.sometimes(Feature::Undefined, 50)) odd = ir::undefConst(lane);
      members[source_.below(members.size())] = odd;
    }
    return ir::compositeConst(type, members);
  }

  Inst* constant(Inst* type) {
    const unsigned width = ir::bitWidth(type);
    if (isRisky_ && at_.sometimes(Feature::Undefined, 20)) return ir::undefConst(type);
    return lanes(type, true, [&]() -> std::uint64_t {
      if (width == 1) return source_.below(2);
      if (ir::isFloatLike(type)) return ir::floatToBits(floatValue(width), width);
      return *(lastBits_ = integerBits(width) & ir::lowMask(width));
    });
  }

  /// The type, or now and then that with the other signedness.
  Inst* eitherSign(Inst* type) {
    if (!ir::isIntLike(type) || !at_.sometimes(Feature::MixedWidths, 15)) return type;
    return ir::withLanesOf(ir::intType(module_, ir::bitWidth(type), !ir::isSigned(type)), type);
  }

  /// One that the chain has used, or a constant.
  Inst* other(Inst* type) {
    std::vector<Inst*> known = made_;
    known.insert(known.end(), {inputs_[0], inputs_[1], inputs_[0], inputs_[1], inputs_[1]});
    std::erase_if(known, [&](const Inst* it) { return ir::resolve(it->type()) != type; });
    return known.empty() || source_.percent(constantPercent_) ? constant(type)
                                                              : source_.pick(known);
  }

  Inst* countFor(Inst* type, bool isScalar) {
    Inst* lane = source_.percent(65) ? ir::scalarOf(type) : integerType(at_);
    return lanes(isScalar ? lane : ir::withLanesOf(lane, type), true,
                 [&] { return bitCount(ir::bitWidth(type)); });
  }

  Inst* divisorFor(Inst* type) {
    const unsigned width = ir::bitWidth(type);
    if (isRisky_) return source_.percent(35) ? ir::literal(type, ir::lowMask(width)) : other(type);
    return lanes(type, false, [&] {
      std::uint64_t bits = integerBits(width) & ir::lowMask(width);
      if (bits == 0)
        bits = source_.pick<std::uint64_t>({1, 2, ir::signBit(width), ir::signBit(width) / 2});
      const bool traps = isConstant_ && bits == ir::lowMask(width);
      return *(lastBits_ = traps ? 4 : bits);
    });
  }

  Inst* conversionTarget(Op op, Inst* from) {
    const Typing typing = ir::info(op).typing;
    const bool toFloat = typing == Typing::FloatToFloat || typing == Typing::IntToFloat;
    // Two steps the same way may be one, and there and back again may be none.
    if (const unsigned width = ir::bitWidth(from);
        typing == Typing::IntToInt && width < 64 && source_.percent(50)) {
      return ir::withLanesOf(ir::intType(module_, 2 * width, source_.percent(40)), from);
    }
    if (Inst* start = ir::resolve(inputs_[0]->type());
        start != from && ir::isFloatLike(start) == toFloat && !ir::isBoolLike(start) &&
        ir::laneCount(start) == ir::laneCount(from) && source_.percent(45)) {
      return start;
    }
    if (toFloat)
      return ir::withLanesOf(ir::floatType(module_, source_.pick({16U, 32U, 64U})), from);
    const unsigned width = source_.pick({8U, 16U, 32U, 64U});
    return ir::withLanesOf(ir::intType(module_, width, source_.percent(40)), from);
  }

  Inst* bitcastTarget(Inst* from) {
    const unsigned size = ir::bitWidth(from) * ir::laneCount(from);
    unsigned width = source_.pick({8U, 16U, 32U, 64U});
    if (size % width != 0 || size / width > 4) width = ir::bitWidth(from);
    Inst* lane = width > 8 && at_.sometimes(Feature::Floats, 40)
                     ? ir::floatType(module_, width)
                     : ir::intType(module_, width, source_.percent(50));
    return size == width ? lane : ir::vectorType(lane, size / width);
  }

  Inst* select(Inst* condition) {
    Inst* type = ir::resolve(inputs_[0]->type());
    if (ir::laneCount(condition->type()) != ir::laneCount(type) || source_.percent(25)) {
      type = condition->type();
    }
    // What was compared is what a select most often chooses between.
    std::vector<Inst*> arms{other(type), other(type)};
    if (condition->has(ir::Pure) && condition->operandCount() == 2 && source_.percent(60)) {
      for (std::size_t index = 0; index < 2; ++index) {
        Inst* compared = condition->operand(index);
        if (ir::sameType(compared->type(), type) && source_.percent(85)) arms[index] = compared;
      }
    }
    if (source_.percent(25)) {
      Inst* again = source_.percent(70) ? condition : other(ir::resolve(condition->type()));
      arms[0] = at_.builder.select(again, arms[0], other(type));
    }
    if (source_.percent(50)) std::swap(arms[0], arms[1]);
    if (source_.percent(12)) condition = at_.builder.compute(Op::Not, {condition});
    return at_.builder.select(condition, arms[0], arms[1]);
  }

  ir::Flags flagsFor(Op op) {
    const Typing typing = ir::info(op).typing;
    if (isRisky_ && ir::has(op, ir::MayWrap) && source_.percent(80)) {
      return source_.pick<ir::Flags>({ir::NoSignedWrap, ir::NoUnsignedWrap});
    }
    if (!at_.sometimes(Feature::Loose, ir::isFloatLike(inputs_[0]->type()) ? 60 : 30)) return 0;
    if (typing < Typing::Float || typing == Typing::IntToInt) return ir::Relaxed;
    return source_.pick<ir::Flags>({ir::kVulkanFloat, ir::Inexact, ir::FlushDenorms,
                                    ir::Reassociate, ir::NoSpecials, ir::Relaxed});
  }

  std::vector<Inst*> operandsFor(Op op, Inst* value) {
    Inst* type = ir::resolve(value->type());
    const Typing typing = ir::info(op).typing;
    std::vector<Inst*> operands{value};
    if (typing == Typing::Math) {
      const auto function = static_cast<ir::MathFunction>(source_.below(ir::kMathNames.size()));
      operands.insert(operands.begin(), module_.string(ir::nameOf(function)));
      if (ir::arityOf(function) == 2) operands.push_back(other(type));
    } else if (typing == Typing::Shift) {
      operands.push_back(source_.percent(90) ? countFor(type, false) : other(type));
    } else if (typing == Typing::BitField) {
      if (op == Op::BitInsert) operands.push_back(other(type));
      for (int count = 0; count < 2; ++count)
        operands.push_back(source_.percent(94) ? countFor(type, true) : unknownWord(at_));
    } else if (typing == Typing::Int && ir::has(op, ir::MayTrap)) {
      operands.push_back(divisorFor(type));
    } else {
      while (operands.size() < ir::info(op).minOperands) {
        const bool isSame = source_.percent(made_.empty() ? 8 : 4);
        operands.push_back(isSame ? value : other(eitherSign(type)));
      }
      const std::size_t place = operands.size() > 1 ? 1 + source_.below(operands.size() - 1) : 0;
      if (source_.percent(operands[place]->has(ir::IsConstant) ? 22 : 50))
        std::swap(operands[0], operands[place]);
    }
    return operands;
  }

  Inst* apply(Op op, Inst* value) {
    Inst* type = ir::resolve(value->type());
    Inst* result = nullptr;
    if (op == Op::Select) {
      result = select(value);
    } else if (op == Op::Bitcast) {
      result = at_.builder.emit(op, bitcastTarget(type), {value});
    } else if (ir::info(op).typing >= Typing::IntToInt) {
      Inst* target = conversionTarget(op, type);
      result = at_.builder.emit(op, target, {value}, flagsFor(op));
    } else {
      const std::vector<Inst*> operands = operandsFor(op, value);
      result = at_.builder.compute(op, operands, flagsFor(op));
      result->setType(eitherSign(ir::resolve(result->type())));
    }
    return made_.emplace_back(result);
  }

  Writer& at_;
  ByteSource& source_;
  ir::Module& module_;
  bool isRisky_;
  bool isConstant_;
  unsigned constantPercent_ = 0;
  std::array<Inst*, 2> inputs_{};
  Inst* lastInput_ = nullptr;
  std::vector<Inst*> made_;
  std::optional<std::uint64_t> lastBits_;
  std::optional<std::uint64_t> lastCount_;
};

} // namespace

void chainStep(Writer& at) {
  Chain(at, ChainKind::OnInputs).write();
}

void constantChainStep(Writer& at) {
  Chain(at, ChainKind::OnConstants).write();
}

void riskyChainStep(Writer& at) {
  // Elsewhere the branch might always be taken.
  if (!at.isMain()) return;
  guarded(at, unknownCondition(at), [&] {
    for (int count = 0; count < 2; ++count) Chain(at, ChainKind::Risky).write();
    if (at.source.percent(12)) {
      Inst* array = operandOf(at, ir::arrayType(at.world.word(), 2));
      Inst* outside = indexConstant(at, at.source.pick({2U, 3U, 0x80U, ~0U}));
      observe(at, at.source.percent(50) ? at.builder.extract(array, {outside})
                                        : at.builder.insert(array, at.world.u32(1), {outside}));
    }
  });
}

} // namespace passproof::fuzz::aimed
