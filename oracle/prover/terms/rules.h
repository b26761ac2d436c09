#pragma once

#include <span>
#include <string_view>

#include "passproof/oracle/prover/terms/graph.h"

// The rewrites of the term graph. The tests prove every one with Z3.

namespace passproof::oracle::prover {

/// A rewrite that holds at every width. `x`, `y` and `z` stand for any terms, and `a` and `b` for
/// constants. Operands of commutative kinds match in either order.
struct PatternRule {
  std::string_view from;
  std::string_view to;
  /// If not empty, a condition on the constants.
  std::string_view when;
};

std::span<const PatternRule> patternRules();

/// One side of a rule as it is written, with a variable of this width for each letter.
Term spellOut(Graph& graph, std::string_view pattern, unsigned width);

/// A rewrite that works with widths, ranges or diagrams. It gives `kNoTerm` if it does not apply.
struct ShapeRule {
  std::string_view name;
  /// The kinds that it is for, by `bitOf`.
  std::uint32_t kinds;
  Term (*apply)(Graph& graph, const Node& node);
};

std::span<const ShapeRule> shapeRules();

/// The result of the first rule that applies, or `kNoTerm`.
Term rewrite(Graph& graph, const Node& node);

} // namespace passproof::oracle::prover
