#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "passproof/ir/slang/in/terms.h"

namespace passproof::ir::slang::in {

/// The tables that existentials may hold. Importing a program finds more of them, which can make
/// more of it reachable, so the import is repeated until a round finds none.
class Conformances {
public:
  /// Those found before this round.
  const std::vector<const Term*>& tablesOf(const Term* interface) { return known_[interface]; }

  /// What an existential that holds this table has for a tag. An empty one has 0.
  std::uint32_t tagOf(const Term* interface, const Term* table) {
    const std::vector<const Term*>& tables = known_[interface];
    const auto found = std::ranges::find(tables, table);
    if (found != tables.end()) return static_cast<std::uint32_t>(found - tables.begin() + 1);
    found_.emplace_back(interface, table);
    return 0;
  }

  /// Whether the round that just ended found any.
  bool startRound() {
    for (const auto& [interface, table] : found_) {
      std::vector<const Term*>& tables = known_[interface];
      if (std::ranges::find(tables, table) == tables.end()) tables.push_back(table);
    }
    return !std::exchange(found_, {}).empty();
  }

private:
  std::unordered_map<const Term*, std::vector<const Term*>> known_;
  std::vector<std::pair<const Term*, const Term*>> found_;
};

} // namespace passproof::ir::slang::in
