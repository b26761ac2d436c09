#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <spirv/unified1/GLSL.std.450.h>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/languages/spirv/editing.h"

namespace passproof::fuzz::spirv_edits {

/// A bool, integer or float type, or a vector of those.
struct Number {
  enum class Kind : std::uint8_t { Bool, Int, Float };
  Kind kind = Kind::Int;
  std::uint32_t width = 32;
  bool isSigned = false;
  std::uint32_t lanes = 1;

  [[nodiscard]] bool isInt() const { return kind == Kind::Int; }
  [[nodiscard]] bool isFloat() const { return kind == Kind::Float; }
  [[nodiscard]] Number withLanes(std::uint32_t count) const {
    return {kind, width, isSigned, count};
  }
  [[nodiscard]] Number scalar() const { return withLanes(1); }
  [[nodiscard]] Number flipped() const { return {kind, width, !isSigned, lanes}; }
  [[nodiscard]] Number bools() const { return {Kind::Bool, 1, false, lanes}; }

  auto operator<=>(const Number&) const = default;
};

/// The bits of each lane.
using Lanes = std::vector<std::uint64_t>;

/// Stands at one instruction of a valid module, and writes others before it. What it adds cannot
/// be visited until the module has been read again.
class Editor {
public:
  Editor(Module& edited, ByteSource& choices) : module(edited), source(choices) {}

  Module& module;
  ByteSource& source;

  /// Indices must come in order, and leave out no label.
  void visit(std::size_t index);
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] Instruction& current() const { return module.all[index_]; }
  /// The label of the block that is being written.
  [[nodiscard]] Id block() const { return block_; }
  /// From now on it writes before this instruction instead.
  void writeBefore(std::size_t index) { place_ = index; }

  // What is there.
  [[nodiscard]] Id typeOf(Id value) const { return module.definition(value).type; }
  [[nodiscard]] std::optional<Number> numberOf(Id type) const;
  /// Unset unless it is a plain constant number.
  [[nodiscard]] std::optional<Lanes> lanesOf(Id value) const;
  /// 0 unless the type is a composite of a known length.
  [[nodiscard]] std::uint32_t memberCount(Id type) const;
  [[nodiscard]] Id memberType(Id type, std::uint32_t member) const;
  [[nodiscard]] Id pointeeOf(Id pointer) const;
  [[nodiscard]] spv::StorageClass storageOf(Id pointer) const;
  /// It is made of numbers alone.
  [[nodiscard]] bool isData(Id type) const;
  [[nodiscard]] bool isDecorated(Id id) const;
  /// Unset unless the current instruction is one of GLSL.std.450.
  [[nodiscard]] std::optional<GLSLstd450> glslOfCurrent() const;
  /// The operands of the current instruction that could be any data of their type.
  [[nodiscard]] std::vector<std::size_t> dataSlots() const;
  /// The latest few values of this type that the current instruction could use.
  [[nodiscard]] Words valuesAtHand(Id type) const;
  /// A loop's header must keep its phis and its merge instruction together.
  [[nodiscard]] bool maySplitBlock() const;

  // Declarations, which bring the capabilities that they need.
  void require(spv::Capability capability);
  Id type(Number number);
  Id pointerType(spv::StorageClass storage, Id pointee);
  Id constant(Number number, const Lanes& lanes);
  Id splat(Number number, std::uint64_t bits) {
    return constant(number, Lanes(number.lanes, bits));
  }
  Id null(Id type) { return module.declare({.op = spv::Op::OpConstantNull, .type = type}); }
  Id undefined(Id type) { return module.declare({.op = spv::Op::OpUndef, .type = type}); }

  // Code.
  Id emit(spv::Op op, Id type, Words operands);
  Id emit(spv::Op op, Number number, Words operands);
  Id emitGlsl(GLSLstd450 instruction, Number number, Words operands);
  /// An instruction with no result.
  void add(spv::Op op, Words operands);
  /// Starts a block, which takes the place of the current one as a predecessor.
  void beginBlock(Id label);
  /// The same bits in another type; a constant stays one.
  Id cast(Id value, Number number);
  /// Puts another operation in the place of the current one, with the same result.
  void become(spv::Op op, Words operands);

private:
  [[nodiscard]] Id findGlslImport() const;

  std::size_t index_ = 0;
  std::size_t place_ = 0;
  Id block_ = 0;
};

/// One way to edit a module, tried at some of its instructions.
struct Edit {
  void (*apply)(Editor& editor);
  /// The odds that a program gets it at all, and then that it is tried at an instruction.
  unsigned programPercent;
  unsigned sitePercent;
};

Words applyEverywhere(const Words& words, const Edit& edit, ByteSource source);

} // namespace passproof::fuzz::spirv_edits
