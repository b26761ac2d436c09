// Types as buffers have them. What the IR leaves to the natural layout is spelled out.

#include "passproof/ir/constants.h"
#include "passproof/ir/layout.h"
#include "passproof/ir/spirv/out/declarations.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

[[noreturn]] void cannotLayOut(const Inst& type, const std::string& why) {
  throw Unsupported("SPIR-V cannot put " + printOperand(type) + " in a buffer: " + why);
}

Layout layoutOf(Inst* type) {
  const std::optional<Layout> layout = naturalLayout(type);
  if (!layout || layout->size > INT32_MAX)
    cannotLayOut(*type, "its size is not known, or too large");
  return *layout;
}

} // namespace

void Declarations::requireStorage(unsigned width, Space space) {
  using enum spv::Capability;
  if (width == 8) {
    writer_.require("SPV_KHR_8bit_storage");
    writer_.require(space == Space::Storage   ? StorageBuffer8BitAccess
                    : space == Space::Uniform ? UniformAndStorageBuffer8BitAccess
                                              : StoragePushConstant8);
  } else if (width == 16) {
    writer_.require(space == Space::Storage   ? StorageBuffer16BitAccess
                    : space == Space::Uniform ? UniformAndStorageBuffer16BitAccess
                                              : StoragePushConstant16);
  }
}

const Shape& Declarations::bufferShape(Inst* type, Space space) {
  const std::pair key(type->id(), space);
  if (const auto known = laidOut_.find(key); known != laidOut_.end()) return *known->second;
  Shape made{.type = type};
  if (type->is(Op::Struct)) {
    made = makeBufferStruct(type, space, false);
  } else if (type->is(Op::ArrayType) || type->is(Op::UnsizedType) || type->is(Op::PayloadType)) {
    made = makeBufferArray(type, space);
  } else {
    if (Inst* element = elementOf(type)) made.members.push_back(&bufferShape(element, space));
    made.id = this->type(isBoolLike(type) ? withLanesOf(u32Type(type->module()), type) : type);
    requireStorage(bitWidth(type), space);
  }
  return *(laidOut_[key] = &shapes_.emplace_back(std::move(made)));
}

Shape Declarations::makeBufferArray(Inst* type, Space space) {
  const Shape& element = bufferShape(elementOf(type), space);
  const bool isUnsized = type->is(Op::UnsizedType);
  const std::size_t strideAt = isUnsized ? 1 : 2;
  Shape made{.type = type, .members = {&element}, .hasOwnLayout = type->operandCount() > strideAt};
  if (!made.hasOwnLayout && element.hasOwnLayout)
    cannotLayOut(*type, "its element has a layout, so it needs a stride");
  const std::uint64_t stride =
      made.hasOwnLayout ? knownBits(*type->operand(strideAt)) : layoutOf(element.type).size;
  if (stride == 0) cannotLayOut(*type, "its elements are empty");

  made.id = isUnsized ? writer_.declare(spv::Op::OpTypeRuntimeArray, 0, {element.id})
                      : writer_.declare(spv::Op::OpTypeArray, 0, {element.id, arrayLength(type)});
  writer_.decorate(made.id, spv::Decoration::ArrayStride, {word(stride)});
  return made;
}

Shape Declarations::makeBufferStruct(Inst* type, Space space, bool isBlock) {
  Shape made{.type = type};
  Words ids;
  for (const Inst* field : type->children()) {
    if (field->operand(1)->is(Op::UnsizedType) && !isBlock)
      cannotLayOut(*type, "only a buffer's outermost struct can be unsized");
    ids.push_back(made.members.emplace_back(&bufferShape(field->operand(1), space))->id);
  }
  made.id = writer_.declare(spv::Op::OpTypeStruct, 0, ids);
  writer_.name(made.id, type->name());

  std::uint32_t position = 0;
  for (const Inst* field : type->children()) {
    const Shape& member = made.member(position);
    const bool hasOffset = field->operandCount() > 2;
    if (!hasOffset && made.hasOwnLayout)
      cannotLayOut(*type, "a field has a layout, so those after it need offsets");
    std::uint64_t offset = 0;
    if (hasOffset) {
      offset = knownBits(*field->operand(2));
    } else if (position > 0) {
      offset = layoutOf(type).offsets.at(position);
    }
    placeMember(made.id, position++, member, offset, field);
    made.hasOwnLayout = made.hasOwnLayout || hasOffset || member.hasOwnLayout;
  }
  return made;
}

void Declarations::placeMember(Id structType, std::uint32_t position, const Shape& member,
                               std::uint64_t offset, const Inst* field) {
  using spv::Decoration;
  writer_.decorateMember(structType, position, Decoration::Offset, {word(offset)});
  Inst* inner = member.type;
  while (inner->is(Op::ArrayType) || inner->is(Op::UnsizedType)) inner = elementOf(inner);
  if (!inner->is(Op::MatrixType)) return;

  const bool isGiven = field != nullptr && field->operandCount() > 3;
  if (isGiven && inner != member.type && !member.hasOwnLayout) {
    cannotLayOut(*member.type, "its matrices have a stride, so it needs one");
  }
  const std::uint64_t stride =
      isGiven ? knownBits(*field->operand(3)) : layoutOf(elementOf(inner)).size;
  const bool rowMajor = isGiven && knownBits(*field->operand(4)) != 0;
  writer_.decorateMember(structType, position,
                         rowMajor ? Decoration::RowMajor : Decoration::ColMajor);
  writer_.decorateMember(structType, position, Decoration::MatrixStride, {word(stride)});
}

} // namespace passproof::ir::spirv
