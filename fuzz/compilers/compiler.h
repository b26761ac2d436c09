#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "passproof/fuzz/compilers/crash_report.h"
#include "passproof/fuzz/compilers/program.h"
#include "passproof/fuzz/process/limits.h"
#include "passproof/oracle/verdict.h"

namespace passproof::fuzz {

struct Ending;

/// The command line asks for something that cannot be done, whatever the program.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Pass and pipeline names, as `-p` takes them.
using PassList = std::vector<std::string>;

struct CompilerInfo {
  std::string name;
  /// `linked` for a library.
  std::string path;
  std::string version;
  /// What each run of it is given, besides the passes.
  std::vector<std::string> flags;
  /// The flags as the user gave them, if some named passes. Those are in the list of passes, and
  /// not in `flags`.
  std::vector<std::string> flagsWithPasses;
};

/// What one pass left behind.
struct Snapshot {
  enum class State : std::uint8_t { Unchanged, Changed, Missing };
  std::string pass;
  State state = State::Unchanged;
  /// Only if it changed.
  Program program;
  /// The pass is meant to change what the module does, or its interface.
  bool changesMeaning = false;
};

/// Why a compiler stopped short.
struct Failure {
  /// Empty if it was not running one.
  std::string pass;
  oracle::Judgement judgement;
  /// The end of the compiler's diagnostics, such as a sanitizer's report.
  std::string log;
};

struct Compilation {
  /// One for each pass that finished, in order.
  std::vector<Snapshot> snapshots;
  std::optional<Failure> failure;
  /// How many steps there would have been without the failure; 0 if that is not known.
  std::size_t plannedSteps = 0;
  /// Those of slangc, which decide floats and layouts that its snapshots do not show.
  std::vector<std::string> slangcFlags;
  /// The codes of its warnings that the program may have undefined behaviour. Sorted.
  std::vector<std::string> alarms;
};

/// A compiler under test. Nothing that it does takes this process down.
class Compiler {
public:
  Compiler() = default;
  Compiler(const Compiler&) = delete;
  Compiler(Compiler&&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  Compiler& operator=(Compiler&&) = delete;
  virtual ~Compiler() = default;

  [[nodiscard]] virtual CompilerInfo info() const = 0;
  [[nodiscard]] virtual Format inputFormat() const = 0;
  /// The passes of `check` when none are named.
  [[nodiscard]] virtual PassList defaultPasses() const = 0;
  /// All that `check` runs when `-p` has `named`, which may be empty.
  [[nodiscard]] virtual PassList passesFor(const PassList& named) const {
    return named.empty() ? defaultPasses() : named;
  }
  /// The passes for one program of a campaign. `named` may be empty.
  virtual PassList campaignPasses(const PassList& named, std::uint64_t seed) = 0;

  /// Takes a valid program. The time limit holds for each pass, and passing it is a `hang` that is
  /// not yet confirmed. Throws `UsageError` for an unknown pass or flag.
  virtual Compilation compile(const Program& program, const PassList& passes,
                              const Limits& limits) = 0;
};

/// Compiles, and after a hang does so again with four times the time limit.
Compilation compilePatiently(Compiler& compiler, const Program& program, const PassList& passes,
                             const Limits& limits);

/// The `crash` or `hang` of a compiler whose process ended so, having written `log`. It may have
/// quoted `given` there.
Failure failureFrom(std::string pass, const Ending& ending, const Limits& limits, std::string log,
                    std::string_view given = {});

} // namespace passproof::fuzz
