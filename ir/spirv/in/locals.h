#pragma once

#include <unordered_map>

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/definitions.h"

namespace passproof::ir::spirv {

/// How a matrix lies in memory. It comes from the member above it.
struct MatrixPlacing {
  std::uint32_t stride = 0;
  bool isRowMajor = false;
};

/// What an address inherits from the members that led to it.
struct Placing {
  MatrixPlacing matrix;
  AccessFlags flags = 0;
  /// Whether each index was within its array. Null if that is certain.
  Inst* isInRange = nullptr;
};

/// A pointer, seen through its access chains.
struct Chained {
  const Instruction* root = nullptr;
  /// The first index that is applied to the root, or 0.
  Id firstIndex = 0;
};

/// The value of each id within one function, and the place where the next instruction goes.
class Locals {
public:
  explicit Locals(Definitions& definitions)
      : definitions_(definitions), index_(definitions.index()), builder_(Place()) {}

  [[nodiscard]] Definitions& definitions() const { return definitions_; }
  [[nodiscard]] const Index& index() const { return index_; }
  [[nodiscard]] Module& module() const { return definitions_.module(); }
  [[nodiscard]] Builder& builder() { return builder_; }

  Inst* value(Id id);
  /// What defines a value, seen through any `OpCopyObject`; and what defines its type.
  const Instruction& originalOf(Id id);
  const Instruction& typeOf(Id id) { return index_.definition(originalOf(id).type()); }
  Chained chainOf(Id pointer);
  bool isNonUniform(Id id);
  /// For a pointer that the IR holds as a number.
  Placing placingOf(Id address);
  void place(Id address, Placing placing) { placings_[address] = placing; }
  /// The scope or the memory semantics at this operand.
  std::uint64_t settingAt(const Instruction& source, std::size_t index);

  /// Makes `result` the value of an instruction whose decorations have been heeded.
  void bind(const Instruction& source, Inst* result);
  /// Makes `result` the value of an instruction that does no arithmetic of its own.
  void bindMove(const Instruction& source, Inst* result);
  /// Makes `param` the value of an `OpFunctionParameter` or `OpPhi`.
  void bindParam(const Instruction& source, Inst* param);

private:
  struct Local {
    Inst* value;
    const Instruction* original;
  };

  Definitions& definitions_;
  const Index& index_;
  Builder builder_;
  std::unordered_map<Id, Local> values_;
  std::unordered_map<Id, Placing> placings_;
};

} // namespace passproof::ir::spirv
