#include "passproof/fuzz/findings/findings.h"

#include <algorithm>
#include <cmath>

#include "passproof/fuzz/findings/shared_code.h"
#include "passproof/fuzz/findings/variants.h"
#include "passproof/fuzz/support/process/interrupt.h"

namespace passproof::fuzz {
namespace {

double secondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

Findings::Findings(Checker& checker, FindingsOptions options)
    : checker_(&checker), options_(std::move(options)) {}

bool Findings::Entry::anySignature(const std::function<bool(const Signature&)>& holds) const {
  return holds(signature) || std::ranges::any_of(variants, holds);
}

std::vector<Finding> Findings::all() const {
  std::vector<Finding> hit;
  hit.reserve(hitOrder_.size());
  for (const std::size_t index : hitOrder_) hit.push_back(entries_[index].finding);
  return hit;
}

std::vector<std::vector<StoredFinding>> Findings::examples() const {
  std::vector<std::vector<StoredFinding>> all;
  all.reserve(hitOrder_.size());
  for (const std::size_t index : hitOrder_) all.push_back(entries_[index].examples);
  return all;
}

Recorded Findings::add(const Result& fault) {
  return add(fault, {}).value();
}

std::optional<Recorded> Findings::add(const Result& fault,
                                      const std::function<bool(const StoredFinding&)>& isOld) {
  const Signature rough = signatureOf(fault);
  Bucket& bucket = buckets_[bucketOf(rough)];
  ++bucket.hits;
  const std::optional<std::size_t> guess = likeliest(bucket, rough);
  const bool mayGoUnseen = isOld ? guess.has_value() : !bucket.entries.empty();
  if (mayGoUnseen && !isWorthReducing(bucket, !guess)) {
    return count(guess.value_or(bucket.entries.front()), {});
  }
  const auto began = std::chrono::steady_clock::now();
  ++bucket.reductions;
  StoredFinding finding = isOld && fault.original
                              ? findingFrom(fault, reduce(*checker_, fault), checker_->settings())
                              : examine(fault, !guess);
  if (isOld) {
    // Half a reduction looks like no known fault.
    throwIfInterrupted();
    if (isOld(finding)) return std::nullopt;
  }
  std::string problem;
  // What is not reduced has no rewrite to tell it from the others.
  const std::size_t index = finding.reduced || bucket.entries.empty()
                                ? place(finding, problem)
                                : guess.value_or(bucket.entries.front());
  keepExample(index, std::move(finding));
  if (std::count(bucket.entries.begin(), bucket.entries.end(), index) == 0) {
    bucket.entries.push_back(index);
  }
  secondsReducing_ += secondsSince(began);
  return count(index, std::move(problem));
}

/// A hit is known only if it is much like a stored program. So a finding keeps one of each sort.
void Findings::keepExample(std::size_t index, StoredFinding finding) {
  constexpr std::size_t kMostVariants = 32;
  Entry& entry = entries_[index];
  const auto covers = [&](const Signature& other) {
    return bucketOf(other) == bucketOf(finding.signature) && explains(other, finding.signature);
  };
  if (finding.reduced && !entry.anySignature(covers) && entry.variants.size() < kMostVariants) {
    entry.variants.push_back(finding.signature);
    try {
      if (!entry.finding.path.empty()) {
        const OutputLock lock(options_.folder);
        if (!isFull(lock)) saveVariant(entry.finding.path, finding, options_.scribe);
      }
    } catch (const ir::Error&) { // NOLINT(bugprone-empty-catch): the finding is whole without it.
    }
  }
  if (options_.examinesAll &&
      std::ranges::none_of(entry.examples, covers, &StoredFinding::signature)) {
    entry.examples.push_back(std::move(finding));
  }
}

bool Findings::isFull(const OutputLock& lock) const {
  return lock.bytes() >> 20U >= options_.mostMegabytes;
}

/// A run of unknown length may borrow a little, or its first faults would never be reduced.
double Findings::secondsLeft(bool mayBorrow) const {
  constexpr double kAssumedSeconds = 40;
  const double elapsed = secondsSince(start_);
  const double length = options_.plannedSeconds.value_or(std::max(elapsed, kAssumedSeconds));
  const double share = adapterNamed(checker_->settings().compiler.name).reducingShare;
  // Hits that an old finding could explain get an eighth at most, to leave time for new faults.
  return (mayBorrow ? share * length : std::min(elapsed, length) / 8) - secondsReducing_;
}

/// The commonest of the findings that could explain a hit.
std::optional<std::size_t> Findings::likeliest(const Bucket& bucket, const Signature& hit) const {
  std::optional<std::size_t> best;
  for (const std::size_t index : bucket.entries) {
    const Entry& entry = entries_[index];
    const auto isInHit = [&](const Signature& one) { return mayHold(hit.rewrite, one.rewrite); };
    if (!entry.finding.reduced || !entry.anySignature(isInHit)) continue;
    if (!best || entry.finding.count > entries_[*best].finding.count) best = index;
  }
  return best;
}

/// Hits that an old finding could explain are sampled, ever more thinly: a second cause may hide
/// among them.
bool Findings::isWorthReducing(const Bucket& bucket, bool looksNew) const {
  if (!options_.reduces) return false;
  const Entry& first = entries_[bucket.entries.front()];
  if (first.finding.reduced && !needsRewrite(first.signature)) return false;
  if (options_.examinesAll) return true;
  // A hang takes long to reduce, since each candidate sits out a time limit.
  const double alwaysSampled = first.signature.kind == FaultKind::Runaway ? 0 : 8;
  const auto hits = static_cast<double>(bucket.hits);
  const double samples = std::max(std::sqrt(hits), std::min(hits, alwaysSampled));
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
    return entry.finding.reduced && finding.reduced &&
           entry.anySignature([&](const Signature& other) {
             return bucketOf(other) == bucketOf(signature) && areAkin(other, signature);
           });
  };
  const auto cannotBeToldApart = [&](const Entry& entry) {
    return !(entry.finding.reduced && finding.reduced) &&
           bucketOf(entry.signature) == bucketOf(signature);
  };
  const auto sharesCode = [&](const Entry& entry) {
    return entry.finding.reduced && finding.reduced && areAkin(entry.signature, signature) &&
           shareTheMistake(*checker_, finding.fault, entry.fault);
  };
  if (const std::optional<std::size_t> index = find(isSame)) return index;
  if (const std::optional<std::size_t> index = find(sharesCode)) return index;
  return find(cannotBeToldApart);
}

std::size_t Findings::place(StoredFinding finding, std::string& problem) {
  const auto needsNoSaving = [&](std::optional<std::size_t> index) {
    return index && (entries_[*index].finding.reduced || !finding.reduced);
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
  if (row.path.empty() && isFull(lock)) {
    throw ir::Error(options_.folder + " has reached its limit of " +
                    std::to_string(options_.mostMegabytes) + " MB");
  }
  finding.id = row.id;
  finding.path = options_.folder + (options_.folder.ends_with('/') ? "" : "/") + row.id;
  // `count` adds the hit in hand.
  finding.count =
      isFinding(finding.path) && !row.path.empty() ? loadFinding(finding.path).count : 0;
  saveFinding(finding, options_.scribe);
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
      const StoredFinding finding = loadFinding(path);
      std::vector<Signature> variants;
      for (const StoredFinding& variant : variantsOf(path)) variants.push_back(variant.signature);
      entries_[addEntry(finding)].variants = std::move(variants);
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
  if (!row.path.empty()) {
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
