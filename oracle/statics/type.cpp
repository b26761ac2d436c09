#include "passproof/oracle/statics/type.h"

#include <algorithm>

#include "passproof/ir/op_groups.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::Op;
using ir::TypeOp;

constexpr bool hasShape(Op op) {
  return ir::info(op).typing == ir::Typing::Type || op == Op::Struct;
}
static_assert(std::ranges::all_of(ir::allOps(),
                                  [](const ir::OpInfo& row) {
                                    return hasShape(row.op) == ir::has(row.op, ir::IsType);
                                  }),
              "a definition that is a type needs a shape in `Statics::shapeOf`");

std::uint64_t alignUp(std::uint64_t size, std::uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

std::uint32_t checkedBytes(std::uint64_t bytes) {
  if (bytes > INT32_MAX) throw ir::Unsupported("a type that takes over 2 GB");
  return static_cast<std::uint32_t>(bytes);
}

std::uint32_t checkedLeaves(std::uint64_t leaves) {
  if (leaves > kMaxLeaves) throw ir::Unsupported("a type with over 4 million scalars");
  return static_cast<std::uint32_t>(leaves);
}

/// The bytes that a value keeps from its successor when no stride or offset says otherwise.
std::uint32_t bufferSize(const Type& type, MatrixLayout matrix) {
  return checkedBytes(alignUp(bufferExtent(type, matrix), type.alignment));
}

bool holdsMatrices(const Type& type) {
  if (type.is(Op::ArrayType) || type.is(Op::UnsizedType)) return holdsMatrices(*type.element);
  return type.is(Op::MatrixType);
}

void shapeScalar(Type& type, unsigned width) {
  type.width = width;
  type.naturalSize = type.alignment = width == 1 ? 4 : width / 8;
  type.isPlain = true;
}

void shapeList(Type& type, const Type& element, std::uint64_t count) {
  type.element = &element;
  type.count = checkedLeaves(count);
  type.leafCount = checkedLeaves(count * element.leafCount);
  type.naturalSize = checkedBytes(count * element.naturalSize);
  type.alignment = element.alignment;
  type.isPlain = element.isPlain;
}

void collectLeaves(const Type& type, const MatrixLayout* matrix, std::uint32_t offset,
                   std::vector<Leaf>& leaves) {
  if (type.leafCount == 0) return;
  if (!type.isComposite()) {
    leaves.push_back({&type, offset});
  } else if (type.is(Op::Struct)) {
    for (const Field& field : type.fields) {
      if (matrix == nullptr) {
        collectLeaves(*field.type, nullptr, offset + field.naturalOffset, leaves);
      } else {
        collectLeaves(*field.type, &field.matrix, offset + field.offset, leaves);
      }
    }
  } else {
    const std::uint32_t stride =
        matrix == nullptr ? type.element->naturalSize : bufferStride(type, *matrix);
    for (std::uint32_t index = 0; index < type.count; ++index) {
      collectLeaves(*type.element, matrix, offset + index * stride, leaves);
    }
  }
}

} // namespace

std::uint32_t Type::fieldIndex(const ir::Inst* key) const {
  const auto found = std::find_if(fields.begin(), fields.end(),
                                  [key](const Field& field) { return field.key == key; });
  if (found == fields.end()) throw ir::Unsupported("a key that its struct lacks at run time");
  return static_cast<std::uint32_t>(found - fields.begin());
}

std::uint32_t bufferStride(const Type& type, MatrixLayout matrix) {
  if (type.stride != 0) return type.stride;
  if (matrix.stride != 0 && type.is(Op::MatrixType)) {
    return matrix.rowMajor ? type.element->element->naturalSize : matrix.stride;
  }
  if (matrix.rowMajor && type.is(Op::VectorType)) return matrix.stride;
  return bufferSize(*type.element, matrix);
}

std::uint64_t bufferExtent(const Type& type, MatrixLayout matrix) {
  if (!type.isComposite()) return type.naturalSize;
  if (type.is(Op::Struct)) {
    std::uint64_t end = 0;
    for (const Field& field : type.fields) {
      end = std::max(end, field.offset + bufferExtent(*field.type, field.matrix));
    }
    return end;
  }
  if (type.count == 0) return 0;
  const std::uint64_t last = std::uint64_t{type.count - 1} * bufferStride(type, matrix);
  return last + bufferExtent(*type.element, matrix);
}

std::vector<Leaf> naturalLeaves(const Type& type) {
  std::vector<Leaf> leaves;
  leaves.reserve(type.leafCount);
  collectLeaves(type, nullptr, 0, leaves);
  return leaves;
}

std::vector<Leaf> bufferLeaves(const Type& type, MatrixLayout matrix) {
  checkedBytes(bufferExtent(type, matrix));
  std::vector<Leaf> leaves;
  leaves.reserve(type.leafCount);
  collectLeaves(type, &matrix, 0, leaves);
  return leaves;
}

void Statics::shapeStruct(Type& type, const Static& identity) {
  const auto known = [&](const ir::Inst* inst) -> const Static& {
    const Static* value = evaluate(*inst, identity.environment);
    if (value == nullptr) throw ir::Unsupported("a field with no defined type", inst->position());
    return *value;
  };
  std::uint64_t end = 0;
  std::uint64_t naturalEnd = 0;
  type.leafCount = 0;
  type.isPlain = true;
  for (const ir::Inst* child : identity.definition->children()) {
    const Type& member = shapeOf(known(child->operand(1)));
    Field field{.key = child->operand(0), .type = &member, .firstLeaf = type.leafCount};
    field.naturalOffset = checkedBytes(alignUp(naturalEnd, member.alignment));
    field.offset = checkedBytes(child->operandCount() > 2 ? bitsOf(known(child->operand(2)))
                                                          : alignUp(end, member.alignment));
    if (child->operandCount() > 4 && holdsMatrices(member)) {
      field.matrix.stride = checkedBytes(bitsOf(known(child->operand(3))));
      field.matrix.rowMajor = field.matrix.stride != 0 && bitsOf(known(child->operand(4))) != 0;
    }
    naturalEnd = std::uint64_t{field.naturalOffset} + member.naturalSize;
    end = std::uint64_t{field.offset} + bufferSize(member, field.matrix);
    type.leafCount = checkedLeaves(std::uint64_t{type.leafCount} + member.leafCount);
    type.alignment = std::max(type.alignment, member.alignment);
    type.isPlain = type.isPlain && member.isPlain;
    type.fields.push_back(field);
  }
  type.count = static_cast<std::uint32_t>(type.fields.size());
  type.naturalSize = checkedBytes(alignUp(naturalEnd, type.alignment));
}

const Type& Statics::shapeOf(const Static& identity) {
  if (identity.shape != nullptr) return *identity.shape;
  const Descent descent(*this);
  if (!hasShape(identity.op)) throw ir::Unsupported("a value in place of a type");
  const auto operands = identity.operands;
  Type type{.op = identity.op, .identity = &identity, .leafCount = 1};
  if (identity.is(Op::Struct)) shapeStruct(type, identity);
  switch (static_cast<TypeOp>(identity.op)) {
  case TypeOp::VoidType:
    type.leafCount = 0;
    type.isPlain = true;
    break;
  case TypeOp::BoolType: shapeScalar(type, 1); break;
  case TypeOp::IntType:
  case TypeOp::FloatType:
    shapeScalar(type, static_cast<unsigned>(identity.bits & ~kSignedType));
    type.isSigned = (identity.bits & kSignedType) != 0;
    break;
  case TypeOp::VectorType:
  case TypeOp::MatrixType:
  case TypeOp::ArrayType:
    shapeList(type, shapeOf(*operands[0]), bitsOf(*operands[1]));
    // SPIR-V forbids it, so such a value of the spec constant is no valid input.
    if (type.count == 0 && !specsRead_.empty()) throw ir::Unsupported("an array of length 0");
    if (operands.size() > 2) type.stride = checkedBytes(bitsOf(*operands[2]));
    break;
  case TypeOp::UnsizedType:
    type.element = &shapeOf(*operands[0]);
    type.alignment = type.element->alignment;
    if (operands.size() > 1) type.stride = checkedBytes(bitsOf(*operands[1]));
    break;
  case TypeOp::IdType: shapeList(type, shapeOf(*wordType()), 2); break;
  case TypeOp::PayloadType: shapeList(type, shapeOf(*wordType()), bitsOf(*operands[0])); break;
  case TypeOp::PtrType:
    type.element = &shapeOf(*operands[0]);
    type.space = static_cast<ir::Space>(identity.bits);
    break;
  case TypeOp::TableType:
    // In a payload, a table is its id.
    type.naturalSize = 8;
    type.alignment = 4;
    break;
  case TypeOp::TypeKind:
  case TypeOp::GenericKind:
  case TypeOp::FuncType:
  case TypeOp::AnyType: break; // One leaf, which takes no bytes.
  }
  identity.shape = &shapes_.emplace_back(std::move(type));
  return *identity.shape;
}

} // namespace passproof::oracle
