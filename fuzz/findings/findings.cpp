#include "passproof/fuzz/findings/findings.h"

#include <algorithm>
#include <cmath>

#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/reduce/probe.h"

namespace passproof::fuzz {
namespace {

double secondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Whether `pass` goes wrong on a fault's program in just the same way.
bool alsoTrips(Checker& checker, Result fault, const std::string& pass) try {
  if (!fault.original) return false;
  fault.pass = pass;
  const Program program = asCompilerInput(checker, *fault.original);
  const std::optional<Result> other =
      Probe(checker, fault, program).run(program, {pass}, Probe::Care::Quick);
  if (!other || other->verdict() != fault.verdict()) return false;
  const std::optional<oracle::Counterexample>& mine = fault.judgement.counterexample;
  const std::optional<oracle::Counterexample>& theirs = other->judgement.counterexample;
  if (!mine || !theirs) return other->judgement.detail == fault.judgement.detail;
  return mine->input == theirs->input && mine->after == theirs->after &&
         mine->afterUb == theirs->afterUb;
} catch (const Interrupted&) {
  return false;
}

} // namespace

Findings::Findings(Checker& checker, FindingsOptions options)
    : checker_(&checker), options_(std::move(options)) {}

void Findings::addKnown(const StoredFinding& known) {
  entries_[addEntry(known)].finding.known = true;
}

std::vector<Finding> Findings::all() const {
  std::vector<Finding> hit;
  hit.reserve(hitOrder_.size());
  for (const std::size_t index : hitOrder_) hit.push_back(entries_[index].finding);
  return hit;
}

Recorded Findings::add(const Result& fault) {
  const Signature rough = signatureOf(fault);
  Bucket& bucket = buckets_[bucketOf(rough)];
  ++bucket.hits;
  const std::optional<std::size_t> guess = likeliest(bucket, rough);
  if (!bucket.entries.empty() && !isWorthReducing(bucket, !guess)) {
    return count(guess.value_or(bucket.entries.front()), {});
  }
  const auto began = std::chrono::steady_clock::now();
  ++bucket.reductions;
  StoredFinding finding = examine(fault, !guess);
  std::string problem;
  // What is not reduced has no shape to tell it from the others.
  const std::size_t index = finding.reduced || bucket.entries.empty()
                                ? place(std::move(finding), problem)
                                : guess.value_or(bucket.entries.front());
  if (std::count(bucket.entries.begin(), bucket.entries.end(), index) == 0) {
    bucket.entries.push_back(index);
  }
  secondsReducing_ += secondsSince(began);
  return count(index, std::move(problem));
}

/// A run of unknown length may borrow a little, or its first faults would never be reduced.
double Findings::secondsLeft(bool mayBorrow) const {
  constexpr double kAssumedSeconds = 40;
  const double elapsed = secondsSince(start_);
  const double length = options_.plannedSeconds.value_or(std::max(elapsed, kAssumedSeconds));
  // slangc goes wrong often and takes long over each candidate, so there reducing is the main work.
  const bool isSlangc = checker_->settings().compiler.name == usualCompilerFor(Format::Slang);
  const double share = isSlangc ? 0.75 : 0.25;
  // Hits that an old finding could explain get an eighth at most, to leave time for new faults.
  return (mayBorrow ? share * length : std::min(elapsed, length) / 8) - secondsReducing_;
}

/// The commonest of the findings that could explain a hit.
std::optional<std::size_t> Findings::likeliest(const Bucket& bucket, const Signature& hit) const {
  std::optional<std::size_t> best;
  for (const std::size_t index : bucket.entries) {
    const Entry& entry = entries_[index];
    if (!entry.finding.reduced || !mayHoldCause(hit, entry.signature)) continue;
    if (!best || entry.finding.count > entries_[*best].finding.count) best = index;
  }
  return best;
}

/// Hits that an old finding could explain are sampled, ever more thinly: a second cause may hide
/// among them.
bool Findings::isWorthReducing(const Bucket& bucket, bool looksNew) const {
  if (!options_.reduces) return false;
  const Entry& first = entries_[bucket.entries.front()];
  if (first.finding.reduced && !needsShape(first.signature)) return false;
  const double samples = std::sqrt(static_cast<double>(bucket.hits));
  const auto done = static_cast<double>(bucket.reductions);
  if (!options_.rationsTime) return (looksNew && first.finding.reduced) || done + 1 <= samples;
  // The last fifth of the ration is for buckets that have no reduced finding at all.
  const double kept =
      looksNew && first.finding.reduced ? (secondsLeft(true) + secondsReducing_) / 5 : 0;
  return done + 1 <= (looksNew ? 2 * samples : samples) && secondsLeft(looksNew) > 1 + kept;
}

StoredFinding Findings::examine(const Result& fault, bool mayBorrow) {
  Reduction reduction{.fault = fault};
  if (fault.original) {
    ReduceOptions options;
    if (options_.rationsTime) {
      // One stubborn fault must not take all the time that there is.
      const double left = secondsLeft(mayBorrow);
      constexpr double kMostSeconds = 150;
      options.seconds = 0.9 * std::clamp(left / 2, std::min(left, 4.0), kMostSeconds);
    }
    if (!options_.reduces) options.seconds = 0;
    // With nowhere to save it and nothing to match it with, a rerun would tell nobody anything.
    if (options_.reduces || !options_.folder.empty()) reduction = reduce(*checker_, fault, options);
  }
  return findingFrom(fault, reduction, checker_->settings());
}

std::optional<std::size_t> Findings::findCause(const StoredFinding& finding) {
  const Signature& signature = finding.signature;
  const auto find = [&](const auto& matches) -> std::optional<std::size_t> {
    const auto found = std::find_if(entries_.begin(), entries_.end(), matches);
    if (found == entries_.end()) return std::nullopt;
    return found - entries_.begin();
  };
  const auto isSame = [&](const Entry& entry) {
    return entry.finding.reduced && finding.reduced && haveSameCause(entry.signature, signature);
  };
  const auto cannotBeToldApart = [&](const Entry& entry) {
    return !(entry.finding.reduced && finding.reduced) &&
           bucketOf(entry.signature) == bucketOf(signature);
  };
  // Passes share code, and then each makes the same mistake on the other's reduced program.
  const auto sharesCode = [&](const Entry& entry) {
    const Signature& other = entry.signature;
    return entry.finding.reduced && finding.reduced && other.compiler == signature.compiler &&
           other.pass != signature.pass && other.kind == signature.kind &&
           other.symptom == signature.symptom && signature.kind != FaultKind::Runaway &&
           haveLikeShapes(other, signature) &&
           (alsoTrips(*checker_, finding.fault, other.pass) ||
            alsoTrips(*checker_, entry.fault, signature.pass));
  };
  if (const std::optional<std::size_t> index = find(isSame)) return index;
  if (const std::optional<std::size_t> index = find(sharesCode)) return index;
  return find(cannotBeToldApart);
}

std::size_t Findings::place(StoredFinding finding, std::string& problem) {
  const auto needsNoSaving = [&](std::optional<std::size_t> index) {
    return index &&
           (entries_[*index].finding.known || entries_[*index].finding.reduced || !finding.reduced);
  };
  std::optional<std::size_t> index = findCause(finding);
  if (needsNoSaving(index)) return *index;
  if (options_.folder.empty() && !index) return addEntry(finding);
  try {
    std::optional<OutputLock> lock;
    if (!options_.folder.empty()) {
      lock.emplace(options_.folder);
      // Another process may have met the same fault.
      const std::size_t before = entries_.size();
      adoptFolder();
      if (entries_.size() != before) index = findCause(finding);
      if (needsNoSaving(index)) return *index;
    }
    if (!index) index = addEntry(finding);
    Entry& entry = entries_[*index];
    entry.finding.verdict = finding.fault.verdict();
    entry.finding.flaky = finding.flaky;
    entry.finding.reduced = finding.reduced;
    entry.signature = finding.signature;
    entry.fault = finding.fault;
    if (lock) save(*index, std::move(finding), *lock);
  } catch (const ir::Error& error) {
    problem = error.what();
    if (!index) index = addEntry(finding);
  }
  return *index;
}

void Findings::save(std::size_t index, StoredFinding finding, const OutputLock& lock) {
  Finding& row = entries_[index].finding;
  if (row.path.empty() && lock.bytes() >> 20U >= options_.mostMegabytes) {
    throw ir::Error(options_.folder + " has reached its limit of " +
                    std::to_string(options_.mostMegabytes) + " MB");
  }
  finding.id = row.id;
  finding.path = options_.folder + (options_.folder.ends_with('/') ? "" : "/") + row.id;
  // `count` adds the hit in hand.
  finding.count =
      isFinding(finding.path) && !row.path.empty() ? loadFinding(finding.path).count : 0;
  saveFinding(finding, checker_->settings());
  row.path = finding.path;
}

std::size_t Findings::addEntry(const StoredFinding& finding) {
  std::string id = finding.id;
  const auto isTaken = [&](const Entry& entry) { return entry.finding.id == id; };
  for (unsigned copy = 2;
       finding.path.empty() && std::any_of(entries_.begin(), entries_.end(), isTaken); ++copy) {
    id = finding.id + "-" + std::to_string(copy);
  }
  entries_.push_back({.finding = {.id = id,
                                  .path = finding.path,
                                  .verdict = finding.fault.verdict(),
                                  .pass = finding.fault.pass,
                                  .flaky = finding.flaky,
                                  .reduced = finding.reduced},
                      .signature = finding.signature,
                      .fault = finding.fault});
  return entries_.size() - 1;
}

void Findings::adoptFolder() {
  for (const std::string& path : findingsIn(options_.folder)) {
    const auto isThere = [&](const Entry& entry) { return entry.finding.path == path; };
    if (std::any_of(entries_.begin(), entries_.end(), isThere)) continue;
    try {
      addEntry(loadFinding(path));
    } catch (const ir::Error&) {
      // It is damaged, or from a newer passproof. Its name stays taken.
      entries_.push_back({.finding = {.id = path.substr(path.rfind('/') + 1), .path = path},
                          .signature = {.compiler = "unreadable"}});
    }
  }
}

Recorded Findings::count(std::size_t index, std::string problem) {
  Entry& entry = entries_[index];
  Finding& row = entry.finding;
  const bool isFirst = row.count++ == 0;
  if (isFirst) hitOrder_.push_back(index);
  if (!row.known && !row.path.empty()) {
    try {
      const OutputLock lock(options_.folder);
      addHits(row.path, 1);
    } catch (const ir::Error& error) {
      if (isFirst) problem = error.what();
    }
  }
  Recorded recorded{.finding = row, .problem = std::move(problem)};
  if (isFirst) recorded.fault = row.path.empty() ? entry.fault : savedAt(row.path, entry.fault);
  return recorded;
}

} // namespace passproof::fuzz
