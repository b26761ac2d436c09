#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/compilation.h"
#include "passproof/fuzz/compilers/sample.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/support/process/limits.h"
#include "passproof/fuzz/support/usage_error.h"

namespace passproof::fuzz {

struct CompilerInfo {
  /// That of its `Adapter`.
  std::string name;
  /// `linked` for a library.
  std::string path;
  std::string version;
  /// What each run of it is given, besides the passes.
  std::vector<std::string> flags;
  /// The flags as the user gave them, if some named passes, and those passes. They are in the list
  /// of passes, and not in `flags`.
  std::vector<std::string> flagsWithPasses;
  PassList passesInFlags;
};

/// All that the rest of passproof may know of a running compiler.
struct Traits {
  /// What it is given: IR text, a SPIR-V binary, or opaque source. One that takes source is given
  /// IR too, and writes that in its language first.
  Format format = Format::Spirv;
  /// What generated programs keep to.
  GeneratorSettings profile;
  /// Whether `-p` chooses its passes. Only then can it start from the snapshot before a fault.
  bool choosesPasses = true;
  /// The passes of `check` when none are named.
  PassList defaultPasses;
  /// The default of `--timeout`, on a user's program and on IR. Each hang costs five times as much.
  double passSeconds = Limits().cpuSeconds;
  double passSecondsOnIr = Limits().cpuSeconds;
  /// Ample CPU time for it to start and compile a tiny program.
  double startSeconds = 0.02;
  /// It does not check its own snapshots, so one of them often shows why it hung later.
  bool snapshotsExplainHangs = false;
  /// It gets through hundreds of small programs in a second, and verifies each of its snapshots. So
  /// a campaign proves only some programs, and of the others compares the ends first.
  bool isQuick = false;
  /// What a user should know as a campaign starts.
  std::string remark;
};

/// The programs `STEM-libfuzzer` and `STEM-afl`, which have a compiler in their own process.
struct EngineTarget {
  std::string stem;
  /// What an engine lacks in them; empty if nothing.
  std::string warning;
};

struct Result;

/// Which tool is at fault, where one step runs several.
struct Blame {
  /// It takes the place of the step's name. Several have commas between.
  std::string pass;
  /// How that is known.
  std::string note;
  /// Unless empty, why none of them may be at fault. The step is then `unsupported`.
  std::string excuse;
  /// Evidence that shows the fault better than the result's own.
  std::optional<oracle::Judgement> evidence;
};

/// Tests one program against another, in any language, first on the input that showed a fault.
using Comparison = std::function<oracle::Judgement(const Program& before, const Program& after)>;

/// One build of a compiler under test. Only the first three functions must be given.
class Compiler {
public:
  Compiler() = default;
  Compiler(const Compiler&) = delete;
  Compiler(Compiler&&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  Compiler& operator=(Compiler&&) = delete;
  virtual ~Compiler() = default;

  [[nodiscard]] virtual CompilerInfo info() const = 0;
  [[nodiscard]] virtual Traits traits() const = 0;

  /// Takes a valid program. The time limit holds for each pass, and passing it is a `hang` that is
  /// not yet confirmed. Throws `UsageError` for an unknown pass or flag. It must be fit for another
  /// program after any exception.
  virtual Compilation compile(const Program& program, const PassList& passes,
                              const Limits& limits) = 0;

  /// The passes for a program that was not made for them. `named` may be empty.
  virtual PassList choose(const PassList& named, const Draw& /*draw*/) { return passesFor(named); }

  /// Passes, and a program that is likely to give them work.
  virtual Sample sample(const PassList& named, const Draw& draw);

  /// Passes, and a mutant of a valid program in the format that it takes. A mutant of SPIR-V need
  /// not be valid.
  virtual Sample sampleLike(const Program& model, const PassList& named, const Draw& draw);

  /// The passes that a file of a gate's corpus asks for.
  [[nodiscard]] virtual PassList passesNamedIn(const Program& /*program*/) const { return {}; }

  /// Lists of its own passes that often make a program smaller, for the reducer.
  [[nodiscard]] virtual std::vector<PassList> helpfulPasses() const { return {}; }

  /// The same source in each of the ways that it asks to be compiled; none if there is just one.
  [[nodiscard]] virtual std::vector<Program> variantsOf(const Program& /*source*/) const {
    return {};
  }

  /// Source as one file, with all that it includes; unset if it includes nothing.
  [[nodiscard]] virtual std::optional<Program> standingAlone(const Program& /*source*/) const {
    return std::nullopt;
  }

  /// Takes a fault in a module that it wrote. Unset if the step's name says enough.
  virtual std::optional<Blame> blame(const Result& /*fault*/, const Limits& /*limits*/,
                                     const Comparison& /*compare*/) {
    return std::nullopt;
  }

  /// Throws `UsageError` if no engine can drive this build.
  [[nodiscard]] virtual EngineTarget engineTarget() const;

  /// All that `check` runs when `-p` has `named`, which may be empty.
  [[nodiscard]] PassList passesFor(const PassList& named) const;
};

} // namespace passproof::fuzz
