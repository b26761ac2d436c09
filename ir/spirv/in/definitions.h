#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/ir/spirv/in/index.h"
#include "passproof/ir/spirv/in/models.h"

namespace passproof::ir::spirv {

/// What decorations say of an access: the IR's `Volatile` and `Relaxed`, and these.
using AccessFlags = std::uint16_t;
inline constexpr AccessFlags kUnreadable = 1U << 8U;
inline constexpr AccessFlags kUnwritable = 1U << 9U;
/// Of a type, beside `Volatile`: only some of its members are.
inline constexpr AccessFlags kPartlyVolatile = 1U << 10U;
inline constexpr AccessFlags kCoherent = 1U << 11U;
inline constexpr AccessFlags kPartlyCoherent = 1U << 12U;

/// Imports types, constants and global variables, each when it is first asked for.
class Definitions {
public:
  Definitions(const Index& index, Module& module) : index_(index), module_(module) {}

  [[nodiscard]] const Index& index() const { return index_; }
  [[nodiscard]] Module& module() const { return module_; }

  Inst* type(Id id);
  /// A constant, a specialisation constant or a global variable.
  Inst* value(Id id);
  [[nodiscard]] bool isImported(Id id) const { return known_.contains(id); }
  /// False for descriptors, pointers to them and arrays of them, though they are words in the IR.
  bool holdsNumbers(Id typeId);
  /// Whether this type is an array of blocks that each end in a run-time array. The IR has no such
  /// type, so a variable of it is an address.
  [[nodiscard]] bool listsUnsizedBuffers(const Instruction& type) const;
  /// The entry point whose functions are being imported. Stages that share them have any one.
  [[nodiscard]] Stage& stage() const { return *stage_; }
  void enter(Stage& stage) { stage_ = &stage; }
  /// A private bool that says whether the invocation has been demoted to a helper.
  Inst* demotedFlag();
  /// Gives the entry points the contracts of the resources, once nothing more will be imported.
  void finish(InstSpan entries);

  [[nodiscard]] AccessFlags accessFlags(const Target& target) const;
  /// Of the field with this key; for a type, those of every field within it.
  [[nodiscard]] AccessFlags accessFlags(const Inst& keyOrType) const;

private:
  Inst* define(Id id, bool isType);
  Inst* makeType(const Instruction& source);
  Inst* makeScalarType(const Instruction& source);
  Inst* makeArrayType(const Instruction& source);
  Inst* makeStructType(const Instruction& source);
  Inst* makePointerType(const Instruction& source);
  Inst* makeValue(const Instruction& source);
  Inst* makeScalar(const Instruction& source);
  Inst* makeComposite(const Instruction& source);
  Inst* makeExpression(const Instruction& source);

  // variables.cpp
  Inst* makeVariable(const Instruction& source);
  Inst* makeBufferAddress(const Instruction& source);
  Inst* makeDescriptor(const Instruction& source);
  /// Like `Index::allowOnly`, for what may be a stage input or output, or a member of one.
  void allowStaged(const Target& target, std::vector<spv::Decoration> handled) const;
  /// The type itself, unless it is an array.
  const Instruction& innermostElement(Id typeId);
  void bindBuffer(const Instruction& source, Inst* global);

  const Index& index_;
  Module& module_;
  std::unordered_map<Id, Inst*> known_;
  std::unordered_map<const Inst*, AccessFlags> accessFlags_;
  /// By key, what each variable on that binding is.
  std::map<std::string, std::set<std::string>> contracts_;
  /// The workgroup variables, by their place in the source.
  std::map<std::size_t, Inst*> shared_;
  Stage* stage_ = nullptr;
  Inst* demoted_ = nullptr;
  unsigned depth_ = 0;
};

/// The bits of a literal of this scalar type that starts at operand `first`.
std::uint64_t literalAt(const Instruction& source, std::size_t first, Inst* type);

} // namespace passproof::ir::spirv
