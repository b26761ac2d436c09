#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "passproof/fuzz/campaign/gate/baseline.h"
#include "passproof/fuzz/check/exit_codes.h"

namespace passproof::fuzz {

/// Makes a program of the gate again. Few are ever needed twice, so none is kept.
using TrialMaker = std::function<Trial()>;

/// What a gate asks for besides the absence of new faults: that enough was checked, no less than
/// with the baseline, and that the compiler did some work.
class GateRules {
public:
  enum class Origin : std::uint8_t { OwnCorpus, UsersCorpus, Generated };
  enum class Standing : std::uint8_t {
    /// It is no reason by itself to fail the gate.
    Tolerated,
    /// A user's file could not be checked.
    Unchecked,
    /// The baseline's work on it could be checked, and this compiler's cannot.
    WorseThanBaseline,
  };

  /// `baseline` may be null. It and `checker` must outlive this.
  GateRules(Checker& checker, Policy policy, BaselineCompiler* baseline);

  /// Takes each program's result. `exitCode` is what it has under the policy, old faults aside.
  Standing add(Origin origin, const Result& result, int exitCode, const TrialMaker& trial);

  [[nodiscard]] std::uint64_t worseThanBaseline() const { return worse_; }
  /// Each reason why the run says too little of the compiler to pass, as a sentence.
  std::vector<std::string> shortcomings();

private:
  [[nodiscard]] bool passesDidWork(const Result& result) const;
  bool isIdlenessExpected();

  Checker* checker_;
  Policy policy_;
  BaselineCompiler* baseline_;
  std::uint64_t generated_ = 0;
  std::uint64_t uncheckedGenerated_ = 0;
  std::uint64_t uncheckedFiles_ = 0;
  std::uint64_t worse_ = 0;
  bool didWork_ = false;
  /// The programs that were accepted as they came, until the compiler changes one.
  std::vector<TrialMaker> untouched_;
};

} // namespace passproof::fuzz
