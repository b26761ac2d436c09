#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace passproof::fuzz::slang {

/// The part of FileCheck that tests of a buffer use.
struct CheckLine {
  /// Text, with regular expressions in double braces.
  std::string pattern;
  bool isNext = false;
  bool isUnordered = false;
  /// It must be the whole line, as one of an `.expected.txt` must.
  bool isWhole = false;
  /// No line may have it, between those that the checks around it find.
  bool isAbsent = false;
};

/// Empty if there is none with this prefix, or one is of a kind that is not handled.
std::vector<CheckLine> checkLinesIn(std::string_view source, std::string_view prefix);

/// The first check that the lines fail. Floats need only be close, as devices round differently.
const CheckLine* firstFailing(const std::vector<CheckLine>& checks,
                              const std::vector<std::string>& lines);

} // namespace passproof::fuzz::slang
