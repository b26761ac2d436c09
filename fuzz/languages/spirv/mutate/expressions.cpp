#include "passproof/fuzz/languages/spirv/mutate/expressions.h"

#include <algorithm>
#include <array>
#include <map>

#include "passproof/fuzz/generator/program.h"
#include "passproof/ir/scalar.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using spv::Op;
using Kind = Number::Kind;

/// Rules concern operations that belong together, and a fault that is common hides the rest. So
/// each module has only one or two of these.
enum Theme : std::uint8_t { Sums, Products, Bits, Bounds, Conversions, Choices, Vectors, kThemes };

enum class Form : std::uint8_t {
  Unary,
  Binary,
  Shift,
  Divide,
  Clamp,
  Mix,
  Convert,
  Bitcast,
  Compare,
  Select,
  Extract,
  Insert,
  Shuffle,
  Construct,
  Product,
};

struct Production {
  Theme theme;
  Kind kind;
  Form form;
  Op op = Op::OpExtInst;
  GLSLstd450 glsl = GLSLstd450Bad;
};

constexpr auto kProductions = std::to_array<Production>({
    {Sums, Kind::Int, Form::Binary, Op::OpIAdd},
    {Sums, Kind::Int, Form::Binary, Op::OpISub},
    {Sums, Kind::Int, Form::Unary, Op::OpSNegate},
    {Sums, Kind::Int, Form::Binary, Op::OpIMul},
    {Sums, Kind::Float, Form::Binary, Op::OpFAdd},
    {Sums, Kind::Float, Form::Binary, Op::OpFSub},
    {Sums, Kind::Float, Form::Unary, Op::OpFNegate},
    {Sums, Kind::Float, Form::Binary, Op::OpFMul},
    {Products, Kind::Int, Form::Binary, Op::OpIMul},
    {Products, Kind::Int, Form::Unary, Op::OpSNegate},
    {Products, Kind::Int, Form::Unary, Op::OpSNegate},
    {Products, Kind::Int, Form::Divide, Op::OpSDiv},
    {Products, Kind::Int, Form::Divide, Op::OpSDiv},
    {Products, Kind::Int, Form::Divide, Op::OpUDiv},
    {Products, Kind::Int, Form::Divide, Op::OpUMod},
    {Products, Kind::Int, Form::Divide, Op::OpSMod},
    {Products, Kind::Float, Form::Binary, Op::OpFMul},
    {Products, Kind::Float, Form::Divide, Op::OpFDiv},
    {Products, Kind::Float, Form::Unary, Op::OpFNegate},
    {Bits, Kind::Int, Form::Binary, Op::OpBitwiseAnd},
    {Bits, Kind::Int, Form::Binary, Op::OpBitwiseAnd},
    {Bits, Kind::Int, Form::Binary, Op::OpBitwiseOr},
    {Bits, Kind::Int, Form::Binary, Op::OpBitwiseXor},
    {Bits, Kind::Int, Form::Binary, Op::OpIAdd},
    {Bits, Kind::Int, Form::Unary, Op::OpNot},
    {Bits, Kind::Int, Form::Unary, Op::OpBitReverse},
    {Bits, Kind::Int, Form::Shift, Op::OpShiftLeftLogical},
    {Bits, Kind::Int, Form::Shift, Op::OpShiftRightLogical},
    {Bits, Kind::Int, Form::Shift, Op::OpShiftRightArithmetic},
    {Bounds, Kind::Int, Form::Binary, Op::OpExtInst, GLSLstd450UMin},
    {Bounds, Kind::Int, Form::Binary, Op::OpExtInst, GLSLstd450SMin},
    {Bounds, Kind::Int, Form::Binary, Op::OpExtInst, GLSLstd450UMax},
    {Bounds, Kind::Int, Form::Binary, Op::OpExtInst, GLSLstd450SMax},
    {Bounds, Kind::Int, Form::Clamp, Op::OpExtInst, GLSLstd450UClamp},
    {Bounds, Kind::Int, Form::Clamp, Op::OpExtInst, GLSLstd450SClamp},
    {Bounds, Kind::Int, Form::Unary, Op::OpExtInst, GLSLstd450SAbs},
    {Bounds, Kind::Float, Form::Binary, Op::OpExtInst, GLSLstd450FMin},
    {Bounds, Kind::Float, Form::Binary, Op::OpExtInst, GLSLstd450NMax},
    {Bounds, Kind::Float, Form::Clamp, Op::OpExtInst, GLSLstd450FClamp},
    {Bounds, Kind::Float, Form::Mix, Op::OpExtInst, GLSLstd450FMix},
    {Bounds, Kind::Float, Form::Unary, Op::OpExtInst, GLSLstd450FAbs},
    {Conversions, Kind::Int, Form::Convert, Op::OpSConvert},
    {Conversions, Kind::Int, Form::Convert, Op::OpUConvert},
    {Conversions, Kind::Int, Form::Convert, Op::OpConvertFToS},
    {Conversions, Kind::Int, Form::Convert, Op::OpConvertFToU},
    {Conversions, Kind::Int, Form::Bitcast},
    {Conversions, Kind::Int, Form::Bitcast},
    {Conversions, Kind::Float, Form::Convert, Op::OpConvertSToF},
    {Conversions, Kind::Float, Form::Convert, Op::OpConvertUToF},
    {Conversions, Kind::Float, Form::Convert, Op::OpFConvert},
    {Choices, Kind::Int, Form::Select},
    {Choices, Kind::Float, Form::Select},
    {Choices, Kind::Bool, Form::Select},
    {Choices, Kind::Bool, Form::Compare},
    {Choices, Kind::Bool, Form::Compare},
    {Choices, Kind::Bool, Form::Compare},
    {Choices, Kind::Bool, Form::Unary, Op::OpLogicalNot},
    {Choices, Kind::Bool, Form::Binary, Op::OpLogicalAnd},
    {Choices, Kind::Bool, Form::Binary, Op::OpLogicalOr},
    {Choices, Kind::Bool, Form::Binary, Op::OpLogicalEqual},
    {Choices, Kind::Bool, Form::Binary, Op::OpLogicalNotEqual},
    {Vectors, Kind::Int, Form::Extract},
    {Vectors, Kind::Int, Form::Insert},
    {Vectors, Kind::Int, Form::Shuffle},
    {Vectors, Kind::Int, Form::Construct},
    {Vectors, Kind::Float, Form::Extract},
    {Vectors, Kind::Float, Form::Insert},
    {Vectors, Kind::Float, Form::Shuffle},
    {Vectors, Kind::Float, Form::Product},
    {Vectors, Kind::Float, Form::Product},
    {Vectors, Kind::Float, Form::Mix, Op::OpExtInst, GLSLstd450FMix},
});

std::uint64_t specialLane(ByteSource& source, Number number) {
  if (number.isInt()) return generator::boundaryBits(source, number.width);
  if (!number.isFloat()) return source.below(2);
  return ir::floatToBits(source.pick({0.0, 0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 3.0, -4.0, 5.5}),
                         number.width);
}

/// Lanes are often all alike, since many rules want that.
template <typename Choose> Lanes chooseLanes(ByteSource& source, Number number, Choose choose) {
  Lanes lanes(number.lanes, choose());
  if (source.percent(40)) return lanes;
  std::generate(lanes.begin() + 1, lanes.end(), choose);
  return lanes;
}

class Grafter {
public:
  explicit Grafter(Editor& editor) : editor_(editor), source_(editor.source) {
    const auto first = static_cast<Theme>(source_.below(kThemes));
    const auto second = source_.percent(60) ? static_cast<Theme>(source_.below(kThemes)) : first;
    for (const Production& production : kProductions) {
      if (production.theme == first || production.theme == second) enabled_.push_back(production);
    }
    floatPercent_ = source_.pick({0U, 0U, 30U, 90U});
    vectorPercent_ = first == Vectors ? 70 : source_.pick({0U, 20U, 70U});
    otherWidthPercent_ = first == Conversions ? 60 : source_.pick({0U, 20U, 80U});
  }

  /// A value of the type of `stored`, which it depends on.
  Id graft(Id stored, Number number) {
    stored_ = stored;
    storedNumber_ = number;
    variables_.clear();
    isConstant_ = source_.percent(25);
    const std::uint32_t depth = source_.pick({1U, 2U, 2U, 2U, 3U});
    if (number.isFloat() || number.width != 32 || number.lanes != 1) return grow(number, depth);
    const Number inner = anyNumber();
    return editor_.cast(summarise(grow(inner, depth), inner), number);
  }

private:
  Number anyNumber() {
    Number number{.kind = source_.percent(floatPercent_) ? Kind::Float : Kind::Int};
    if (number.isInt()) number.isSigned = source_.percent(50);
    if (source_.percent(otherWidthPercent_)) number.width = anyWidth(number.kind);
    if (source_.percent(vectorPercent_)) number.lanes = source_.pick({2U, 2U, 3U, 4U});
    return number;
  }

  std::uint32_t anyWidth(Kind kind) {
    return kind == Kind::Float ? source_.pick({16U, 32U, 64U, 64U})
                               : source_.pick({8U, 16U, 32U, 64U, 64U});
  }

  /// One word that depends on all of a value. A float's bits go straight to the output.
  Id summarise(Id value, Number number) {
    const Number single{.kind = number.kind};
    Id sum = 0;
    for (std::uint32_t lane = 0; lane < number.lanes; ++lane) {
      Id part = number.lanes == 1
                    ? value
                    : editor_.emit(Op::OpCompositeExtract, number.scalar(), {value, lane});
      if (number.isInt() && number.width == 64) {
        const Id count = editor_.splat({}, 29);
        const Id high = editor_.emit(Op::OpShiftRightArithmetic, number.scalar(), {part, count});
        part = editor_.emit(Op::OpIAdd, number.scalar(), {part, high});
      }
      // The usual conversion for the type, or a fault in another would hide every fault before it.
      Op convert = number.isSigned ? Op::OpSConvert : Op::OpUConvert;
      if (number.isFloat()) convert = Op::OpFConvert;
      part =
          number.width == 32 ? editor_.cast(part, single) : editor_.emit(convert, single, {part});
      // A difference keeps the order of lanes, and no two zeros that differ in sign are compared.
      const Op combine = number.isInt() ? Op::OpISub : Op::OpFSub;
      sum = sum == 0 ? part : editor_.emit(combine, single, {part, sum});
    }
    if (number.isInt()) return sum;
    return editor_.emit(Op::OpFAdd, single, {sum, editor_.splat(single, ir::floatToBits(0.3, 32))});
  }

  /// One of a few scalars that come from the stored value.
  Id scalarVariable(Number number, std::uint32_t which) {
    Id bits = stored_;
    const Number from = storedNumber_.scalar();
    if (storedNumber_.lanes > 1) {
      bits = editor_.emit(Op::OpCompositeExtract, from, {bits, which % storedNumber_.lanes});
    }
    if (number.kind == Kind::Bool) {
      const Op op = from.isInt() ? Op::OpSLessThan : Op::OpFOrdLessThan;
      return editor_.emit(op, number, {bits, specialConstant(editor_, from)});
    }
    if (from.isFloat()) {
      if (number.isInt()) return specialConstant(editor_, number);
      return from == number ? bits : editor_.emit(Op::OpFConvert, number, {bits});
    }
    if (which != 0)
      bits = editor_.emit(Op::OpShiftRightLogical, from, {bits, editor_.splat(from, which)});
    if (number.isInt()) {
      if (number.width == from.width) return editor_.cast(bits, number);
      return editor_.emit(Op::OpSConvert, number, {bits});
    }
    // Small, exact, and never zero.
    const Id low = editor_.emit(Op::OpBitwiseAnd, from, {bits, editor_.splat(from, 7)});
    const Id whole = editor_.emit(Op::OpConvertUToF, number, {low});
    return editor_.emit(Op::OpFSub, number,
                        {whole, editor_.splat(number, ir::floatToBits(3.5, number.width))});
  }

  Id variable(Number number) {
    if (isConstant_) return specialConstant(editor_, number);
    const std::uint32_t which = source_.percent(65) ? 0 : 1;
    if (which == 0 && number == storedNumber_) return stored_;
    Id& known = variables_[{number, which}];
    if (known != 0) return known;
    Words lanes;
    for (std::uint32_t lane = 0; lane < number.lanes; ++lane) {
      lanes.push_back(scalarVariable(number.scalar(), which + lane));
    }
    known = number.lanes == 1 ? lanes[0] : editor_.emit(Op::OpCompositeConstruct, number, lanes);
    return known;
  }

  /// What goes beside the main operand.
  Id beside(Number number, std::uint32_t depth) {
    if (source_.percent(55)) return specialConstant(editor_, number);
    return grow(number, source_.percent(50) ? depth : 0);
  }

  Id grow(Number number, std::uint32_t depth) {
    std::vector<Production> fitting = enabled_;
    std::erase_if(fitting, [&](const Production& other) { return other.kind != number.kind; });
    if (depth == 0 || fitting.empty()) return variable(number);
    const Production production = source_.pick(fitting);
    const bool needsUnsigned = production.op == Op::OpUDiv || production.op == Op::OpUMod ||
                               production.op == Op::OpUConvert ||
                               production.op == Op::OpConvertFToU;
    if (!needsUnsigned || !number.isSigned) return produce(production, number, depth - 1);
    return editor_.cast(produce(production, number.flipped(), depth - 1), number);
  }

  Id apply(const Production& production, Number number, Words operands) {
    return production.op == Op::OpExtInst
               ? editor_.emitGlsl(production.glsl, number, std::move(operands))
               : editor_.emit(production.op, number, std::move(operands));
  }

  Id produce(const Production& production, Number number, std::uint32_t depth) {
    switch (production.form) {
    case Form::Unary:
      if (production.op == Op::OpBitReverse && number.width != 32) return grow(number, depth);
      return apply(production, number, {grow(number, depth)});
    case Form::Binary: return apply(production, number, pair(number, depth));
    case Form::Shift: return shift(production, number, depth);
    case Form::Divide: return divide(production, number, depth);
    case Form::Clamp: return clamp(production, number, depth);
    case Form::Mix:
      return apply(production, number,
                   {grow(number, depth), beside(number, depth), beside(number, 0)});
    case Form::Convert: return convert(production, number, depth);
    case Form::Bitcast: return bitcast(number, depth);
    case Form::Compare: return compare(number, depth);
    case Form::Select:
      return editor_.emit(
          Op::OpSelect, number,
          {grow(number.bools(), depth + 1), beside(number, depth), beside(number, 0)});
    case Form::Product: return product(number, depth);
    default: return rearrange(production.form, number, depth);
    }
  }

  Words pair(Number number, std::uint32_t depth) {
    Words operands{grow(number, depth), beside(number, depth)};
    if (source_.percent(40)) std::swap(operands[0], operands[1]);
    return operands;
  }

  /// The count may be of any integer type.
  Id shift(const Production& production, Number number, std::uint32_t depth) {
    Number counts = number;
    if (source_.percent(25)) counts = {Kind::Int, 32, source_.percent(50), number.lanes};
    const std::uint32_t width = number.width;
    const Lanes lanes = chooseLanes(source_, counts, [&]() -> std::uint64_t {
      return source_.pick({0U, 1U, 3U, width / 2, width - 1, source_.below(width)});
    });
    if (source_.percent(80)) {
      return apply(production, number, {grow(number, depth), editor_.constant(counts, lanes)});
    }
    const Id count = editor_.emit(Op::OpBitwiseAnd, counts,
                                  {variable(counts), editor_.splat(counts, width - 1)});
    return apply(production, number, {beside(number, depth), count});
  }

  /// Neither zero nor, if it is signed, -1. Vulkan leaves remainders of negative numbers open.
  Id divide(const Production& production, Number number, std::uint32_t depth) {
    const bool isRemainder = production.op == Op::OpSMod;
    const std::uint64_t mask = ir::lowMask(number.width - (isRemainder ? 1 : 0));
    const bool isKnown = isConstant_ || isRemainder || source_.percent(65);
    Id dividend = isKnown ? grow(number, depth) : beside(number, depth);
    if (isRemainder) {
      dividend = editor_.emit(Op::OpBitwiseAnd, number, {dividend, editor_.splat(number, mask)});
    }
    if (isKnown) {
      const Lanes lanes = chooseLanes(source_, number, [&] {
        std::uint64_t bits = 0;
        while (bits == 0 || (production.op == Op::OpSDiv && bits == mask)) {
          bits = specialLane(source_, number) & mask;
        }
        return bits;
      });
      return apply(production, number, {dividend, editor_.constant(number, lanes)});
    }
    if (number.isFloat()) return apply(production, number, {dividend, grow(number, depth)});
    Id divisor =
        editor_.emit(Op::OpBitwiseAnd, number, {variable(number), editor_.splat(number, 15)});
    divisor = editor_.emit(Op::OpBitwiseOr, number, {divisor, editor_.splat(number, 2)});
    if (source_.percent(50)) divisor = editor_.emit(Op::OpSNegate, number, {divisor});
    return apply(production, number, {dividend, divisor});
  }

  /// The bounds are in order: two constants, or one that is made to respect the other.
  Id clamp(const Production& production, Number number, std::uint32_t depth) {
    const auto rank = [&](std::uint64_t bits) -> long double {
      if (number.isFloat()) return ir::floatFromBits(bits, number.width);
      if (production.glsl == GLSLstd450UClamp) return bits;
      return ir::signExtend(bits, number.width);
    };
    const auto choose = [&] { return specialLane(source_, number) & ir::lowMask(number.width); };
    Lanes low = chooseLanes(source_, number, choose);
    Lanes high = chooseLanes(source_, number, choose);
    for (std::size_t lane = 0; lane < low.size(); ++lane) {
      if (rank(low[lane]) > rank(high[lane])) std::swap(low[lane], high[lane]);
    }
    Words operands{beside(number, depth), editor_.constant(number, low),
                   editor_.constant(number, high)};
    if (source_.percent(35)) {
      // The three minima, the three maxima and the three clamps are numbered in the same order.
      const std::uint32_t bound = source_.between(1, 2);
      const auto keep = static_cast<GLSLstd450>(production.glsl - (bound == 1 ? 6 : 3));
      operands[bound] = editor_.emitGlsl(keep, number, {variable(number), operands[3 - bound]});
    }
    return apply(production, number, operands);
  }

  Id convert(const Production& production, Number number, std::uint32_t depth) {
    const Op op = production.op;
    const bool fromFloat =
        op == Op::OpFConvert || op == Op::OpConvertFToS || op == Op::OpConvertFToU;
    Number from{fromFloat ? Kind::Float : Kind::Int, 32, !fromFloat && source_.percent(50),
                number.lanes};
    if (source_.percent(50)) from.width = anyWidth(from.kind);
    while (from.kind == number.kind && from.width == number.width) from.width = anyWidth(from.kind);
    if (!fromFloat || !number.isInt()) return apply(production, number, {grow(from, depth)});
    // A float that does not fit is undefined behaviour, and only constants are sure to.
    const Lanes lanes = chooseLanes(source_, from, [&] {
      const double large = number.width < 32 || from.width == 16 ? 100 : 0x1.8p30;
      const double edge = op == Op::OpConvertFToS ? -large : 2 * large;
      return ir::floatToBits(source_.pick({0.0, 1.5, 7.0, large, edge}), from.width);
    });
    return apply(production, number, {editor_.constant(from, lanes)});
  }

  Id bitcast(Number number, std::uint32_t depth) {
    const std::uint32_t size = number.width * number.lanes;
    Number from{Kind::Int, anyWidth(Kind::Int), source_.percent(50)};
    from.lanes = size / from.width;
    if (size % from.width != 0 || from.lanes > 4) from = number.flipped();
    return editor_.emit(Op::OpBitcast, number, {grow(from, depth)});
  }

  Id compare(Number number, std::uint32_t depth) {
    Number compared = anyNumber().withLanes(number.lanes);
    if (storedNumber_.isFloat()) compared = storedNumber_.withLanes(number.lanes);
    const auto first =
        static_cast<std::uint32_t>(compared.isInt() ? Op::OpIEqual : Op::OpFOrdEqual);
    const auto op = static_cast<Op>(first + source_.below(compared.isInt() ? 10 : 12));
    return editor_.emit(op, number, pair(compared, depth));
  }

  Id rearrange(Form form, Number number, std::uint32_t depth) {
    const Number other = number.withLanes(source_.between(2, 4));
    if (number.lanes == 1) {
      return editor_.emit(Op::OpCompositeExtract, number,
                          {grow(other, depth + 1), source_.below(other.lanes)});
    }
    if (form == Form::Insert) {
      return editor_.emit(
          Op::OpCompositeInsert, number,
          {beside(number.scalar(), 0), grow(number, depth), source_.below(number.lanes)});
    }
    Words operands;
    if (form != Form::Shuffle) {
      while (operands.size() < number.lanes) operands.push_back(beside(number.scalar(), depth));
      return editor_.emit(Op::OpCompositeConstruct, number, operands);
    }
    operands = {grow(other, depth), beside(number, depth)};
    if (source_.percent(50)) std::swap(operands[0], operands[1]);
    for (std::uint32_t lane = 0; lane < number.lanes; ++lane) {
      operands.push_back(source_.below(other.lanes + number.lanes));
    }
    return editor_.emit(Op::OpVectorShuffle, number, operands);
  }

  Id matrix(Number column, std::uint32_t columns) {
    Module& module = editor_.module;
    const Id type =
        module.declare({.op = Op::OpTypeMatrix, .operands = {editor_.type(column), columns}});
    if (source_.percent(15)) return editor_.null(type);
    if (source_.percent(25)) {
      return editor_.emit(Op::OpTranspose, type, {matrix(column.withLanes(columns), column.lanes)});
    }
    Words members;
    while (members.size() < columns) members.push_back(specialConstant(editor_, column));
    return module.declare({.op = Op::OpConstantComposite, .type = type, .operands = members});
  }

  Id product(Number number, std::uint32_t depth) {
    const Number other = number.withLanes(source_.between(2, 4));
    if (number.lanes == 1) return editor_.emit(Op::OpDot, number, pair(other, depth));
    switch (source_.below(3)) {
    case 0:
      return editor_.emit(Op::OpMatrixTimesVector, number,
                          {matrix(number, other.lanes), beside(other, depth)});
    case 1:
      return editor_.emit(Op::OpVectorTimesMatrix, number,
                          {beside(other, depth), matrix(other, number.lanes)});
    default:
      return editor_.emit(Op::OpVectorTimesScalar, number,
                          {beside(number, depth), beside(number.scalar(), depth)});
    }
  }

  Editor& editor_;
  ByteSource& source_;
  std::vector<Production> enabled_;
  unsigned floatPercent_ = 0;
  unsigned vectorPercent_ = 0;
  unsigned otherWidthPercent_ = 0;

  // For the expression in hand.
  Id stored_ = 0;
  Number storedNumber_;
  bool isConstant_ = false;
  std::map<std::pair<Number, std::uint32_t>, Id> variables_;
};

} // namespace

Id specialConstant(Editor& editor, Number number) {
  if (editor.source.percent(4)) return editor.null(editor.type(number));
  return editor.constant(number, chooseLanes(editor.source, number,
                                             [&] { return specialLane(editor.source, number); }));
}

Words graftExpressions(const Words& words, ByteSource source, unsigned percent) {
  Module module(words);
  Editor editor(module, source);
  Grafter grafter(editor);
  for (std::size_t index = 0, end = module.all.size(); index < end; ++index) {
    editor.visit(index);
    Instruction& store = editor.current();
    if (!store.is(Op::OpStore) || store.opaque || !source.percent(percent)) continue;
    const std::optional<Number> number = editor.numberOf(editor.typeOf(store.operands.at(1)));
    const spv::StorageClass storage = editor.storageOf(store.operands[0]);
    // An integer that stays inside may be an index, or count a loop.
    const bool staysInside = storage == spv::StorageClass::Function ||
                             storage == spv::StorageClass::Private ||
                             storage == spv::StorageClass::Workgroup;
    if (!number || number->kind == Kind::Bool || (number->isInt() && staysInside)) continue;
    store.operands[1] = grafter.graft(store.operands[1], *number);
  }
  return module.words();
}

} // namespace passproof::fuzz::spirv_edits
