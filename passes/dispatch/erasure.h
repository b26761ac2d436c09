#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/ir/builder.h"
#include "passproof/passes/dispatch/payloads.h"
#include "passproof/passes/generics/specializer.h"

namespace passproof::passes {

/// Throws `ir::Error`: "cannot lower WHAT", quoting `where`.
[[noreturn]] void cannotLower(std::string_view what, const ir::Inst& where);

/// The tables that a run-time value of one table type can be.
struct Family {
  /// What they all conform to once erased. It gains a requirement for each thing done with them.
  ir::Inst* interface = nullptr;
  std::unordered_map<const ir::Inst*, ir::Inst*> erasedTables;
};

struct FamilyMember {
  const Family* family;
  ir::Inst* table;
  ir::Inst* erased;
};

/// The types and tables that `lower-existentials` puts in place of those known only at run time.
///
/// It works in two steps. `close` puts a payload in place of each run-time type, and is applied
/// function by function. `finish` then replaces the existential and table types themselves, which
/// the earlier step still needs in order to ask what a lookup gives.
class Erasure {
public:
  Erasure(ir::Module& module, Specializer& specializer);

  [[nodiscard]] Specializer& specializer() const { return *specializer_; }
  [[nodiscard]] Payloads& payloads() { return payloads_; }
  [[nodiscard]] ir::Inst* tableKey() const { return tableKey_; }
  [[nodiscard]] ir::Inst* payloadKey() const { return payloadKey_; }

  /// The specialised type of a value.
  ir::Inst* typeOf(const ir::Inst& value) { return specializer_->normalize(value.type()); }
  /// Whether values of this existential, table or id type stay: COM ones, and erased ones.
  bool isLeftAlone(ir::Inst* type);
  /// The run-time tables that a type or expression depends on, each once and in a fixed order.
  static std::vector<ir::Inst*> tablesBehind(ir::Inst* value);
  /// Whether a type or expression depends on a run-time table that is being erased.
  bool isOpen(ir::Inst* value);

  /// The stand-in for a type, which depends on no run-time value.
  ir::Inst* close(ir::Inst* type);
  /// The closed type of the table inside an existential of this type.
  ir::Inst* tableTypeWithin(ir::Inst* existentialType);

  Family& familyOf(ir::Inst* closedTableType);
  /// A known table as a run-time value of this type. Adds it to the family.
  ir::Inst* eraseTable(ir::Inst* table, ir::Inst* closedTableType);
  /// A constant or known table, with the tables in it erased.
  ir::Inst* eraseTablesIn(ir::Inst* constant);
  /// The latest member that `eraseTable` added and that has not been taken yet.
  std::optional<FamilyMember> takeNewMember();

  /// Changes the form of a value between a closed type and one of the types that it stands for.
  ir::Inst* convert(ir::Builder& builder, ir::Inst* value, ir::Inst* from, ir::Inst* to);

  /// Has `finish` retype a definition that was made in its lowered form.
  ir::Inst* adopt(ir::Inst* definition);
  /// Retypes these definitions and the adopted ones. Returns whether anything changed.
  bool finish(std::vector<ir::Inst*> definitions);

private:
  ir::Inst* closeStruct(ir::Inst* type);
  ir::Inst* closeInterface(ir::Inst* interface);
  std::vector<ir::Inst*> convertMembers(ir::Builder& builder, ir::Inst* value, ir::Inst* from,
                                        ir::Inst* to);
  ir::Inst* lower(ir::Inst* value);
  ir::Inst* lowerHoistable(ir::Inst* value);
  bool lowerTypesOf(ir::Inst* inst);

  ir::Module* module_;
  Specializer* specializer_;
  Payloads payloads_;
  ir::Inst* tableKey_;
  ir::Inst* payloadKey_;

  std::unordered_map<const ir::Inst*, Family> families_;
  std::unordered_set<const ir::Inst*> erasedInterfaces_;
  std::vector<FamilyMember> newMembers_;
  std::unordered_map<std::uint32_t, bool> leftAlone_;
  std::map<std::vector<std::uint32_t>, ir::Inst*> closedDefinitions_;
  std::unordered_map<const ir::Inst*, ir::Inst*> lowered_;
  std::vector<ir::Inst*> adopted_;
};

} // namespace passproof::passes
