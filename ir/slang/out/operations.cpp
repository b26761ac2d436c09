#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/speller.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::out {
namespace {

/// In the IR the opcode decides signedness. In Slang the type does, so operands may need a cast.
enum class Sign : std::uint8_t { Either, Unsigned, Signed };

struct OperationSpelling {
  Op op;
  /// An operator, or the name of a function.
  std::string_view text;
  Sign sign = Sign::Either;
};

// clang-format off
constexpr auto kOperationSpellings = std::to_array<OperationSpelling>({
    {Op::Add, "+"}, {Op::Sub, "-"}, {Op::Mul, "*"}, {Op::Neg, "-"},
    {Op::UDiv, "/", Sign::Unsigned}, {Op::SDiv, "/", Sign::Signed},
    {Op::URem, "%", Sign::Unsigned}, {Op::SRem, "%", Sign::Signed},
    {Op::SAbs, "abs", Sign::Signed}, {Op::SSign, "sign", Sign::Signed},
    {Op::UMin, "min", Sign::Unsigned}, {Op::SMin, "min", Sign::Signed},
    {Op::UMax, "max", Sign::Unsigned}, {Op::SMax, "max", Sign::Signed},
    {Op::UClamp, "clamp", Sign::Unsigned}, {Op::SClamp, "clamp", Sign::Signed},
    {Op::Not, "~"}, {Op::And, "&"}, {Op::Or, "|"}, {Op::Xor, "^"},
    {Op::Shl, "<<"}, {Op::LShr, ">>", Sign::Unsigned}, {Op::AShr, ">>", Sign::Signed},
    {Op::PopCount, "countbits", Sign::Unsigned}, {Op::BitReverse, "reversebits", Sign::Unsigned},
    {Op::FindLsb, "firstbitlow", Sign::Unsigned}, {Op::FindUMsb, "firstbithigh", Sign::Unsigned},
    {Op::FindSMsb, "firstbithigh", Sign::Signed}, {Op::BitInsert, "bitfieldInsert"},
    {Op::BitUExtract, "bitfieldExtract", Sign::Unsigned},
    {Op::BitSExtract, "bitfieldExtract", Sign::Signed},
    {Op::Eq, "=="}, {Op::Ne, "!="},
    {Op::ULt, "<", Sign::Unsigned}, {Op::ULe, "<=", Sign::Unsigned},
    {Op::UGt, ">", Sign::Unsigned}, {Op::UGe, ">=", Sign::Unsigned},
    {Op::SLt, "<", Sign::Signed}, {Op::SLe, "<=", Sign::Signed},
    {Op::SGt, ">", Sign::Signed}, {Op::SGe, ">=", Sign::Signed},
    {Op::FAdd, "+"}, {Op::FSub, "-"}, {Op::FMul, "*"}, {Op::FDiv, "/"}, {Op::FNeg, "-"},
    {Op::FAbs, "abs"}, {Op::FMin, "min"}, {Op::FMax, "max"}, {Op::Fma, "fma"},
    {Op::Floor, "floor"}, {Op::Ceil, "ceil"}, {Op::Trunc, "trunc"},
    {Op::FEq, "=="}, {Op::FNe, "!="}, {Op::FLt, "<"}, {Op::FLe, "<="}, {Op::FGt, ">"},
    {Op::FGe, ">="}, {Op::IsNan, "isnan"}, {Op::IsInf, "isinf"},
});
// clang-format on

[[noreturn]] void refuseOpcode(const Inst& inst) {
  refuse(fmt::format("`{}`", info(inst.op()).text), &inst);
}

const OperationSpelling& spellingOf(const Inst& inst) {
  const auto* found = std::ranges::find(kOperationSpellings, inst.op(), &OperationSpelling::op);
  if (found == kOperationSpellings.end()) refuseOpcode(inst);
  return *found;
}

Expression spelled(std::string_view text, const std::vector<Expression>& operands) {
  if (text.front() >= 'a' && text.front() <= 'z') return applied(text, operands);
  return operands.size() == 1 ? prefix(text, operands[0]) : binary(operands[0], text, operands[1]);
}

Inst* withSign(Inst* type, Sign sign) {
  if (sign == Sign::Either) return resolve(type);
  return withLanesOf(intType(type->module(), bitWidth(type), sign == Sign::Signed), type);
}

Expression logicOperation(const Inst& inst, const std::vector<Expression>& operands) {
  const bool isVector = laneCount(inst.type()) > 1;
  switch (inst.op()) {
  case Op::Not: return prefix("!", operands[0]);
  case Op::And: return spelled(isVector ? "and" : "&&", operands);
  case Op::Or: return spelled(isVector ? "or" : "||", operands);
  case Op::Eq: return spelled("==", operands);
  case Op::Ne:
  case Op::Xor: return spelled("!=", operands);
  default: refuseOpcode(inst);
  }
}

Expression mathOperation(const Inst& inst, std::vector<Expression> operands) {
  std::string name = inst.operand(0)->name();
  if (name == "fmod") refuse("a remainder with the divisor's sign", &inst);
  if (name == "frem") name = "fmod";
  operands.erase(operands.begin());
  return applied(name == "inversesqrt" ? "rsqrt" : name, operands);
}

Sign signOfConversion(const Inst& inst) {
  switch (inst.op()) {
  case Op::SConvert:
  case Op::SToF:
  case Op::FToS: return Sign::Signed;
  case Op::UConvert:
  case Op::UToF:
  case Op::FToU: return Sign::Unsigned;
  case Op::FConvert: return Sign::Either;
  default: refuseOpcode(inst);
  }
}

/// These take or give 32 bits whatever they are handed.
bool needsWords(Op op) {
  return op == Op::SSign || (op >= Op::PopCount && op <= Op::FindSMsb);
}

} // namespace

Expression Speller::cast(const Expression& value, Inst* from, Inst* to) {
  return sameType(from, to) ? value : applied(type(to), {value});
}

Expression Speller::integerOperation(const Inst& inst, std::vector<Expression> operands) {
  const OperationSpelling& spelling = spellingOf(inst);
  const Typing typing = info(inst.op()).typing;
  const bool compares = isBoolLike(inst.type());
  Inst* working = withSign(compares ? inst.operand(0)->type() : inst.type(), spelling.sign);
  if (needsWords(inst.op()) && bitWidth(working) != 32) {
    refuse(fmt::format("`{}` on {} bits", info(inst.op()).text, bitWidth(working)), &inst);
  }
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Inst* operand = inst.operand(index);
    const bool isCount = typing == Typing::BitField && index + 2 >= operands.size();
    Inst* wanted = isCount ? u32Type(inst.module()) : working;
    const bool isLiteral = operand->is(Op::Const) && bitWidth(operand->type()) <= bitWidth(wanted);
    operands[index] = isLiteral ? scalar(wanted, operand->bits())
                                : cast(operands[index], operand->type(), wanted);
  }
  Expression result = spelled(spelling.text, operands);
  if (compares) return result;
  return inst.is(Op::FindSMsb) ? applied(type(inst.type()), {result})
                               : cast(result, working, inst.type());
}

Expression Speller::conversion(const Inst& inst, const Expression& operand) {
  Inst* from = inst.operand(0)->type();
  Inst* to = inst.type();
  const Typing typing = info(inst.op()).typing;
  const Sign sign = signOfConversion(inst);
  // An integer cast extends by the sign of its source, and a float is cut to that of its target.
  Inst* middle = from;
  if (typing == Typing::FloatToInt) middle = withSign(to, sign);
  if (typing == Typing::IntToFloat ||
      (typing == Typing::IntToInt && bitWidth(to) > bitWidth(from))) {
    middle = withSign(from, sign);
  }
  return cast(cast(operand, from, middle), middle, to);
}

Expression Speller::operation(const Inst& inst, std::vector<Expression> operands) {
  if (inst.is(Op::Construct)) return construction(inst.type(), operands);
  if (inst.is(Op::Math)) return mathOperation(inst, operands);
  if (!isLanewise(inst.op()) && !inst.is(Op::Select) && !inst.is(Op::Bitcast)) refuseOpcode(inst);
  Inst* first = inst.operand(0)->type();
  if (inst.is(Op::Select)) {
    return isScalar(first) ? choice(operands[0], operands[1], operands[2])
                           : applied("select", operands);
  }
  if (inst.is(Op::Bitcast)) {
    const bool keepsLanes =
        isIntLike(first) && isIntLike(inst.type()) && bitWidth(first) == bitWidth(inst.type());
    return keepsLanes ? cast(operands[0], first, inst.type())
                      : applied("bit_cast<" + type(inst.type()) + ">", operands);
  }
  if (info(inst.op()).typing >= Typing::IntToInt) return conversion(inst, operands[0]);
  if (isBoolLike(first)) return logicOperation(inst, operands);
  if (isIntLike(first)) return integerOperation(inst, std::move(operands));
  return spelled(spellingOf(inst).text, operands);
}

Expression Speller::member(const Expression& subject, Inst* type, Inst* step,
                           const Expression& index) {
  if (isEnum(type)) return applied(this->type(fieldsOf(type).front().type), {subject});
  if (step->is(Op::Key)) return postfix(subject, "." + name(*step));
  const std::optional<std::uint64_t> lane = literalBits(*step);
  if (resolve(type)->is(Op::VectorType) && lane && *lane < laneCount(type)) {
    return {.text = subject.at(Precedence::Atom) + "." + "xyzw"[*lane]};
  }
  return postfix(subject, "[" + index.inContext() + "]");
}

} // namespace passproof::ir::slang::out
