#include "passproof/passes/fold.h"

#include <algorithm>
#include <vector>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include "passproof/passes/fold_lane.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Spelling out a larger composite costs more than the instruction that it replaces.
constexpr std::uint64_t kMaxFoldedMembers = 64;

bool isVector(Inst* type) {
  return ir::laneCount(type) > 1;
}

/// A scalar stands for every lane.
std::optional<std::uint64_t> laneBits(Inst* constant, unsigned lane) {
  return ir::literalBits(isVector(constant->type()) ? *constantMember(constant, lane) : *constant);
}

Inst* fromLanes(Inst* type, const std::vector<std::uint64_t>& lanes) {
  if (!isVector(type)) return ir::literal(type, lanes.front());
  std::vector<Inst*> members;
  members.reserve(lanes.size());
  for (const std::uint64_t bits : lanes) members.push_back(ir::literal(ir::scalarOf(type), bits));
  return ir::compositeConst(type, members);
}

Inst* foldLanewise(Op op, Inst* type, ir::InstSpan operands) {
  std::vector<std::uint64_t> lanes;
  for (unsigned lane = 0; lane < ir::laneCount(type); ++lane) {
    LaneOperands inputs{.width = ir::bitWidth(operands.front()->type()),
                        .resultWidth = ir::bitWidth(type)};
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const auto bits = laneBits(operands[index], lane);
      if (!bits) return nullptr;
      inputs.bits.at(index) = *bits;
    }
    const auto result = foldLane(op, inputs);
    if (!result) return nullptr;
    lanes.push_back(*result);
  }
  return fromLanes(type, lanes);
}

Inst* foldBitcast(Inst* type, Inst* value) {
  std::vector<std::uint8_t> bytes;
  for (unsigned lane = 0; lane < ir::laneCount(value->type()); ++lane) {
    const auto bits = laneBits(value, lane);
    if (!bits) return nullptr;
    for (unsigned shift = 0; shift < ir::bitWidth(value->type()); shift += 8) {
      bytes.push_back(static_cast<std::uint8_t>(*bits >> shift));
    }
  }
  const std::size_t laneBytes = ir::bitWidth(type) / 8;
  std::vector<std::uint64_t> lanes(ir::laneCount(type));
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    lanes.at(index / laneBytes) |= std::uint64_t{bytes[index]} << (8 * (index % laneBytes));
  }
  return fromLanes(type, lanes);
}

Inst* foldSelect(Inst* type, ir::InstSpan operands) {
  if (const auto all = uniformBits(operands[0])) return operands[*all != 0 ? 1 : 2];
  std::vector<Inst*> members;
  for (unsigned lane = 0; lane < ir::laneCount(operands[0]->type()); ++lane) {
    const auto condition = laneBits(operands[0], lane);
    if (!condition) return nullptr;
    members.push_back(constantMember(operands[*condition != 0 ? 1 : 2], lane));
  }
  return ir::compositeConst(type, members);
}

Inst* foldSplat(Inst* type, Inst* member) {
  const auto count = ir::memberCount(type);
  if (!count || *count > kMaxFoldedMembers) return nullptr;
  return ir::compositeConst(type, std::vector<Inst*>(*count, member));
}

Inst* foldExtract(Inst* composite, ir::InstSpan path) {
  for (const Inst* step : path) {
    const auto index = memberIndex(composite->type(), *step);
    if (!index) return nullptr;
    composite = constantMember(composite, *index);
  }
  return composite;
}

Inst* foldInsert(Inst* composite, Inst* value, ir::InstSpan path) {
  if (path.empty()) return value;
  const auto count = ir::memberCount(composite->type());
  const auto target = memberIndex(composite->type(), *path.front());
  if (!target || *count > kMaxFoldedMembers) return nullptr;
  std::vector<Inst*> members;
  members.reserve(*count);
  for (std::uint64_t index = 0; index < *count; ++index) {
    members.push_back(constantMember(composite, index));
  }
  members[*target] = foldInsert(members[*target], value, path.subspan(1));
  return members[*target] != nullptr ? ir::compositeConst(composite->type(), members) : nullptr;
}

Inst* foldLength(Inst* type, const Inst& array) {
  Inst* pointee = ir::pointeeOf(array.type());
  const auto count = ir::memberCount(pointee != nullptr ? pointee : array.type());
  return count ? ir::literal(type, *count) : nullptr;
}

/// Whether no generic argument, table or specialisation constant can make this another type.
bool isClosed(const Inst* type) {
  if (type->is(Op::Struct) || type->is(Op::Interface)) return type->parent()->is(Op::Module);
  if (type->is(Op::Const)) return true;
  return type->has(ir::IsType) && std::ranges::all_of(type->operands(), isClosed);
}

Inst* foldSameType(Inst* left, Inst* right) {
  if (ir::sameType(left, right)) return ir::boolConst(left->module(), true);
  if (!isClosed(ir::resolve(left)) || !isClosed(ir::resolve(right))) return nullptr;
  return ir::boolConst(left->module(), false);
}

bool isKnownOperand(const Inst* operand) {
  return operand->has(ir::IsConstant) || operand->is(Op::Key);
}

} // namespace

Inst* fold(Op op, Inst* type, ir::InstSpan operands) {
  if (!ir::has(op, ir::Pure)) return nullptr;
  if (op == Op::Length) return foldLength(type, *operands[0]);
  if (op == Op::SameType) return foldSameType(operands[0], operands[1]);
  if (!std::ranges::all_of(operands, isKnownOperand)) return nullptr;
  if (ir::isLanewise(op)) return foldLanewise(op, type, operands);
  switch (op) {
  case Op::Bitcast: return foldBitcast(type, operands[0]);
  case Op::Select: return foldSelect(type, operands);
  case Op::Construct: return ir::compositeConst(type, operands);
  case Op::Splat: return foldSplat(type, operands[0]);
  case Op::Extract: return foldExtract(operands[0], operands.subspan(1));
  case Op::Insert: return foldInsert(operands[0], operands[1], operands.subspan(2));
  case Op::HasValue: return operands[0]->is(Op::Zero) ? ir::literal(type, 0) : nullptr;
  default: return nullptr;
  }
}

Inst* fold(const Inst& inst) {
  return inst.has(ir::Pure) ? fold(inst.op(), inst.type(), inst.operands()) : nullptr;
}

std::optional<std::uint64_t> memberIndex(Inst* type, const Inst& step) {
  if (step.is(Op::Key)) {
    const std::vector<ir::Member> fields = ir::fieldsOf(type);
    const auto found = std::ranges::find(fields, &step, &ir::Member::key);
    if (found == fields.end()) return std::nullopt;
    return found - fields.begin();
  }
  const auto bits = ir::literalBits(step);
  const auto count = ir::memberCount(type);
  if (!bits || !count) return std::nullopt;
  const bool isNegative = ir::signExtend(*bits, ir::bitWidth(step.type())) < 0;
  return isNegative || *bits >= *count ? std::nullopt : bits;
}

Inst* constantMember(Inst* constant, std::uint64_t index) {
  if (constant->is(Op::Composite)) return constant->operand(index);
  Inst* type = constant->type();
  Inst* member = ir::isStruct(type) ? ir::fieldsOf(type).at(index).type : ir::elementOf(type);
  return constant->is(Op::Zero) ? ir::zeroConst(member) : ir::undefConst(member);
}

std::optional<std::uint64_t> uniformBits(Inst* value) {
  if (!value->has(ir::IsConstant)) return std::nullopt;
  const auto first = laneBits(value, 0);
  for (unsigned lane = 1; lane < ir::laneCount(value->type()); ++lane) {
    if (laneBits(value, lane) != first) return std::nullopt;
  }
  return first;
}

} // namespace passproof::passes
