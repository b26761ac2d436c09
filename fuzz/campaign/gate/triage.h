#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/campaign/gate/baseline.h"
#include "passproof/fuzz/findings/known.h"

namespace passproof::fuzz {

/// What became of a program's fault.
struct Triaged {
  /// Its first new fault, or else its old one.
  Recorded recorded;
  /// The checks of the steps that came after old faults.
  std::vector<Result> laterSteps;
  /// The new fault, if an old one stood in front of it.
  std::optional<Result> uncovered;
};

/// Tells new faults from those that a baseline or a known list has, and keeps the new ones.
class Triage {
public:
  /// `checker` must outlive this. `baselineExe` may be empty.
  Triage(Checker& checker, FindingsOptions options, std::vector<KnownFault> known,
         const std::string& baselineExe);

  /// Takes a result whose verdict is a fault. Where that is old, it looks for others behind it.
  /// Once the planned seconds are up, only a reduction goes on, and other work throws `Abandoned`.
  Triaged add(const Result& fault);

  [[nodiscard]] const Findings& newFaults() const { return findings_; }
  /// The faults that were hit, the new ones first.
  [[nodiscard]] std::vector<Finding> all() const;
  [[nodiscard]] const std::vector<KnownFault>& known() const { return known_; }
  /// Null if there is none.
  BaselineCompiler* baseline() { return baseline_ ? &*baseline_ : nullptr; }
  /// The hits that no known list could excuse, since the baseline has no fault on their programs.
  [[nodiscard]] std::uint64_t regressions() const { return regressions_; }

private:
  template <typename Work> auto inTime(const Work& work) const;
  Recorded classify(const Result& fault, std::vector<Result>& behind);
  [[nodiscard]] bool couldBeKnown(const Signature& hit) const;
  [[nodiscard]] std::optional<std::size_t> matchAtSight(const Result& fault,
                                                        const Signature& hit) const;
  std::optional<std::size_t> matchReduced(const StoredFinding& hit);
  [[nodiscard]] Finding rowOf(std::size_t known) const;

  Checker* checker_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<double> plannedSeconds_;
  /// The new faults are about to be listed, and the next run will then look behind them.
  bool looksBehindAll_;
  Findings findings_;
  std::optional<BaselineCompiler> baseline_;
  /// Those that the baseline has too. They are only counted.
  Findings inherited_;
  std::vector<KnownFault> known_;
  /// For each of `known_`.
  std::vector<std::uint64_t> knownHits_;
  std::uint64_t regressions_ = 0;
};

} // namespace passproof::fuzz
