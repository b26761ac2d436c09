#pragma once

#include <unordered_map>

#include "passproof/ir/spirv/in/locals.h"
#include "passproof/ir/spirv/in/memory_operands.h"

namespace passproof::ir::spirv {

/// Imports one function's variables, access chains, loads and stores. It carries what a pointer's
/// decorations ask for to each access through it.
class Pointers {
public:
  explicit Pointers(Locals& locals)
      : locals_(locals), definitions_(locals.definitions()), builder_(locals.builder()) {}

  /// False for an instruction that is none of those.
  bool translate(const Instruction& source);

  /// Without the last `leftOut` indices.
  Inst* accessChain(const Instruction& source, std::size_t leftOut = 0);
  AccessFlags flagsOfPointer(const Instruction& source, Id id) { return pointer(source, id).flags; }
  Inst* loadThrough(const Instruction& source, Id id) { return load(source, pointer(source, id)); }
  void storeThrough(const Instruction& source, Id id, Inst* stored) {
    store(source, pointer(source, id), stored);
  }

private:
  /// What a pointer's decorations, and an access's memory operands, ask for.
  struct Access {
    Inst* pointer;
    AccessFlags flags;
    MemoryOperands operands;
    /// The variable or parameter itself is `NonWritable`, outside a buffer.
    bool isReadOnly = false;
    /// It is to what a stage hands on, which needs no memory operands to be shared.
    bool isOfStage = false;
  };

  Access pointer(const Instruction& source, Id id);
  /// Through the first operand, with the memory operands at `position`.
  Access accessWithOperands(const Instruction& source, std::size_t position);
  Inst* relaxAccessed(const Instruction& source, Access access, Inst* value);
  /// Adds what an access promises, and what only a proof heeds. `stored` is null for a load.
  void noteAccess(Inst* pointer, AccessFlags flags, Inst* stored);
  void qualify(Inst* made, const Access& access, AccessFlags flags);
  /// Those of the pointer, and of all that it points to.
  [[nodiscard]] AccessFlags flagsOf(const Instruction& source, Access access) const;
  Inst* load(const Instruction& source, Access access);
  void store(const Instruction& source, Access access, Inst* stored);
  Inst* variable(const Instruction& source);

  Inst* arrayLength(const Instruction& source);
  void copyMemory(const Instruction& source);
  /// Null for an instruction that gives no value, or is none of this class's.
  Inst* translateValue(const Instruction& source);

  Locals& locals_;
  Definitions& definitions_;
  Builder& builder_;
  /// The flags that a local pointer inherits from the one that it was made from.
  std::unordered_map<Id, AccessFlags> inherited_;
};

} // namespace passproof::ir::spirv
