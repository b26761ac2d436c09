#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "passproof/fuzz/campaign/driver/spool.h"
#include "passproof/fuzz/campaign/engine/coverage.h"
#include "passproof/fuzz/campaign/engine/mutator.h"
#include "passproof/fuzz/campaign/engine/skipped_faults.h"
#include "passproof/fuzz/compilers/linked.h"

namespace passproof::fuzz {

/// The value of a variable of the target's environment, which overrides what it was built with.
std::string fromEnvironment(const char* name, std::string_view otherwise = {});

/// What an engine target tests.
struct TargetOptions {
  std::unique_ptr<LinkedCompiler> compiler;
  /// As `Toolchain::lowerer`, but in this process.
  std::unique_ptr<LinkedCompiler> lowerer;
  /// As `-p` takes them. Without any, the input chooses.
  std::string passes;
};

/// An engine target. An input chooses a program and passes, which run in this process.
class Target {
public:
  explicit Target(TargetOptions options);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  /// On its own, it says what share of its time the passes took.
  ~Target();

  /// The whole of `LLVMFuzzerTestOneInput`. On its own, and on a fault that is not known, it prints
  /// the program, the passes and the input, and aborts.
  int run(std::string_view bytes);
  Mutator& mutator() { return mutator_; }

private:
  /// A sample, and what an input says besides.
  struct Task {
    Sample sample;
    bool isMutant = false;
    bool isThorough = false;
  };

  int runAlone(std::string_view bytes);
  int runForDriver(std::string_view bytes);
  bool isWorthReporting(const Result& fault);
  std::optional<Task> decode(std::string_view bytes);
  Result check(const Task& task);
  std::optional<Result> prepare(Sample& sample, bool isMutant);
  void countChanges(const std::vector<Step>& steps);

  LinkedCompiler* compiler_;
  Toolchain toolchain_;
  PassList named_;
  ShaderIndex shaders_;
  Mutator mutator_;
  Coverage coverage_;
  /// The first is set if passproof runs the engine, and otherwise the second.
  std::optional<SpoolWriter> spool_;
  std::optional<SkippedFaults> skipped_;
  bool reportsEveryHit_;
  std::map<std::string, std::uint64_t> hits_;
  oracle::Oracle quickOracle_;
  oracle::Oracle fullOracle_;
};

} // namespace passproof::fuzz
