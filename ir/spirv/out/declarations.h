#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "passproof/ir/inst.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::ir::spirv {

/// A SPIR-V type that stands for an IR type. A value's has no layout. In a buffer it has offsets
/// and strides, and a word for each bool, so a composite is rebuilt on its way in or out.
struct Shape {
  Id id = 0;
  Inst* type = nullptr;
  /// Of a struct, one for each field; of any other composite, its element's alone.
  std::vector<const Shape*> members;
  /// Whether the IR type gives a stride or an offset anywhere within it.
  bool hasOwnLayout = false;

  [[nodiscard]] const Shape& member(std::size_t index) const {
    return *members.at(type->is(Op::Struct) ? index : 0);
  }
};

/// A place in memory. Its access chain is written where it is used.
struct Pointer {
  Id base = 0;
  Words path;
  const Shape* pointee = nullptr;
  Space space = Space::Function;
  /// For a buffer, the position of its block's last member, which alone can be unsized.
  std::uint32_t lastMember = 0;
};

/// Writes types, constants and global variables, each when it is first asked for.
class Declarations {
public:
  explicit Declarations(Writer& writer) : writer_(writer) {}

  [[nodiscard]] Writer& writer() const { return writer_; }
  const Shape& shape(Inst* type);
  Id type(Inst* type) { return shape(type).id; }
  Id pointerType(const Shape& pointee, Space space);
  /// A constant, a specialisation constant, or an expression over those.
  Id constant(Inst* value);
  const Pointer& global(Inst* global);

private:
  Id scalarType(Inst* type);
  Id arrayLength(Inst* type);
  Shape makeShape(Inst* type);
  const Shape& bufferShape(Inst* type, Space space);
  Shape makeBufferArray(Inst* type, Space space);
  Shape makeBufferStruct(Inst* type, Space space, bool isBlock);
  void placeMember(Id structType, std::uint32_t position, const Shape& member, std::uint64_t offset,
                   const Inst* field);
  void requireStorage(unsigned width, Space space);
  Pointer makeBuffer(Inst* global);
  Pointer makeVariable(Inst* global);
  Id makeConstant(Inst* value);
  Id makeExpression(Inst* value);

  Writer& writer_;
  std::deque<Shape> shapes_;
  std::unordered_map<const Inst*, const Shape*> plain_;
  std::map<std::pair<std::uint32_t, Space>, const Shape*> laidOut_;
  std::unordered_map<const Inst*, Id> constants_;
  std::unordered_map<const Inst*, Pointer> globals_;
};

/// The position of the field with this key.
std::uint32_t fieldPosition(const Inst& structType, const Inst* key);
/// The literal indices for a path of keys and literals that starts at `type`.
Words literalPath(Inst* type, InstSpan path);

} // namespace passproof::ir::spirv
