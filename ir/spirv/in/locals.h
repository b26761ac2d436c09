#pragma once

#include <unordered_map>

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/definitions.h"

namespace passproof::ir::spirv {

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
};

} // namespace passproof::ir::spirv
