#include "passproof/oracle/interpreter/workgroup_memory.h"

#include <algorithm>
#include <utility>

namespace passproof::oracle {

void WorkgroupMemory::start(std::span<const CellRange> variables) {
  isFilled_ = false;
  if (variables.empty()) return;
  first_ = variables.front().at;
  cells_.resize(variables.back().at + variables.back().count - first_);
}

void WorkgroupMemory::fillOnce(std::span<const CellRange> variables, const Cell* cells) {
  if (std::exchange(isFilled_, true)) return;
  for (const CellRange variable : variables) {
    std::copy_n(cells + variable.at, variable.count, at(variable.at));
  }
}

} // namespace passproof::oracle
