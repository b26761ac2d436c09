#pragma once

#include <cstdint>
#include <deque>
#include <unordered_set>

#include "passproof/ir/module.h"

namespace passproof::passes {

/// A first-in, first-out queue of instructions that is safe while the module changes: each waits in
/// it at most once, and one that is erased or merged meanwhile is skipped.
///
///     WorkList work = WorkList::withOp(module, Op::Call);
///     while (ir::Inst* call = work.pop()) ...
class WorkList {
public:
  explicit WorkList(const ir::Module& module) : module_(&module) {}

  // These start with ordered instructions only, each before its children.
  static WorkList all(const ir::Module& module);
  static WorkList withOp(const ir::Module& module, ir::Op op);
  static WorkList under(const ir::Inst& parent);
  /// Those that an entry point or exported function depends on.
  static WorkList live(const ir::Module& module);

  void push(const ir::Inst& inst);
  /// Pushes what uses `value`, directly or through hoistable values.
  void pushUsers(const ir::Inst& value);
  /// Null once the list is empty.
  ir::Inst* pop();

private:
  const ir::Module* module_;
  std::deque<std::uint32_t> queue_;
  std::unordered_set<std::uint32_t> waiting_;
};

} // namespace passproof::passes
