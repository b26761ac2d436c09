#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "passproof/passes/dispatch/erasure.h"

namespace passproof::passes {

/// Turns each operation that must know a run-time table or type into a requirement of an erased
/// interface. Its entry in each table does the operation for that table's types: it unpacks the
/// operands, acts, and packs the result. An operation on several tables asks each in turn.
class Outliner {
public:
  Outliner(ir::Module& module, Erasure& erasure) : module_(&module), erasure_(&erasure) {}

  /// An operand, as a value of its closed type. What it takes to compute that goes to `builder`.
  ir::Inst* valueOf(ir::Builder& builder, ir::Inst* operand);
  /// Does what a call, `make_any`, `assume_type`, `pack` or `unpack` does, in front of it.
  ir::Inst* outline(ir::Inst* inst);
  /// A `u32` that is the same for two types exactly when they are.
  ir::Inst* numberOf(ir::Builder& builder, ir::Inst* type);

  /// Adds one missing entry to an erased table. Returns false if none is missing.
  bool fillEntry();

private:
  /// One operand: built into the entries, or passed to them.
  struct Slot {
    /// The operand if it is built in, else its type.
    ir::Inst* pattern = nullptr;
    std::optional<std::uint32_t> argument;
  };
  /// A run-time table that the operation depends on.
  struct Root {
    ir::Inst* closedType = nullptr;
    /// Its type, if that depends on other roots. A table of any other type cannot occur.
    ir::Inst* pattern = nullptr;
  };
  /// In a pattern, `hole(i)` stands for root `i`, and `type_of(hole(i))` for its conforming type.
  struct Operation {
    /// `return` gives its operand, and `same_type` the number of its operand.
    ir::Op op = ir::Op::Return;
    std::string name;
    std::vector<Slot> slots;
    /// Null where the first operand decides it.
    ir::Inst* resultPattern = nullptr;
    std::vector<Root> roots;
    std::vector<ir::Inst*> argumentTypes;
    ir::Inst* resultType = nullptr;
    bool isConstant = false;
    /// The tables that the first few roots turned out to be.
    std::vector<ir::Inst*> known;
  };
  struct Requirement {
    Operation operation;
    ir::Inst* key = nullptr;
  };
  struct Grid {
    std::vector<const Requirement*> requirements;
    std::vector<FamilyMember> members;
  };

  // outliner.cpp: from an instruction to a requirement.
  ir::Inst* lookUp(ir::Builder& builder, ir::Inst* expression);
  Slot slotFor(const ir::Inst& user, ir::Inst* operand, std::vector<ir::Inst*>& arguments);
  ir::Inst* dispatch(ir::Builder& builder, Operation operation,
                     const std::vector<ir::Inst*>& arguments);
  std::vector<ir::Inst*> abstractRoots(Operation& operation);
  ir::Inst* ask(ir::Builder& builder, const Operation& operation, std::vector<ir::Inst*> values);
  const Requirement& requirementFor(const Operation& operation);
  static ir::Inst* typeOfRequirement(const Operation& operation);
  ir::Inst* hole(std::size_t index);

  // wrappers.cpp: from a requirement and a table to an entry.
  ir::Inst* entryFor(Operation operation, ir::Inst* table);
  bool fillHoles(Operation& operation);
  ir::Inst* knownResult(const Operation& operation);
  ir::Inst* perform(ir::Builder& builder, const Operation& operation,
                    const std::vector<ir::Inst*>& arguments);
  ir::Inst* knownNumber(const ir::Inst* type);

  ir::Module* module_;
  Erasure* erasure_;
  std::vector<ir::Inst*> holes_;
  std::map<std::vector<std::uint32_t>, Requirement> requirements_;
  std::size_t combinations_ = 0;
  std::unordered_map<const Family*, Grid> grids_;
  std::vector<std::pair<const Requirement*, FamilyMember>> missing_;
  std::unordered_map<const ir::Inst*, std::uint32_t> typeNumbers_;
};

} // namespace passproof::passes
