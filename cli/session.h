#pragma once

#include <chrono>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/campaign/campaign.h"

namespace passproof::cli {

/// Counts, saves and prints the results of `check` and `fuzz`. From its start, Ctrl-C throws
/// `fuzz::Interrupted` and leaves the caller time to sum up.
class Session {
public:
  explicit Session(const CheckingOptions& options);

  fuzz::Checker& checker() { return checker_; }
  [[nodiscard]] const fuzz::Tally& tally() const { return tally_; }
  [[nodiscard]] std::size_t faultCount() const { return findings_.all().size(); }
  [[nodiscard]] double seconds() const;

  /// Gives the finding if this is the first fault of its kind, and otherwise null.
  const fuzz::Finding* record(const fuzz::Result& result);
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
