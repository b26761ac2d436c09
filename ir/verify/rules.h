#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/module.h"

// The verifier's stages, in the order in which they run. Each may rely on those before it.

namespace passproof::ir::rules {

/// A broken rule. The stage that catches it adds the instruction that it was looking at.
[[noreturn]] void broken(const std::string& problem);

inline void require(bool condition, const char* problem) {
  if (!condition) broken(problem);
}

/// Breaks with "WHAT has type ACTUAL, not EXPECTED" unless they are the same.
void requireType(std::string_view what, Inst* actual, Inst* expected);
/// Checks the operands of a `construct` or a composite constant against its type.
void requireMembers(const Inst& composite);
/// "`u32`", also for a missing type.
std::string quote(const Inst* value);

/// Parents, operand counts, use lists and scopes.
void checkShape(const Inst& inst);
/// Each hoistable value of this scope belongs there and has no twin.
void checkHoisted(const Inst& scope);

/// Checks types, constants and expressions, each once.
class Hoistables {
public:
  explicit Hoistables(const Module& module) : checked_(module.idBound()) {}
  /// Those that `user` has as its type and operands.
  void checkUsedBy(const Inst& user, unsigned depth = 0);

private:
  std::vector<bool> checked_;
};

/// Whether values of this type can be stored, selected, returned and put in composites.
bool isDataType(Inst* type);

/// No struct contains itself, and no value outside a function is computed from itself.
void checkAcyclic(Inst& inst);
void checkDefinition(Inst& inst);
void checkDecoration(const Inst& decoration);
/// No two roots share a name, and no two tables of an interface an id.
void checkUniqueness(const Module& module);
void checkOperation(const Inst& inst);
/// Structure and dominance.
void checkControlFlow(const Inst& func);

/// Throws the verifier's error about `inst`.
[[noreturn]] void report(const Inst& inst, std::string_view problem);

} // namespace passproof::ir::rules
