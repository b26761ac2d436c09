#pragma once

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// A compiler that runs in this process, for an engine or a matcher. It heeds no limits, and takes
/// the process down if it crashes.
class LinkedCompiler : public Compiler {
public:
  /// The same passes, with each pipeline spelt out.
  [[nodiscard]] virtual PassList stepsOf(const PassList& passes) const = 0;

  /// Whether its code is sure to give an engine coverage.
  [[nodiscard]] virtual bool givesCoverage() const = 0;

  /// What an engine lacks in it; empty if nothing.
  [[nodiscard]] virtual std::string warning() const { return {}; }
};

} // namespace passproof::fuzz
