#include "passproof/fuzz/campaign/tally.h"

#include <algorithm>

namespace passproof::fuzz {
namespace {

void countStep(Tally& tally, const std::string& file, const Step& step) {
  const oracle::Judgement& judgement = step.judgement;
  ++tally.verdicts[judgement.verdict];
  if (judgement.verdict <= oracle::Verdict::Proved || oracle::isFault(judgement.verdict)) return;
  const auto known =
      std::find_if(tally.shortfalls.begin(), tally.shortfalls.end(), [&](const Shortfall& other) {
        return other.verdict == judgement.verdict && other.reason == judgement.reason;
      });
  if (known != tally.shortfalls.end()) {
    ++known->count;
    return;
  }
  tally.shortfalls.push_back({.verdict = judgement.verdict,
                              .reason = judgement.reason,
                              .count = 1,
                              .file = file,
                              .pass = step.pass,
                              .detail = judgement.detail});
}

} // namespace

void Tally::add(const Result& result) {
  ++programs;
  ++programVerdicts[result.verdict()];
  if (result.steps.empty()) countStep(*this, result.file, {.judgement = result.judgement});
  std::map<std::string_view, bool> changedBy;
  for (const Step& step : result.steps) {
    countStep(*this, result.file, step);
    if (step.pass.empty()) continue;
    ++passes[step.pass].verdicts[step.judgement.verdict];
    changedBy[step.pass] |= step.changed;
  }
  for (const auto& [name, changed] : changedBy) {
    PassTally& pass = passes[std::string(name)];
    ++pass.programsGiven;
    if (changed) ++pass.programsChanged;
  }
}

} // namespace passproof::fuzz
