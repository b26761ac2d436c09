#pragma once

#include <optional>
#include <set>
#include <string>

#include "passproof/fuzz/campaign/gate/triage.h"

namespace passproof::fuzz {

/// The faults that a target on its own goes on after: those of the file `TARGET.known`.
///
/// Telling a fault's cause takes reducing it. A candidate may crash the pass, so that is done in
/// another process: the same compiler as `passproof` would run it.
class SkippedFaults {
public:
  /// Throws `UsageError` if the file cannot be followed.
  explicit SkippedFaults(const CompilerInfo& compiler);

  /// Whether the file says `crash in PASS` or `hang in PASS`, with no cause.
  [[nodiscard]] bool leavesOut(const std::string& pass) const;
  [[nodiscard]] bool leavesOutAny() const;
  /// Whether any crash or hang is known.
  [[nodiscard]] bool hasFailures() const { return hasFailures_; }
  /// Whether these passes would crash or hang on the program, in a way that is known.
  bool wouldFail(const Program& program, const PassList& passes);
  /// Takes what the target saw of a program and passes. Unset if that is known, and otherwise the
  /// line that would make it so.
  std::optional<std::string> lineIfNew(const Result& fault, const PassList& passes);

private:
  Triage& triage();

  CheckSettings settings_;
  /// Lines with no cause.
  std::set<std::string> wholePasses_;
  std::vector<KnownFault> causes_;
  std::vector<std::string> findings_;
  bool hasFailures_ = false;
  /// Both are made when first needed.
  std::optional<Checker> checker_;
  std::optional<Triage> triage_;
};

} // namespace passproof::fuzz
