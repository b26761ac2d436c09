// The opcodes that build composite values and take them apart.

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// `leading`, which starts with the composite, and then the literal indices as a path.
std::vector<Inst*> withPath(const Instruction& source, std::vector<Inst*> leading) {
  Inst* type = leading.front()->type();
  for (const std::uint32_t index : source.from(leading.size())) {
    leading.push_back(stepInto(source, type, index));
    type = typeAtPath(type, {leading.back()});
  }
  return leading;
}

std::vector<Inst*> allLanes(Operation& operation, InstSpan values) {
  std::vector<Inst*> lanes;
  for (Inst* value : values) {
    for (Inst* lane : operation.members(value)) lanes.push_back(lane);
  }
  return lanes;
}

Inst* shuffle(Operation& operation) {
  constexpr std::uint32_t kUndefinedLane = 0xffffffff;
  Inst* first = operation.operand(0);
  Inst* second = operation.operand(1);
  const unsigned split = laneCount(first->type());
  std::vector<Inst*> lanes;
  for (const std::uint32_t index : operation.source().from(2)) {
    if (index == kUndefinedLane) {
      lanes.push_back(undefConst(scalarOf(operation.type())));
    } else {
      lanes.push_back(index < split ? operation.member(first, index)
                                    : operation.member(second, index - split));
    }
  }
  return operation.emit(Op::Construct, operation.type(), lanes);
}

} // namespace

Inst* replicate(Builder& builder, const Instruction& source, Inst* type, Inst* member) {
  if (elementOf(type) != nullptr) return builder.emit(Op::Splat, type, {member});
  if (!type->is(Op::Struct)) refuse(source, "a result of the wrong type");
  return builder.construct(type, std::vector(fieldsOf(type).size(), member));
}

Inst* translateComposite(Operation& operation) {
  using enum spv::Op;
  const Instruction& source = operation.source();
  Inst* type = operation.type();
  switch (source.opcode()) {
  case OpUndef: return undefConst(type);
  case OpCopyLogical: return operation.direct(Op::Relayout);
  case OpVectorExtractDynamic: return operation.direct(Op::Extract);
  case OpVectorInsertDynamic: return operation.direct(Op::Insert);
  case OpVectorShuffle: return shuffle(operation);
  case OpCompositeConstruct:
    if (!type->is(Op::VectorType)) return operation.emit(Op::Construct, type, operation.operands());
    return operation.emit(Op::Construct, type, allLanes(operation, operation.operands()));
  case OpCompositeExtract:
    if (source.size() == 1) return operation.operand(0);
    return operation.emit(Op::Extract, type, withPath(source, {operation.operand(0)}));
  case OpCompositeInsert:
    if (source.size() == 2) return operation.operand(0);
    return operation.emit(Op::Insert, type,
                          withPath(source, {operation.operand(1), operation.operand(0)}));
  default: return nullptr;
  }
}

} // namespace passproof::ir::spirv
