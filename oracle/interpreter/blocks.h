#pragma once

#include <cstdint>
#include <vector>

#include "passproof/oracle/interpreter/scope.h"

namespace passproof::oracle {

/// The blocks still to translate, and the jumps that wait for their places. A block is translated
/// once an edge to it has been, which puts every definition before its uses and leaves out what
/// cannot run.
class Blocks {
public:
  explicit Blocks(Scope& scope) : scope_(scope) {}

  void reach(const ir::Inst& block);
  /// Reaches the block, whose first step will go in that field of that step.
  void link(std::uint32_t step, std::uint32_t Step::* field, const ir::Inst& block);
  /// Starts a block that has been reached. Null if none is left.
  const ir::Inst* startNext();
  /// Call it when none is left.
  void resolveLinks();

private:
  struct Edge {
    std::uint32_t step = 0;
    std::uint32_t Step::* field = nullptr;
    const ir::Inst* block = nullptr;
  };

  void dropJumpTo(const ir::Inst& next);

  Scope& scope_;
  std::vector<const ir::Inst*> reached_;
  std::vector<Edge> edges_;
};

} // namespace passproof::oracle
