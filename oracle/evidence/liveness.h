#pragma once

#include <map>
#include <set>
#include <unordered_set>
#include <utility>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::oracle {

/// The values that can reach an output of an entry point, or a branch that matters. It follows each
/// member of a composite by itself, through variables and calls, but not the order of stores.
class Liveness {
public:
  /// With `heedsTraps`, what only decides whether a value or an operation is undefined counts too.
  Liveness(const ir::Inst& entry, bool heedsTraps);

  /// True also where the work ran out.
  [[nodiscard]] bool isLive(const ir::Inst& value) const {
    return gaveUp_ || live_.contains(&value);
  }
  /// Whether no live value comes from an input, so that all runs with defined behaviour are alike.
  [[nodiscard]] bool isClosed() const { return !gaveUp_ && isClosed_; }

private:
  /// The positions of members; `kAnyMember` for a computed index.
  using Path = std::vector<std::uint64_t>;
  /// A variable, and a part of it.
  using Part = std::pair<const ir::Inst*, Path>;

  void takeFunction(const ir::Inst& func, std::vector<const ir::Inst*>& acts);
  void takeBranch(const ir::Inst& branch);
  /// Needs the conditions that decide whether this runs.
  void needGuards(const ir::Inst& inst);
  std::vector<Part> targetsOf(const ir::Inst& pointer, unsigned depth = 0);
  void need(const ir::Inst* value, Path path = {});
  void needOperands(const ir::Inst& inst, std::size_t first = 0);
  void follow(const ir::Inst& value, const Path& path);
  void followMember(const ir::Inst& value, const Path& path);
  void followLoad(const ir::Inst& load, const Path& path);

  std::unordered_set<const ir::Inst*> functions_;
  /// What each parameter is given, and what each function returns, with the instruction that does
  /// so.
  std::multimap<const ir::Inst*, std::pair<const ir::Inst*, const ir::Inst*>> sources_;
  /// By block, the conditions of the branches around it that matter only if something in it does.
  std::multimap<const ir::Inst*, const ir::Inst*> guards_;
  /// By variable, each store to it, and where.
  std::multimap<const ir::Inst*, Part> stores_;
  std::set<Part> needed_;
  std::vector<Part> pending_;
  std::unordered_set<const ir::Inst*> live_;
  bool heedsTraps_;
  bool isClosed_ = true;
  bool gaveUp_ = false;
};

} // namespace passproof::oracle
