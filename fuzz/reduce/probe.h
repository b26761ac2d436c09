#pragma once

#include <cstdint>
#include <optional>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/reduce/defined_inputs.h"

namespace passproof::fuzz {

/// Runs candidates through the compiler, and tells whether each has one given fault. It never
/// proves: it tries the counterexample, and a few other inputs.
class Probe {
public:
  enum class Care : std::uint8_t {
    /// Short time limits, the linked validator where it will do, and stacks of bare offsets.
    Quick,
    /// As `check` would judge it, with the input shrunk.
    Full,
  };

  /// `start` is what candidates are made from. `checker` must outlive this.
  Probe(Checker& checker, const Result& fault, const Program& start);

  /// The result if the program is valid, is defined wherever `start` was seen to be, and has the
  /// fault. The first that does so, at each level of care, fixes the verdict and the symptom.
  std::optional<Result> run(const Program& program, const PassList& passes, Care care);

  /// What the compiler makes of a program; unset if it fails, or does not know a pass.
  std::optional<Program> transform(const Program& program, const PassList& passes);

  /// Whether `start` could be run, so that new undefined behaviour would show.
  [[nodiscard]] bool watchesBehaviour() const { return !defined_.empty(); }
  /// From now on quick runs use the compiler's own validator too.
  void distrustLinkedTools() { quickReader_ = fullReader_; }

private:
  [[nodiscard]] Limits limitsFor(const Program& program, Care care) const;
  /// What source means shows only once it is compiled.
  [[nodiscard]] Reading firstSnapshotOf(const Compilation& compilation) const;
  [[nodiscard]] bool staysDefined(const Reading& reading) const;
  [[nodiscard]] bool mayShowFault(const Compilation& compilation, bool isOpaque) const;
  bool isTheFault(const Result& result, Care care);

  Checker* checker_;
  Toolchain* toolchain_;
  Compiler* compiler_;
  Result fault_;
  SpirvTools linkedTools_;
  /// Each has read `start`, which set its rules.
  Reader fullReader_;
  Reader quickReader_;
  DefinedInputs defined_;
  /// What the compiler warned of in `start`.
  std::vector<std::string> alarms_;
  /// A malformed snapshot can hang a later pass, and then each candidate would sit out its limit.
  bool laterRunsAway_ = false;
  /// For a fault of the front end on source, which only the right words can show.
  std::optional<Expectation> expected_;
  std::optional<oracle::Verdict> verdict_;
  std::optional<std::string> quickSymptom_;
  std::optional<std::string> fullSymptom_;
};

/// Assembly as a binary, and any other program as it is. Throws `ir::Error`.
Program asCompilerInput(Checker& checker, const Program& program);

} // namespace passproof::fuzz
