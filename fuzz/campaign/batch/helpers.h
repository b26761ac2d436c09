#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "passproof/fuzz/campaign/batch/subjects.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/child.h"

namespace passproof::fuzz {

/// Checks files in other processes of this program. So a file that crashes the oracle or the linked
/// validator, or takes all the memory that there is, costs only its own verdict.
class Helpers {
public:
  /// `command` starts a process that calls `serveAsHelper` with a checker of these `settings`.
  Helpers(std::vector<std::string> command, const CheckSettings& settings);

  /// Any thread may call it. It throws only `Interrupted`.
  Result check(const Subject& subject);

private:
  std::unique_ptr<Child> takeIdle();
  Result ask(const Subject& subject, bool mayRepeat);

  std::vector<std::string> command_;
  Limits limits_;
  /// For their temporary files, which one that is killed cannot remove.
  ScratchFolder scratch_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> idle_;
};

/// Answers `Helpers` over standard input and output, until that input ends.
void serveAsHelper(Checker& checker);

} // namespace passproof::fuzz
