#include "passproof/oracle/prover/outline/naming.h"

#include <fmt/format.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

using ir::Inst;
using ir::Op;

std::string literalsOf(const Inst& inst, std::size_t first) {
  std::string text;
  for (const Inst* operand : inst.operands(first)) {
    const std::optional<std::uint64_t> bits = ir::literalBits(*operand);
    if (!bits && (!inst.is(Op::ArrayType) || !text.empty()))
      throw GiveUp(Reason::Unsupported, "a layout that is no literal");
    text += bits ? fmt::format(",{}", *bits) : ",?";
  }
  return text;
}

} // namespace

std::string shapeOf(Inst* type) {
  if (type->is(Op::Struct)) {
    std::string text = "{";
    for (const Inst* field : type->children())
      text += shapeOf(field->operand(1)) + literalsOf(*field, 2) + ";";
    return text + "}";
  }
  if (ir::isScalar(type))
    return fmt::format("{}{}", ir::isFloatLike(type) ? "f" : "i", ir::bitWidth(type));
  if (ir::elementOf(type) == nullptr || type->is(Op::PayloadType))
    throw GiveUp(Reason::Unsupported, "memory that holds more than numbers");
  return fmt::format("{}<{}{}>", ir::info(type->op()).text, shapeOf(type->operand(0)),
                     literalsOf(*type, 1));
}

Route Route::stepped(ir::Builder& builder, Inst* step) const {
  Route next = *this;
  next.type = ir::typeAtPath(type, {step});
  if (type->is(Op::Struct)) {
    std::size_t position = 0;
    const Inst* field = type->firstChild();
    for (; field->operand(0) != step; field = field->next()) ++position;
    next.name += field->operandCount() > 2 ? "+" + literalsOf(*field, 2)
                                           : fmt::format("{}.{}", shapeOf(type), position);
    return next;
  }
  const bool hasStride = type->operandCount() > (type->is(Op::ArrayType) ? 2 : 1) &&
                         (type->is(Op::ArrayType) || type->is(Op::UnsizedType));
  next.name +=
      fmt::format("[{}]", hasStride ? std::string(ir::info(type->op()).text) + literalsOf(*type, 1)
                                    : shapeOf(type));
  if (type->is(Op::ArrayType) && !type->operand(1)->is(Op::Const))
    next.lengths.push_back(type->operand(1));
  Inst* word = ir::u32Type(builder.module());
  if (ir::bitWidth(step->type()) > 32) next.name += "wide";
  next.indices.push_back(ir::bitWidth(step->type()) < 32 ? builder.emit(Op::SConvert, word, {step})
                                                         : step);
  return next;
}

void Route::promise(ir::Builder& builder, Inst* when) const {
  std::vector<Inst*> operands = indices;
  operands.insert(operands.end(), lengths.begin(), lengths.end());
  if (when != nullptr) operands.push_back(when);
  emitNamed(builder, Op::Effect, nullptr, "promise in range " + name, operands);
}

Inst* emitNamed(ir::Builder& builder, Op op, Inst* type, const std::string& name,
                ir::InstSpan operands) {
  std::vector<Inst*> all{builder.module().string(name)};
  all.insert(all.end(), operands.begin(), operands.end());
  return builder.emit(op, type, all);
}

Inst* rootOf(Inst* pointer, std::vector<Inst*>& steps) {
  for (; pointer->is(Op::Address); pointer = pointer->operand(0)) {
    const std::vector<Inst*> own = pointer->operands(1);
    steps.insert(steps.begin(), own.begin(), own.end());
  }
  return pointer;
}

void eraseAddresses(Inst* pointer) {
  for (Inst* user : pointer->users()) {
    if (!user->is(Op::Address)) throw GiveUp(Reason::Unsupported, "a pointer that is passed on");
    eraseAddresses(user);
  }
  pointer->module().erase(pointer);
}

} // namespace passproof::oracle::prover
