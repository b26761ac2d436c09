#pragma once

#include <unordered_map>

#include "passproof/passes/analysis/call_graph.h"

namespace passproof::passes {

/// A set of address spaces.
using Spaces = unsigned;
inline constexpr Spaces kAllSpaces = ~0U;

constexpr Spaces spaceBit(ir::Space space) {
  return 1U << static_cast<unsigned>(space);
}

/// What running an instruction may do, apart from giving its result.
struct Effects {
  /// A callee reaches locals only through its pointer arguments, and the other spaces by name too.
  Spaces reads = 0;
  Spaces writes = 0;
  /// It must run even if nothing reads what it writes.
  bool isVolatile = false;
};

/// The effects of every function, including those of all that it calls.
class Purity {
public:
  explicit Purity(const CallGraph& calls);

  [[nodiscard]] Effects effectsOf(const ir::Inst& inst) const;

private:
  [[nodiscard]] Effects summarize(const ir::Inst& func) const;

  std::unordered_map<const ir::Inst*, Effects> summaries_;
};

} // namespace passproof::passes
