#pragma once

#include <utility>
#include <vector>

#include "passproof/ir/module.h"

// Type-level reasoning about generics and witness tables. Nothing here clones a definition.

namespace passproof::ir {

Inst* specialize(Inst* generic, InstSpan arguments);
Inst* lookup(Inst* table, Inst* key);
/// The run-time type, and the witness table, inside an existential value.
Inst* typeOf(Inst* existential);
Inst* tableOf(Inst* existential);

/// A definition as seen from outside the generics around it.
struct Instance {
  /// What the specialisations yield: a struct, interface, table, function, generic or other value.
  Inst* definition = nullptr;
  /// What that is called outside.
  Inst* self = nullptr;
  /// The generics and the interface that were entered, outermost first.
  std::vector<Inst*> entered;
  /// What their parameters, and the definitions that they yield, are called outside.
  std::vector<std::pair<Inst*, Inst*>> bindings;

  /// `inner` in outside terms; null if it depends on a member that the generic keeps to itself.
  [[nodiscard]] Inst* substitute(Inst* inner) const;
};

/// Looks through nested `specialize`. Any other value is its own definition. The definition is
/// null when a specialisation is malformed.
Instance instanceOf(Inst* value);

/// The interface of a value of a table or id type, with its two parameters bound to that value's
/// conforming type and to the value. The definition is null for any other value.
Instance interfaceThrough(Inst* table);

/// The normal form of a type or other hoistable value: lookups in known tables are replaced by the
/// entry, and specialisations that yield an outside value by that value. Throws `Error` when that
/// does not end.
Inst* resolve(Inst* value);

/// Type equality. Types that differ as pointers may be equal once resolved.
bool sameType(Inst* left, Inst* right);

/// The type of a `Typing::Expression` instruction; null if it is malformed.
Inst* expressionType(const Inst& expression);

} // namespace passproof::ir
