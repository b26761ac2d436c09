#pragma once

#include <functional>
#include <optional>
#include <string>

#include "passproof/fuzz/support/process/child.h"

namespace passproof::fuzz {

struct Forked {
  /// Unset unless the work returned.
  std::optional<std::string> answer;
  /// `Excess::Blocked` if its time ran out.
  Ending ending;
};

/// Does `work` in a copy of this process, which must have only one thread, and ends the copy after
/// `seconds` by the clock. It is for foreign code that may crash, exit or hang. Whatever that
/// prints goes to standard error. Throws `ir::Error` and `Interrupted`.
Forked runForked(const std::function<std::string()>& work, double seconds);

} // namespace passproof::fuzz
