#pragma once

#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

/// An older build of the compiler under test, whose faults are not new.
class BaselineCompiler {
public:
  /// Throws `UsageError` or `ir::Error` if `exe` cannot be run.
  BaselineCompiler(CheckSettings settings, const std::string& exe);

  /// Whether it has a fault of the same kind, in the same pass, on the same program.
  bool shares(const Result& fault);

private:
  bool showsAgain(const Result& fault, const Program& program, const PassList& passes);

  Checker checker_;
};

} // namespace passproof::fuzz
