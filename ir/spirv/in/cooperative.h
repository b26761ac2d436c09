#pragma once

#include <unordered_map>

#include "passproof/ir/spirv/in/pointers.h"

// Only the device knows which elements of a cooperative matrix an invocation holds. So its share is
// two words that stand for it, and each operation is an unknown function of those. A proof then
// holds for any layout, but a run that meets one decides nothing.

namespace passproof::ir::spirv {

Inst* cooperativeType(Module& module);
/// The matrix whose elements are all `scalar`. It stands at the top level too.
Inst* cooperativeSplat(Builder& builder, const Instruction& source, Inst* scalar);

/// Imports what one function does with cooperative matrices.
class CooperativeMatrices {
public:
  CooperativeMatrices(Locals& locals, Pointers& pointers) : locals_(locals), pointers_(pointers) {}

  /// False for an instruction that does nothing with one, or only moves it.
  bool translate(const Instruction& source);

private:
  /// What a pointer to one element stands for.
  struct Element {
    Inst* matrix;
    Id type;
    Inst* index;
  };

  [[nodiscard]] bool isMatrix(Id type) const;
  /// The matrix type that all but the last of these steps lead to, or 0.
  Id matrixBefore(Id type, std::span<const std::uint32_t> steps, bool areIds);
  Inst* step(Op op, Inst* result, std::string note, std::span<const Id> types,
             std::vector<Inst*> operands);
  void promiseDefined(const std::string& note, std::span<const Id> types,
                      std::vector<Inst*> operands);
  Inst* elementOf(const Instruction& source, Inst* matrix, Id type, Inst* index);
  Inst* withElement(Inst* matrix, Id type, Inst* index, Inst* value);
  bool translateElement(const Instruction& source);
  bool translatePart(const Instruction& source);
  void access(const Instruction& source);
  void compute(const Instruction& source);

  Locals& locals_;
  Pointers& pointers_;
  std::unordered_map<Id, Element> elements_;
};

} // namespace passproof::ir::spirv
