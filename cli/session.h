#pragma once

#include <chrono>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/gate/baseline.h"
#include "passproof/fuzz/gate/known.h"

namespace passproof::cli {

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
  [[nodiscard]] const std::vector<fuzz::KnownFault>& known() const { return known_; }
  [[nodiscard]] double seconds() const;

  /// Unset unless it is a fault.
  std::optional<fuzz::Recorded> record(const fuzz::Result& result);
  /// For a finding's first hit.
  void print(const fuzz::Recorded& recorded) const;
  void print(const fuzz::Result& result) const;
  [[nodiscard]] fuzz::Summary summary() const;
  void print(const fuzz::Summary& summary) const;

private:
  void adoptKnown(const std::string& path);

  bool json_;
  fuzz::Checker checker_;
  fuzz::Tally tally_;
  fuzz::Findings findings_;
  std::vector<fuzz::KnownFault> known_;
  std::optional<fuzz::BaselineCompiler> baseline_;
  /// Those that the baseline has too. They are only counted.
  fuzz::Findings inherited_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace passproof::cli
