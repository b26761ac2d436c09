#pragma once

#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/languages/spirv/validator.h"
#include "passproof/oracle/verdict.h"

namespace passproof::fuzz {

struct Step {
  std::string pass;
  oracle::Judgement judgement;
  bool changed = false;
  /// It was judged together with its neighbours, because a snapshot between could not be read.
  bool bridged = false;
};

/// What checking one program, or one pair, found.
struct Result {
  std::string file;
  /// The second file of a pair.
  std::string afterFile;
  std::optional<CompilerInfo> compiler;
  std::optional<ValidatorInfo> validator;
  /// As they were asked for.
  PassList passes;

  /// That of the first fault, or else of the weakest step.
  oracle::Judgement judgement;
  /// The pass that the verdict is about, or several with commas between; and its index in `steps`.
  std::string pass;
  std::optional<std::size_t> step;
  /// Up to the first fault.
  std::vector<Step> steps;
  /// The length of the whole pipeline; 0 if it is not known.
  std::size_t plannedSteps = 0;
  /// A part of the compiler that no step covers, or how the tool at fault was told.
  std::string note;
  /// Whether the compiler's output shows work. Snapshots may show some that never reaches it, and
  /// other numbers for ids are none.
  bool outputShowsWork = false;

  // For a fault: what the compiler was given, the modules around the fault, and its diagnostics.
  std::optional<Program> original;
  std::optional<Program> before;
  std::optional<Program> after;
  std::optional<Program> intermediate;
  std::string log;
  Cause cause;
  /// The passes that came, or would have come, after the faulty one.
  PassList laterPasses;

  [[nodiscard]] oracle::Verdict verdict() const { return judgement.verdict; }
  /// Whether some part got less checking for lack of time. If so, it shows no fault to be gone.
  [[nodiscard]] bool ranOutOfTime() const;
};

} // namespace passproof::fuzz
