#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace passproof::fuzz {

struct DiffLine {
  /// A space, `-` or `+`; or `@` for a hunk's heading, and `\` for a remark.
  char mark = ' ';
  std::string text;
};

/// Every line of both texts, in order. Indentation alone makes no difference. Time and memory are
/// bounded: of huge texts it may show more changes than it need, and it reads only a million lines.
std::vector<DiffLine> diffLines(std::string_view before, std::string_view after);

/// The same as the hunks of a unified diff. It ends with a remark if it is too long to show.
std::vector<DiffLine> diffHunks(std::string_view before, std::string_view after);

} // namespace passproof::fuzz
