#pragma once

#include <functional>
#include <unordered_map>

#include "passproof/ir/spirv/in/definitions.h"
#include "passproof/ir/spirv/in/operation.h"

namespace passproof::ir::spirv {

/// How a matrix lies in memory. It comes from the member above it.
struct MatrixPlacing {
  std::uint32_t stride = 0;
  bool isRowMajor = false;
};

/// Imports one function's instructions, other than those that make up its control flow.
class BodyImporter {
public:
  /// `callee` gives the function for an id.
  BodyImporter(Definitions& definitions, const FloatRules& rules, std::function<Inst*(Id)> callee);
  BodyImporter(const BodyImporter&) = delete;
  BodyImporter& operator=(const BodyImporter&) = delete;
  ~BodyImporter() = default;

  [[nodiscard]] Definitions& definitions() const { return definitions_; }
  [[nodiscard]] const Index& index() const { return index_; }
  [[nodiscard]] Module& module() const { return definitions_.module(); }
  [[nodiscard]] Builder& builder() { return builder_; }

  Inst* value(Id id);
  /// What defines a value, seen through any `OpCopyObject`; and what defines its type.
  const Instruction& originalOf(Id id);
  const Instruction& typeOf(Id id) { return index_.definition(originalOf(id).type()); }
  Inst* loadThrough(const Instruction& source, Id id) { return load(source, pointer(source, id)); }
  /// Of what an address leads to.
  MatrixPlacing& matrixPlacing(Id address) { return matrices_[address]; }
  /// Reads the memory operands that start at `position`, if there are any, and steps past them.
  Flags memoryOperands(const Instruction& source, std::size_t& position);
  /// Makes `result` the value of an instruction that does no arithmetic of its own.
  void bindMove(const Instruction& source, Inst* result);
  /// Makes `param` the value of an `OpFunctionParameter` or `OpPhi`.
  void bindParam(const Instruction& source, Inst* param);
  /// Adds the instruction at the builder's place.
  void translate(const Instruction& source);

private:
  /// What a pointer's decorations, and an access's memory operands, ask for.
  struct Access {
    Inst* pointer;
    AccessFlags flags;
  };

  struct Local {
    Inst* value;
    const Instruction* original;
  };

  void bind(const Instruction& source, Inst* result);
  Access pointer(const Instruction& source, Id id);
  Inst* relaxAccessed(const Instruction& source, Access access, Inst* value);
  /// Keeps from a proof what no run shows of an access. `stored` is null for a load.
  void noteAccess(Inst* pointer, AccessFlags flags, Inst* stored);
  /// Those of the pointer, and of all that it points to.
  [[nodiscard]] AccessFlags flagsOf(const Instruction& source, Access access) const;
  Inst* load(const Instruction& source, Access access);
  void store(const Instruction& source, Access access, Inst* stored);
  Inst* variable(const Instruction& source);
  Inst* accessChain(const Instruction& source);
  Inst* arrayLength(const Instruction& source);
  void copyMemory(const Instruction& source);
  Inst* call(const Instruction& source);

  Definitions& definitions_;
  const Index& index_;
  const FloatRules& rules_;
  std::function<Inst*(Id)> callee_;
  Builder builder_;
  std::unordered_map<Id, Local> values_;
  /// The flags that a local pointer inherits from the one that it was made from.
  std::unordered_map<Id, AccessFlags> inherited_;
  std::unordered_map<Id, MatrixPlacing> matrices_;
};

} // namespace passproof::ir::spirv
