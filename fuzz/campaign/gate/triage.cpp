#include "passproof/fuzz/campaign/gate/triage.h"

#include <algorithm>

#include "passproof/fuzz/campaign/gate/hidden_faults.h"
#include "passproof/fuzz/findings/shared_code.h"
#include "passproof/fuzz/support/process/interrupt.h"

namespace passproof::fuzz {
namespace {

bool areSameBytes(const std::optional<Program>& one, const std::optional<Program>& other) {
  return one.has_value() == other.has_value() && (!one || one->bytes == other->bytes);
}

} // namespace

Triage::Triage(Checker& checker, FindingsOptions options, std::vector<KnownFault> known,
               const std::string& baselineExe)
    : checker_(&checker), plannedSeconds_(options.plannedSeconds),
      looksBehindAll_(options.examinesAll), findings_(checker, std::move(options)),
      inherited_(checker, {.reduces = false}), known_(std::move(known)), knownHits_(known_.size()) {
  if (!baselineExe.empty()) baseline_.emplace(checker.settings(), baselineExe);
}

template <typename Work> auto Triage::inTime(const Work& work) const {
  const AbandonWhen late([this] {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    return plannedSeconds_ && spent.count() >= *plannedSeconds_;
  });
  return work();
}

Triaged Triage::add(const Result& fault) {
  std::vector<Result> pending;
  Triaged triaged{.recorded = classify(fault, pending)};
  if (!triaged.recorded.finding.known && !looksBehindAll_) return triaged;
  const auto goOnAfter = [&](const Result& old) {
    std::optional<Result> later = inTime([&] { return checkLaterSteps(*checker_, old); });
    if (later) triaged.laterSteps.push_back(*later);
    if (later && oracle::isFault(later->verdict())) pending.push_back(std::move(*later));
  };
  goOnAfter(fault);
  // Each has fewer passes or fewer kinds of operation than the fault that it was behind.
  while (!pending.empty()) {
    Result next = std::move(pending.back());
    pending.pop_back();
    Recorded recorded = classify(next, pending);
    if (!recorded.finding.known && triaged.recorded.finding.known) {
      triaged.recorded = std::move(recorded);
      triaged.uncovered = next;
      if (!looksBehindAll_) break;
    }
    goOnAfter(next);
  }
  return triaged;
}

Recorded Triage::classify(const Result& fault, std::vector<Result>& behind) {
  using Answer = BaselineCompiler::Answer;
  const Answer answer = baseline_ ? inTime([&] { return baseline_->ask(fault); }) : Answer::Unclear;
  if (answer == Answer::SameFault) {
    Recorded old = inherited_.add(fault);
    old.finding.known = true;
    return old;
  }
  if (answer == Answer::NoFault) ++regressions_;
  if (answer == Answer::NoFault || (known_.empty() && !looksBehindAll_)) {
    return findings_.add(fault);
  }
  const Signature hit = signatureOf(fault);
  if (!couldBeKnown(hit) && !looksBehindAll_) return findings_.add(fault);

  std::optional<std::size_t> match = matchAtSight(fault, hit);
  if (!match) {
    Rewrite rewrite;
    std::optional<Recorded> fresh = findings_.add(fault, [&](const StoredFinding& reduced) {
      rewrite = reduced.signature.rewrite;
      match = matchReduced(reduced);
      return match.has_value();
    });
    if (match || looksBehindAll_) {
      // Reducing keeps one mistake, and the pass may have made two.
      const auto other = inTime([&] { return faultBehind(*checker_, fault, rewrite); });
      if (other) behind.push_back(*other);
    }
    if (fresh) return std::move(*fresh);
  }
  ++knownHits_[*match];
  return {.finding = rowOf(*match)};
}

bool Triage::couldBeKnown(const Signature& hit) const {
  return std::ranges::any_of(known_, [&](const KnownFault& known) {
    return std::ranges::any_of(known.examples, [&](const StoredFinding& example) {
      return haveOneSymptom(example.signature, hit);
    });
  });
}

/// A stack tells a crash with no reducing, and so does the very case that a finding holds.
std::optional<std::size_t> Triage::matchAtSight(const Result& fault, const Signature& hit) const {
  for (std::size_t index = 0; index < known_.size(); ++index) {
    for (const StoredFinding& example : known_[index].examples) {
      if (bucketOf(example.signature) != bucketOf(hit)) continue;
      const bool isItsCase = fault.before && areSameBytes(example.fault.before, fault.before) &&
                             areSameBytes(example.fault.after, fault.after);
      if (isItsCase || !needsRewrite(hit)) return index;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> Triage::matchReduced(const StoredFinding& hit) {
  for (const bool inItsPass : {true, false}) {
    for (std::size_t index = 0; index < known_.size(); ++index) {
      for (const StoredFinding& example : known_[index].examples) {
        if ((bucketOf(example.signature) == bucketOf(hit.signature)) != inItsPass) continue;
        // What does not repeat cannot be reduced, so the whole programs must be alike.
        const bool areFlaky = inItsPass && hit.flaky && example.flaky;
        if (!(areFlaky || (hit.reduced && example.reduced)) ||
            !explains(example.signature, hit.signature)) {
          continue;
        }
        if (inItsPass || shareTheMistake(*checker_, hit.fault, example.fault)) {
          return index;
        }
      }
    }
  }
  return std::nullopt;
}

Finding Triage::rowOf(std::size_t known) const {
  const StoredFinding& finding = known_[known].finding;
  return {.id = finding.id,
          .path = finding.path,
          .verdict = finding.fault.verdict(),
          .pass = finding.fault.pass,
          .count = knownHits_[known],
          .known = true,
          .flaky = finding.flaky,
          .reduced = finding.reduced};
}

std::vector<Finding> Triage::all() const {
  std::vector<Finding> rows = findings_.all();
  for (std::size_t index = 0; index < known_.size(); ++index) {
    if (knownHits_[index] != 0) rows.push_back(rowOf(index));
  }
  for (const Finding& old : inherited_.all()) rows.emplace_back(old).known = true;
  return rows;
}

} // namespace passproof::fuzz
