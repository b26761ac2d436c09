#include "passproof/ir/slang/in/folding.h"

#include <algorithm>
#include <array>
#include <utility>

#include "passproof/ir/scalar.h"

namespace passproof::ir::slang::in {
namespace {

constexpr auto kConstexprOpcodes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Add", "add"},
    {"Sub", "sub"},
    {"Mul", "mul"},
    {"Div", "div"},
    {"IRem", "irem"},
    {"Neg", "neg"},
    {"Shl", "shl"},
    {"Shr", "shr"},
    {"BitAnd", "and"},
    {"BitOr", "or"},
    {"BitXor", "xor"},
    {"BitNot", "bitnot"},
    {"And", "logicalAnd"},
    {"Or", "logicalOr"},
    {"Not", "not"},
    {"Eql", "cmpEQ"},
    {"Neq", "cmpNE"},
    {"Less", "cmpLT"},
    {"Leq", "cmpLE"},
    {"Greater", "cmpGT"},
    {"Geq", "cmpGE"},
    {"Select", "select"},
    {"IntCast", "intCast"},
    {"CastIntToEnum", "intCast"},
    {"EnumCast", "intCast"},
    {"CastEnumToInt", "intCast"},
    {"CastIntToFloat", "castIntToFloat"},
    {"CastFloatToInt", "castFloatToInt"},
    {"FloatCast", "floatCast"},
});

/// Both are extended to 64 bits.
std::optional<std::uint64_t> foldDivision(bool isRemainder, Scalar scalar, std::uint64_t left,
                                          std::uint64_t right) {
  if (right == 0 || (scalar.isSigned && right == ~std::uint64_t{0})) return std::nullopt;
  if (!scalar.isSigned) return isRemainder ? left % right : left / right;
  const auto dividend = static_cast<std::int64_t>(left);
  const auto divisor = static_cast<std::int64_t>(right);
  return static_cast<std::uint64_t>(isRemainder ? dividend % divisor : dividend / divisor);
}

std::optional<std::uint64_t> foldShift(bool isLeft, Scalar scalar, std::uint64_t value,
                                       std::uint64_t count) {
  if (count >= scalar.width) return std::nullopt;
  if (isLeft) return value << count;
  return scalar.isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> count)
                         : value >> count;
}

std::optional<std::uint64_t> foldBinary(std::string_view op, const Term* first,
                                        const Term* second) {
  const Scalar scalar = *scalarNamed((*first)[0]);
  const std::uint64_t left = extendedBits(first);
  std::uint64_t right = extendedBits(second);
  if (op == "shl" || op == "shr") return foldShift(op == "shl", scalar, left, right);
  right = scalar.isSigned ? static_cast<std::uint64_t>(signExtend(right, scalar.width))
                          : right & lowMask(scalar.width);
  if (op == "and" || op == "logicalAnd") return left & right;
  if (op == "or" || op == "logicalOr") return left | right;
  if (op == "xor") return left ^ right;
  if (op == "cmpEQ") return left == right;
  if (op == "cmpNE") return left != right;
  if (scalar.width == 1) return std::nullopt;
  if (op == "add") return left + right;
  if (op == "sub") return left - right;
  if (op == "mul") return left * right;
  if (op == "div" || op == "irem") return foldDivision(op == "irem", scalar, left, right);
  const std::uint64_t bias = scalar.isSigned ? signBit(64) : 0;
  const bool isLess = (left ^ bias) < (right ^ bias);
  if (op == "cmpLT") return isLess;
  if (op == "cmpGE") return !isLess;
  if (op == "cmpLE") return isLess || left == right;
  if (op == "cmpGT") return !isLess && left != right;
  return std::nullopt;
}

std::optional<std::uint64_t> foldUnary(std::string_view op, const Term* operand) {
  const std::uint64_t value = extendedBits(operand);
  const bool isBool = scalarNamed((*operand)[0])->width == 1;
  if (op == "intCast") return value;
  if (op == "not" || op == "bitnot") return isBool ? value ^ 1U : ~value;
  if (op == "neg" && !isBool) return 0 - value;
  return std::nullopt;
}

} // namespace

std::string_view ordinaryOpcode(std::string_view op) {
  constexpr std::string_view kPrefix = "constexpr";
  if (op == "CastEnumToInt" || op == "CastIntToEnum" || op == "EnumCast") return "intCast";
  if (!op.starts_with(kPrefix)) return op;
  for (const auto& [suffix, ordinary] : kConstexprOpcodes) {
    if (op.substr(kPrefix.size()) == suffix) return ordinary;
  }
  return op;
}

bool mayFold(std::string_view op) {
  return std::ranges::any_of(kConstexprOpcodes, [op](const auto& row) { return row.second == op; });
}

const Term* foldIntegers(Terms& terms, std::string_view op, const Term* type,
                         std::span<const Term* const> operands) {
  const std::optional<Scalar> scalar = scalarNamed(type);
  if (!scalar || scalar->isFloat) return nullptr;
  std::optional<std::uint64_t> bits;
  if (operands.size() == 1) bits = foldUnary(op, operands[0]);
  if (operands.size() == 2) bits = foldBinary(op, operands[0], operands[1]);
  if (operands.size() == 3 && op == "select") {
    bits = extendedBits(operands[operands[0]->bits != 0 ? 1 : 2]);
  }
  return bits ? terms.integer(type, *bits) : nullptr;
}

} // namespace passproof::ir::slang::in
