#pragma once

#include "passproof/oracle/prover/symbolic/value.h"

// Values that a type or another static value makes or picks.

namespace passproof::oracle::prover {

/// All zeros, or all undefined.
Value filled(Graph& graph, const Type& type, bool undefined);

/// Takes null for none.
Scalar handleOf(Graph& graph, const Static* value);

/// Gives up if no variant has this tag.
const Value& variantOf(Graph& graph, const Variants& variants, const Static* tag);

} // namespace passproof::oracle::prover
