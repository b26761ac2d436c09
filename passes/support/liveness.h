#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/passes/pass.h"

namespace passproof::passes {

/// Whether the outside world can see this top-level definition: an entry point, an exported
/// function, a buffer or a specialisation constant.
bool isExternal(const ir::Inst& definition);

/// What the external definitions depend on. All of a live function is live. A table with a
/// `seq_id` is live as soon as the id type of its interface is, or `unpack` might make it.
class Liveness {
public:
  /// Which entries of a live table, and requirements of a live interface, are live.
  enum class Entries : std::uint8_t { All, LookedUp };

  Liveness(const ir::Module& module, Entries entries);

  [[nodiscard]] bool contains(const ir::Inst& inst) const {
    return inst.id() < isLive_.size() && isLive_[inst.id()];
  }
  /// Hoistable values and decorations included.
  [[nodiscard]] const std::vector<ir::Inst*>& insts() const { return live_; }

private:
  using Waiting = std::unordered_map<const ir::Inst*, std::vector<ir::Inst*>>;

  void mark(ir::Inst* inst);
  void visit(ir::Inst* inst);
  void visitChild(ir::Inst* child);
  void useKey(const ir::Inst* key);
  void useAllKeys(const ir::Inst* definition);
  void release(Waiting& waiting, const ir::Inst* awaited);

  Entries entries_;
  bool unpacks_ = false;
  std::vector<bool> isLive_;
  std::vector<ir::Inst*> live_;
  std::unordered_set<const ir::Inst*> usedKeys_;
  Waiting entriesByKey_;
  Waiting tablesByInterface_;
};

/// Erases the definitions, members of generics, entries and requirements that are not live.
Changed eraseDeadDefinitions(ir::Module& module, Liveness::Entries entries);

} // namespace passproof::passes
