#pragma once

#include <cstdint>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::oracle {

struct Static;
struct Type;

/// How a matrix lies in a buffer. It comes from the field above it, so a pointer must carry it.
struct MatrixLayout {
  /// Zero for the natural layout.
  std::uint32_t stride = 0;
  bool rowMajor = false;

  bool operator==(const MatrixLayout&) const = default;
};

struct Field {
  const ir::Inst* key = nullptr;
  const Type* type = nullptr;
  std::uint32_t firstLeaf = 0;
  /// In bytes: in a buffer, and in a payload.
  std::uint32_t offset = 0;
  std::uint32_t naturalOffset = 0;
  MatrixLayout matrix;
};

/// The shape of a concrete type. A value is a flat list of *leaves*: scalars, and what has no parts
/// that a path can reach (existentials, tables, functions, pointers, types, unsized arrays).
/// `Statics` makes one for each type, so equal types are equal pointers.
struct Type {
  /// The type's opcode, such as `VectorType` or `Struct`.
  ir::Op op = ir::Op::VoidType;
  const Static* identity = nullptr;
  /// The bits of a scalar: 1 for a bool, 0 for any other type.
  unsigned width = 0;
  bool isSigned = false;
  ir::Space space = ir::Space::Function;
  /// Of a vector, matrix, array, unsized array, id or payload; also what a pointer points to.
  const Type* element = nullptr;
  /// The number of elements or fields; 0 for an unsized array.
  std::uint32_t count = 0;
  std::vector<Field> fields;
  std::uint32_t leafCount = 0;
  /// An array's own stride in bytes, or 0.
  std::uint32_t stride = 0;
  std::uint32_t naturalSize = 0;
  std::uint32_t alignment = 1;
  /// Whether all leaves are scalars, so that it can cross the program's boundary.
  bool isPlain = false;

  [[nodiscard]] bool is(ir::Op other) const { return op == other; }
  [[nodiscard]] bool isScalar() const { return width != 0; }
  /// Whether a value is the leaves of `count` members in order.
  [[nodiscard]] bool isComposite() const {
    return is(ir::Op::Struct) ||
           (element != nullptr && !is(ir::Op::PtrType) && !is(ir::Op::UnsizedType));
  }
  /// A vector's lane; any other type itself.
  [[nodiscard]] const Type& lane() const { return is(ir::Op::VectorType) ? *element : *this; }
  [[nodiscard]] const Type& member(std::uint32_t index) const {
    return is(ir::Op::Struct) ? *fields[index].type : *element;
  }
  [[nodiscard]] std::uint32_t firstLeafOf(std::uint32_t index) const {
    return is(ir::Op::Struct) ? fields[index].firstLeaf : index * element->leafCount;
  }
  /// The position of the field with this key.
  [[nodiscard]] std::uint32_t fieldIndex(const ir::Inst* key) const;
};

/// No type has more leaves; a larger one is `ir::Unsupported`.
inline constexpr std::uint32_t kMaxLeaves = 1U << 22U;

/// The bytes from one element to the next in a buffer. `matrix` is that of the nearest field above.
std::uint32_t bufferStride(const Type& type, MatrixLayout matrix = {});

/// The bytes up to the end of the last scalar in a buffer. An unsized array counts as empty.
std::uint64_t bufferExtent(const Type& type, MatrixLayout matrix = {});

struct Leaf {
  const Type* type = nullptr;
  /// In bytes from the start of the whole value.
  std::uint32_t offset = 0;
};

/// In order, with their offsets in a payload.
std::vector<Leaf> naturalLeaves(const Type& type);
/// In order, with their offsets in a buffer.
std::vector<Leaf> bufferLeaves(const Type& type, MatrixLayout matrix = {});

} // namespace passproof::oracle
