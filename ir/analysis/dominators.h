#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::ir {

/// The blocks that can run, each after its dominators. A construct's blocks all come before its
/// merge block, and a loop's body before its continue block.
std::vector<Inst*> reachableBlocks(const Inst& func);

/// Dominance among a function's reachable blocks. Stale once an edge changes.
class Dominators {
public:
  explicit Dominators(const Inst& func);

  /// As `reachableBlocks`.
  [[nodiscard]] const std::vector<Inst*>& order() const { return order_; }
  [[nodiscard]] bool isReachable(const Inst* block) const { return index_.contains(block); }
  /// Null for the first block.
  [[nodiscard]] Inst* immediate(const Inst* block) const;
  [[nodiscard]] const std::vector<Inst*>& children(const Inst* block) const;
  /// A block dominates itself. False if either is unreachable.
  [[nodiscard]] bool dominates(const Inst* dominator, const Inst* block) const;

private:
  struct Node {
    std::uint32_t immediate = 0;
    std::uint32_t enter = 0; ///< Preorder number in the tree.
    std::uint32_t size = 1;  ///< Of its subtree.
    std::vector<Inst*> children;
  };
  void findImmediateDominators();
  void numberTree();

  std::vector<Inst*> order_;
  std::unordered_map<const Inst*, std::uint32_t> index_;
  std::vector<Node> nodes_;
};

} // namespace passproof::ir
