#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/oracle/words.h"

namespace passproof::tests {

/// What the comments of a `.ir` pass test ask for; docs/passes.md describes them.
struct TextCase {
  struct Check {
    std::string text;
    bool isWanted;
  };
  struct Run {
    std::string line;
    std::string function;
    oracle::Input input;
    std::vector<std::uint32_t> expected;
  };

  std::vector<std::string> passes;
  std::vector<Check> checks;
  std::vector<Run> runs;
  std::optional<std::string> error;
  bool isUnchanged = false;
};

/// Throws `ir::Error` for a directive that it does not know, so that a typo cannot drop a check.
TextCase readTextCase(const std::string& text);

/// Says which check `output` fails, or gives nothing.
std::optional<std::string> findFailedCheck(const std::vector<TextCase::Check>& checks,
                                           std::string_view output);

} // namespace passproof::tests
