#pragma once

#include "passproof/oracle/prover/symbolic/floats.h"
#include "passproof/oracle/prover/symbolic/operands.h"

namespace passproof::oracle::prover {

/// The instructions that work on the bits of scalars and vectors.
class Arithmetic {
public:
  Arithmetic(Graph& graph, Floats& floats, Side side, Path& path)
      : graph_(graph), floats_(floats), side_(side), path_(path) {}

  /// For the opcodes of `ir::isLanewise`.
  Value lanewise(const Site& site);
  Value bitcast(const Site& site);
  /// Compares two handles.
  Value sameType(const Site& site);

private:
  Value relaxedConversion(const Site& site);
  Value computeLanes(const Site& site);
  Scalar computeLane(const Operation& operation);

  Graph& graph_;
  Floats& floats_;
  Side side_;
  Path& path_;
};

} // namespace passproof::oracle::prover
