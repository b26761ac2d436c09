#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "passproof/oracle/prover/symbolic/value.h"

// Pointers as values, and reading and writing through their guarded targets.

namespace passproof::oracle::prover {

/// `outside` is when it is out of range.
Value pointerTo(Boxes& boxes, std::vector<Target> targets, Term outside);
Value pointerToPort(Graph& graph, Boxes& boxes, std::uint32_t port);
/// For a pointer with one target.
const Location& locationOf(const Boxes& boxes, const Value& pointer);

/// The place in a buffer that is `index * stride` bytes on.
Location advance(Graph& graph, Location location, Term index, std::uint32_t stride);
Location advance(Graph& graph, const Location& location, std::uint32_t bytes);

/// What `read` gives for the target whose guard holds. There must be a target.
Value gather(Boxes& boxes, const std::vector<Target>& targets,
             const std::function<Value(const Target&)>& read);
/// Where `guard` holds, puts `value` in `leaves` from `first` on.
void scatter(Graph& graph, Boxes& boxes, Value& leaves, std::uint32_t first, Term guard,
             const Value& value);

} // namespace passproof::oracle::prover
