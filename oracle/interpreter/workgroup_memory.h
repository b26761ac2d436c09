#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "passproof/oracle/interpreter/code.h"

namespace passproof::oracle {

/// The contents of the workgroup variables, by cell number.
class WorkgroupMemory {
public:
  /// Makes room for the variables, and waits for `fillOnce`.
  void start(std::span<const CellRange> variables);

  /// Each invocation works out the first contents, and those of the first one to run count.
  void fillOnce(std::span<const CellRange> variables, const Cell* cells);

  [[nodiscard]] bool holds(CellRange range) const {
    return range.at >= first_ && std::uint64_t{range.at - first_} + range.count <= cells_.size();
  }
  [[nodiscard]] Cell* at(std::uint32_t number) { return cells_.data() + (number - first_); }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

private:
  std::uint32_t first_ = 0;
  std::vector<Cell> cells_;
  bool isFilled_ = false;
};

} // namespace passproof::oracle
