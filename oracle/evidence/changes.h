#pragma once

#include <unordered_map>
#include <vector>

#include "passproof/oracle/evidence/listing.h"

namespace passproof::oracle {

/// Where two programs differ. What only moved is in both lists. In doubt, a line has changed.
struct Changes {
  /// The lines of `before` that have no counterpart, and those of `after`.
  std::vector<Line> removed;
  std::vector<Line> added;
  /// All the lines of `before`, and of `after`.
  std::vector<Line> allBefore;
  std::vector<Line> all;
  /// By a line of `after`, the one of `before` that has its text and its place.
  std::unordered_map<const ir::Inst*, const ir::Inst*> partners;
};

Changes changesBetween(const ir::Inst& before, const ir::Inst& after);

} // namespace passproof::oracle
