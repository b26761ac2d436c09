#pragma once

#include <chrono>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/campaign/gate/triage.h"

namespace passproof::cli {

/// What became of one program.
struct Settled {
  /// Under the policy. An old fault counts for nothing, but what came after it does.
  int exitCode = 0;
  /// Unset unless it has a fault.
  std::optional<fuzz::Recorded> recorded;
  /// The check behind an old fault that gave the exit code, if one did.
  std::optional<fuzz::Result> later;
};

/// Counts, saves and prints the results of `check`, `fuzz` and `gate`. From its start, Ctrl-C
/// throws `fuzz::Interrupted` and leaves the caller time to sum up.
class Session {
public:
  /// `pace` says how reducing is rationed; `options` give the rest of it.
  explicit Session(const CheckingOptions& options, fuzz::FindingsOptions pace = {});

  fuzz::Checker& checker() { return checker_; }
  [[nodiscard]] const fuzz::Tally& tally() const { return tally_; }
  /// Distinct faults that are neither known nor shared with the baseline.
  [[nodiscard]] std::size_t newFaultCount() const;
  fuzz::Triage& triage() { return triage_; }
  [[nodiscard]] double seconds() const;

  Settled record(const fuzz::Result& result);
  /// For a finding's first hit.
  void print(const fuzz::Recorded& recorded) const;
  void print(const fuzz::Result& result) const;
  [[nodiscard]] fuzz::Summary summary() const;
  void print(const fuzz::Summary& summary) const;

private:
  void reportGone() const;

  bool json_;
  fuzz::Policy policy_;
  fuzz::Checker checker_;
  fuzz::Tally tally_;
  fuzz::Triage triage_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace passproof::cli
