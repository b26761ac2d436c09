#pragma once

#include <unordered_set>
#include <vector>

#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/builder.h"

namespace passproof::passes {

/// An edge to a merge block or a continue block, or a loop's back edge.
struct Exit {
  ir::Inst* terminator;
  ir::Inst* target;
  /// The edges of an `if` or `switch` start inside the construct that it opens.
  const ir::Construct* from;
  const ir::Construct* owner;

  /// Whether it starts in an `if`, `switch` or `loop` inside the target's owner.
  [[nodiscard]] bool isNested() const;
};

std::vector<Exit> exitsOf(const ir::Structure& structure);

/// The targets of nested exits. Each needs its construct: only a plain `br` may go to a plain
/// block.
std::unordered_set<const ir::Inst*> nestedTargets(const ir::Structure& structure);

/// Opens a construct that runs `body` once, and can be left early for `merge`. It is a `switch`
/// without cases, because `break` and `continue` of a loop around it can pass through that.
ir::Inst* runOnce(ir::Builder builder, ir::Inst* body, ir::Inst* merge);

/// A new block whose parameters have the types of those of `model`.
ir::Inst* makeBlockLike(ir::Place place, const ir::Inst& model);

/// Erases a block's terminator, and gives a builder that can add another.
ir::Builder reopen(ir::Inst* block);

} // namespace passproof::passes
