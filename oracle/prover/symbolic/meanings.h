#pragma once

#include <functional>
#include <vector>

#include "passproof/oracle/prover/symbolic/path.h"

namespace passproof::oracle::prover {

/// What a value is when `guard` holds. Null if using it is undefined behaviour.
struct Meaning {
  Term guard;
  const Static* value;
};

/// Tells apart the tables, types and functions that a run-time value may be.
class Meanings {
public:
  Meanings(Graph& graph, Statics& statics, Path& path)
      : graph_(graph), statics_(statics), path_(path) {}

  std::vector<Meaning> of(Scalar leaf, const Type& type);
  /// The tables that the first word of an id may stand for.
  std::vector<Meaning> tablesOf(Term id, const Static& interface);
  /// The first word of a table's id: 0 for none.
  Scalar idOf(Scalar table);

  /// Runs `action` on each meaning's part of the path, and joins the paths that come back.
  void split(const std::vector<Meaning>& meanings,
             const std::function<void(const Static&)>& action);

private:
  Graph& graph_;
  Statics& statics_;
  Path& path_;
};

} // namespace passproof::oracle::prover
