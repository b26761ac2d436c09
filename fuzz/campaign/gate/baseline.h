#pragma once

#include <cstdint>
#include <optional>

#include "passproof/fuzz/campaign/campaign.h"

namespace passproof::fuzz {

/// An older build of the compiler under test, whose faults are not new.
class BaselineCompiler {
public:
  /// What it makes of a program on which the compiler under test has a fault.
  enum class Answer : std::uint8_t {
    SameFault,
    NoFault,
    /// It has another fault there, or its check ran out of time.
    Unclear,
  };

  /// Throws `UsageError` or `ir::Error` if `exe` cannot be run.
  BaselineCompiler(CheckSettings settings, const std::string& exe);

  /// The same fault is of the same kind, in the same pass, and gives the same wrong results.
  Answer ask(const Result& fault);
  /// Unset if it lacks one of the passes.
  std::optional<Result> check(const Trial& trial);
  Checker& checker() { return checker_; }

private:
  bool isSame(const Result& old, const Result& fault);
  bool outputsDiffer(const Result& old, const Result& fault);

  Checker checker_;
};

} // namespace passproof::fuzz
