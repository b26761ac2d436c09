#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "passproof/ir/error.h"
#include "passproof/ir/inst.h"

namespace passproof::ir {

/// The blocks between an `if`, `switch` or `loop` and its merge block. The block that holds the
/// terminator, and the merge block, belong to the parent.
struct Construct {
  /// A loop's continue block, and what follows it up to the back edge, is a `Continue` construct
  /// inside the `Loop` one, with the same terminator.
  enum class Kind : std::uint8_t { Function, If, Switch, Loop, Continue };

  Kind kind = Kind::Function;
  Inst* terminator = nullptr;
  const Construct* parent = nullptr;

  /// Whether this is `outer`, or lies inside it.
  [[nodiscard]] bool isInside(const Construct& outer) const;
};

/// No verified function gives this, so a pass that meets it has broken its own module.
class NotStructured : public Error {
public:
  using Error::Error;
};

/// How a function's constructs nest. Stale once an edge changes.
class Structure {
public:
  /// Throws `NotStructured`.
  explicit Structure(const Inst& func);

  /// The innermost construct; null for a block that no edge leads to and no construct names.
  [[nodiscard]] const Construct* constructOf(const Inst* block) const;
  /// The `If`, `Switch` or `Loop` construct whose merge block, continue block or loop header this
  /// is; null for any other block.
  [[nodiscard]] const Construct* ownerOf(const Inst* block) const;
  /// The blocks inside a construct, nested ones included, in the order of `reachableBlocks` but
  /// with unreachable merge and continue blocks too.
  [[nodiscard]] std::vector<Inst*> blocksOf(const Construct& construct) const;
  /// All such blocks of the function.
  [[nodiscard]] const std::vector<Inst*>& order() const { return order_; }

private:
  struct BlockInfo {
    const Construct* construct = nullptr;
    const Construct* owner = nullptr;
    std::size_t index = 0;
    bool hasBackEdge = false;
  };
  const Construct* open(Construct::Kind kind, Inst* terminator, const Construct* parent);
  void claim(const Inst& terminator, const Inst* block, const Construct* in,
             const Construct* owner);
  void visit(const Inst& block);
  void followEdge(const Inst& terminator, const Construct* from, const Inst* target);

  std::vector<Inst*> order_;
  std::vector<std::unique_ptr<Construct>> constructs_;
  std::unordered_map<const Inst*, BlockInfo> blocks_;
};

/// Reverse postorder that counts a construct's merge and continue blocks as its last successors.
std::vector<Inst*> structuredOrder(const Inst& func);

} // namespace passproof::ir
