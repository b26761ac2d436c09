#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace passproof::fuzz {

struct DiffLine {
  /// A space, `-` or `+`.
  char mark = ' ';
  std::string text;
};

/// Every line of both texts, in order. Indentation alone makes no difference.
std::vector<DiffLine> diffLines(std::string_view before, std::string_view after);

} // namespace passproof::fuzz
