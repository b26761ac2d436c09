#include "passproof/fuzz/report/diff.h"

#include <algorithm>
#include <cstdint>

#include "passproof/fuzz/text.h"

namespace passproof::fuzz {

std::vector<DiffLine> diffLines(std::string_view before, std::string_view after) {
  constexpr std::size_t kMostCells = 1U << 24U;
  const std::vector<std::string> left = split(trim(before), '\n');
  const std::vector<std::string> right = split(trim(after), '\n');
  const auto match = [&](std::size_t row, std::size_t column) {
    return trim(left[row]) == trim(right[column]);
  };
  // The length of the longest common subsequence of the rests. Huge texts go without it.
  const std::size_t width = right.size() + 1;
  const std::size_t cells = (left.size() + 1) * width;
  std::vector<std::uint16_t> common(cells <= kMostCells ? cells : 0);
  const auto rest = [&](std::size_t row, std::size_t column) -> std::uint16_t {
    return common.empty() ? 0 : common[(row * width) + column];
  };
  for (std::size_t row = common.empty() ? 0 : left.size(); row-- != 0;) {
    for (std::size_t column = right.size(); column-- != 0;) {
      common[(row * width) + column] = match(row, column)
                                           ? rest(row + 1, column + 1) + 1
                                           : std::max(rest(row + 1, column), rest(row, column + 1));
    }
  }

  std::vector<DiffLine> lines;
  for (std::size_t row = 0, column = 0; row < left.size() || column < right.size();) {
    const bool hasBoth = row < left.size() && column < right.size();
    if (hasBoth && match(row, column)) {
      lines.push_back({' ', left[row++]});
      ++column;
    } else if (hasBoth ? rest(row + 1, column) >= rest(row, column + 1) : row < left.size()) {
      lines.push_back({'-', left[row++]});
    } else {
      lines.push_back({'+', right[column++]});
    }
  }
  return lines;
}

} // namespace passproof::fuzz
