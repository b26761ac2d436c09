#pragma once

#include <unordered_set>
#include <vector>

#include "passproof/ir/analysis/structure.h"

namespace passproof::passes {

/// The blocks inside one `if`, `switch` or `loop`.
class Region {
public:
  Region(const ir::Structure& structure, const ir::Construct& construct)
      : opener_(construct.terminator), blocks_(structure.blocksOf(construct)),
        members_(blocks_.begin(), blocks_.end()) {}

  /// The terminator that opens the construct, which is itself outside.
  [[nodiscard]] ir::Inst* opener() const { return opener_; }
  /// Each after its dominators.
  [[nodiscard]] const std::vector<ir::Inst*>& blocks() const { return blocks_; }
  /// Whether this is one of the blocks, or an instruction in one.
  [[nodiscard]] bool contains(const ir::Inst& inst) const {
    return members_.contains(inst.is(ir::Op::Block) ? &inst : inst.parent());
  }

private:
  ir::Inst* opener_;
  std::vector<ir::Inst*> blocks_;
  std::unordered_set<const ir::Inst*> members_;
};

} // namespace passproof::passes
