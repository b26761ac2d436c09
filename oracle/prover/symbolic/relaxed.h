#pragma once

#include "passproof/oracle/prover/symbolic/value.h"

// Relaxed precision. Reducing a value that is already reduced changes nothing, so an optimiser may
// drop or add a relaxed copy between two relaxed operations.

namespace passproof::oracle::prover {

enum class Number : std::uint8_t { Integer, Float };

/// A copy of `value` that may keep only 16 bits' worth.
Term relaxedCopy(Graph& graph, Number number, Term value);

/// An operand of a relaxed operation, without the relaxed copy that it came through.
Term beforeRelaxedCopy(Graph& graph, Number number, Term operand);

/// `value` after an instruction that only moves it, which makes a relaxed copy if it is `relaxed`.
Value movedBy(Graph& graph, Term path, const ir::Inst& inst, const Type& type, Value value);

} // namespace passproof::oracle::prover
