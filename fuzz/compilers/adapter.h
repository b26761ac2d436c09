#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/compilers/recipe.h"
#include "passproof/fuzz/languages/shape/rewrite.h"
#include "passproof/fuzz/languages/spirv/tools.h"

namespace passproof::fuzz {

/// The compiler under test, as the command line names it. Each part may be empty.
struct CompilerChoice {
  /// Without it, the kind of the program picks one.
  std::string name;
  std::string exe;
  PassList passes;
  std::vector<std::string> flags;
  /// For slangc, the percentage of generated programs that are about derivatives.
  std::optional<unsigned> derivativeShare;
};

/// A compiler, and the tools that read the SPIR-V that it writes.
struct Toolchain {
  std::unique_ptr<Compiler> compiler;
  SpirvTools tools;
  /// Lowers IR for a compiler that takes SPIR-V. `lowerToSpirv` starts one if there is none.
  std::unique_ptr<Compiler> lowerer;
};

/// What a gate needs to know of a compiler.
struct GateTraits {
  /// Sized for about a minute on two cores.
  std::uint64_t programs = 200;
  /// A folder of passproof's data that is in the default corpus too.
  std::string_view moreCorpus;
  /// Generated programs give every one of its passes work, so one that changes none is suspect.
  bool allPassesHaveWork = false;
  /// Campaigns leave out the passes that a build lacks, so a lost one could go unseen.
  bool skipsMissingPasses = false;
};

/// What passproof knows of a kind of compiler with no build of it at hand, as for a stored finding.
/// Only `name`, `format` and `make` must be given.
struct Adapter {
  /// As `--compiler` takes it.
  std::string_view name;
  /// What it usually takes. The first compiler of a language is the default for that language.
  Format format = Format::Spirv;
  /// Starts it for programs that come as `offered`. Throws `UsageError` if the choice does not fit
  /// it, and `ir::Error` if its program cannot be run.
  Toolchain (*make)(const CompilerChoice& choice, Format offered) = nullptr;
  /// Takes a fault that has an `original`. Without it, a report shows passproof's own command.
  Recipe (*reproduce)(const Result& fault) = nullptr;

  /// The build that comes with passproof, and that engine targets hold: `linked`, or the name of a
  /// program beside passproof. Empty if there is none.
  std::string_view stockBuild;
  /// What `make` gives for IR differs from what it gives for SPIR-V.
  bool adaptsToFormat = false;
  /// Its flags are the whole command, program and passes included.
  bool flagsAreCommand = false;
  /// The share of a campaign's time that reducing may take.
  double reducingShare = 0.25;
  GateTraits gate;

  /// Why flags from a file must not be used unless the user gives them again; empty if they may.
  /// Without it, no flags are taken from a file.
  std::string (*objectionTo)(const std::vector<std::string>& flags) = nullptr;
  /// A user's flags in the form that `CompilerInfo` has.
  std::vector<std::string> (*plainFlags)(const std::vector<std::string>& given) = nullptr;
  /// Takes the passes out of such flags, and gives them as `-p` names them.
  PassList (*takePasses)(std::vector<std::string>& flags) = nullptr;
  /// One name for a pass, whatever its argument and whichever of its names is used.
  std::string (*plainPassName)(std::string_view pass) = nullptr;
  /// Mends what comparing a fault's two modules says of its cause, where the compiler rewrites some
  /// things in every program.
  void (*sharpen)(const Result& fault, Rewrite& rewrite) = nullptr;
  /// The cause that it gives a crash with this detail, if that is of its own making.
  std::optional<Cause> (*causeIn)(std::string_view detail) = nullptr;
};

} // namespace passproof::fuzz
