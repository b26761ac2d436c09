#pragma once

#include <chrono>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/campaign/campaign.h"

namespace passproof::cli {

/// Counts, saves and prints the results of `check` and `fuzz`. From its start, Ctrl-C throws
/// `fuzz::Interrupted` and leaves the caller time to sum up.
class Session {
public:
  /// `pace` says how reducing is rationed; `options` give the rest of it.
  explicit Session(const CheckingOptions& options, fuzz::FindingsOptions pace = {});

  fuzz::Checker& checker() { return checker_; }
  [[nodiscard]] const fuzz::Tally& tally() const { return tally_; }
  [[nodiscard]] std::size_t faultCount() const { return findings_.all().size(); }
  [[nodiscard]] double seconds() const;

  /// Unset unless it is a fault.
  std::optional<fuzz::Recorded> record(const fuzz::Result& result);
  /// For a finding's first hit.
  void print(const fuzz::Recorded& recorded) const;
  void print(const fuzz::Result& result) const;
  [[nodiscard]] fuzz::Summary summary() const;
  void print(const fuzz::Summary& summary) const;

private:
  bool json_;
  fuzz::Checker checker_;
  fuzz::Tally tally_;
  fuzz::Findings findings_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace passproof::cli
