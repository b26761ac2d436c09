#pragma once

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// What a sample's passes made of its program, with no snapshot of the steps between.
struct Ends {
  /// False if a pass declined the module, or said wrongly that it had changed nothing.
  bool isInOrder = true;
  /// For each pass that ran, whether it changed the module. Where that is not known, whether any
  /// did.
  std::vector<bool> changes;
  /// The last module: in memory if the sample's was, and otherwise as SPIR-V. It is not verified.
  std::optional<ir::Module> module;
  std::string binary;
};

/// Is handed each piece of work that is under test, and runs it.
using Observer = std::function<void(const std::function<void()>& work)>;

/// A compiler that runs in this process, for an engine or a matcher. It heeds no limits, and takes
/// the process down if it crashes.
class LinkedCompiler : public Compiler {
public:
  /// As `compile`, but with nothing printed or parsed. It stops short of `emit`. The sample is in
  /// the form that the compiler takes.
  virtual Ends runToEnd(const Sample& sample, const Observer& observer) = 0;

  /// The same passes, with each pipeline spelt out.
  [[nodiscard]] virtual PassList stepsOf(const PassList& passes) const = 0;

  /// Whether its code is sure to give an engine coverage.
  [[nodiscard]] virtual bool givesCoverage() const = 0;

  /// What an engine lacks in it; empty if nothing.
  [[nodiscard]] virtual std::string warning() const { return {}; }
};

} // namespace passproof::fuzz
