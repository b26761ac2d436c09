#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {

/// One distinct fault, as a run's summary lists it.
struct Finding {
  std::string id;
  /// Its folder; empty if it was not saved.
  std::string path;
  oracle::Verdict verdict = oracle::Verdict::Mismatch;
  std::string pass;
  /// Hits in this run.
  std::uint64_t count = 0;
  /// It is on the known list, or the baseline has it too.
  bool known = false;
  bool flaky = false;
  bool reduced = false;
};

struct FindingsOptions {
  /// Where findings are saved; nowhere if empty. Processes may share it.
  std::string folder;
  /// Without reducing, only the pass, the stack and the complaint tell faults apart.
  bool reduces = true;
  /// Holds reducing to its share of the run. Without it no clock is read, so that the same hits
  /// always give the same findings.
  bool rationsTime = false;
  /// Reduces every hit that could have a cause of its own, and not just a sample.
  bool examinesAll = false;
  /// How long the run will be, which lets early faults draw on the whole ration.
  std::optional<double> plannedSeconds;
  std::uint64_t mostMegabytes = 256;
  Scribe scribe;
};

/// What became of one hit.
struct Recorded {
  Finding finding;
  /// For a finding's first hit in this run: the reduced fault, whose `file` is the saved program.
  std::optional<Result> fault;
  /// Why it could not be saved.
  std::string problem;
};

/// Groups a run's faults by root cause, and keeps a reduced example of each.
class Findings {
public:
  /// `checker` reruns and reduces faults, and must outlive this.
  Findings(Checker& checker, FindingsOptions options);

  /// Takes a result whose verdict is a fault. After Ctrl-C it saves what it has reduced so far.
  Recorded add(const Result& fault);
  /// The same for a hit that may be an old fault. It is counted unseen only where a finding of this
  /// run could explain it. Otherwise it is reduced in full, and left out if `isOld` says so.
  std::optional<Recorded> add(const Result& fault,
                              const std::function<bool(const StoredFinding&)>& isOld);

  /// Those that were hit in this run, in order of first hit.
  [[nodiscard]] std::vector<Finding> all() const;
  /// With `examinesAll`: for each of those, its hits in this run that no earlier one explains.
  [[nodiscard]] std::vector<std::vector<StoredFinding>> examples() const;
  [[nodiscard]] double secondsReducing() const { return secondsReducing_; }

private:
  struct Entry {
    Finding finding;
    Signature signature;
    /// The stored fault, to try other passes on.
    Result fault;
    /// Of the examples besides that one which its folder holds.
    std::vector<Signature> variants;
    std::vector<StoredFinding> examples;

    [[nodiscard]] bool anySignature(const std::function<bool(const Signature&)>& holds) const;
  };
  /// The hits that look alike before they are reduced.
  struct Bucket {
    std::uint64_t hits = 0;
    std::uint64_t reductions = 0;
    std::vector<std::size_t> entries;
  };

  [[nodiscard]] double secondsLeft(bool mayBorrow) const;
  [[nodiscard]] std::optional<std::size_t> likeliest(const Bucket& bucket,
                                                     const Signature& hit) const;
  [[nodiscard]] bool isWorthReducing(const Bucket& bucket, bool looksNew) const;
  StoredFinding examine(const Result& fault, bool mayBorrow);
  [[nodiscard]] bool isFull(const OutputLock& lock) const;
  void keepExample(std::size_t index, StoredFinding finding);
  std::optional<std::size_t> findCause(const StoredFinding& finding);
  std::size_t place(StoredFinding finding, std::string& problem);
  void save(std::size_t index, StoredFinding finding, const OutputLock& lock);
  std::size_t addEntry(const StoredFinding& finding);
  void adoptFolder();
  Recorded count(std::size_t index, std::string problem);

  Checker* checker_;
  FindingsOptions options_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> hitOrder_;
  std::map<std::string, Bucket> buckets_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double secondsReducing_ = 0;
};

} // namespace passproof::fuzz
