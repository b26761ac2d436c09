#pragma once

#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "passproof/ir/slang/import.h"
#include "passproof/ir/slang/in/conformances.h"
#include "passproof/ir/slang/in/terms.h"

namespace passproof::ir::slang::in {

/// Slang's numbers for some requirements of its core interfaces.
enum class CoreKey : std::uint8_t {
  Differential = 1,
  DifferentialPointer = 3,
  Zero = 5,
  ForwardDerivative = 20
};

/// Evaluates generics, witness lookups and constants, each only when it is asked for. What has to
/// wait for the run comes back as its own `Definition`.
class Evaluator {
public:
  Evaluator(Terms& terms, Budget& budget, Conformances& conformances, Caveats& caveats)
      : terms_(terms), budget_(budget), conformances_(conformances), caveats_(caveats) {}

  /// `scope` is the innermost `Scope` around the use; null at the top level.
  const Term* evaluate(const Node& node, const Term* scope);
  const Term* typeOf(const Node& node, const Term* scope) { return evaluate(node.type(), scope); }

  /// Whether a statement with this opcode does nothing at run time.
  static bool isStatic(std::string_view op);

  const Term* lookUp(const Term* table, const Term* key);
  const Term* resultTypeOf(const Node& func, const Term* scope);
  /// What an `Annotation` of this kind gives for the value that is printed as `use`, or null.
  const Term* annotationOn(Syntax& syntax, std::string_view use, std::int64_t kind,
                           const Term* scope);
  const Term* lookUp(const Term* table, CoreKey key);
  /// The type that a table is for.
  const Term* conformingType(const Term* table);
  /// The scope of each run of an `Expand`'s body.
  std::vector<const Term*> iterationsOf(const Node& expand, const Term* scope);

private:
  using Key = std::pair<const Node*, const Term*>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return (std::hash<const Node*>()(key.first) * 31) + std::hash<const Term*>()(key.second);
    }
  };

  const Term* compute(const Node& node, const Term* scope);
  const Term* computeStatic(const Node& node, const Term* scope);
  std::vector<const Term*> operandsOf(const Node& node, const Term* scope, std::size_t first = 0);
  const Term* number(const Node& node, const Term* scope);
  const Term* builtin(const Node& node, const Term* scope);
  const Term* parameter(const Node& node, const Term* scope);
  const Term* fold(const Node& node, const Term* scope);
  const Term* testOptionalWitness(const Node& node, const Term* scope);
  const Term* specialize(const Term* generic, std::vector<const Term*> args);
  const Term* tableIn(const Node& existential, const Term* scope);
  const Term* sameType(const Term* one, const Term* other);
  const Term* testType(const Node& node, const Term* scope);
  const Term* packElement(const Node& node, const Term* scope);
  const Term* expand(const Node& node, const Term* scope);
  std::size_t iterationCount(const Node& expand, const Term* scope);

  Terms& terms_;
  Budget& budget_;
  Conformances& conformances_;
  Caveats& caveats_;
  std::unordered_map<Key, const Term*, KeyHash> known_;
};

/// The scope in which a statement was defined, seen from one inside it.
const Term* scopeOf(const Node& statement, const Term* scope);

} // namespace passproof::ir::slang::in
