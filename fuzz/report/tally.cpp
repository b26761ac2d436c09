#include "passproof/fuzz/report/tally.h"

#include <algorithm>

namespace passproof::fuzz {
namespace {

std::string constructOf(const oracle::Judgement& judgement, const std::string& file) {
  const oracle::Reason reason = judgement.reason;
  if (reason != oracle::Reason::Import && reason != oracle::Reason::Interpreter &&
      reason != oracle::Reason::Unsupported)
    return {};
  std::string_view text = judgement.detail;
  if (text.starts_with(file)) text.remove_prefix(file.size());
  const std::size_t start = text.find_first_not_of("0123456789: ");
  text.remove_prefix(std::min(start, text.size()));
  for (const char* place : {" in Op", ", at ", " at ", " %", " (inputs", "\n"}) {
    text = text.substr(0, text.find(place));
  }
  return std::string(text);
}

void countStep(Tally& tally, const std::string& file, const Step& step) {
  const oracle::Judgement& judgement = step.judgement;
  ++tally.verdicts[judgement.verdict];
  if (judgement.verdict <= oracle::Verdict::Proved || oracle::isFault(judgement.verdict)) return;
  // A long campaign must not gather them without end.
  constexpr std::size_t kMostConstructs = 200;
  const std::string construct = constructOf(judgement, file);
  const bool isFull = tally.shortfalls.size() >= kMostConstructs;
  const auto known =
      std::find_if(tally.shortfalls.begin(), tally.shortfalls.end(), [&](const Shortfall& other) {
        return other.verdict == judgement.verdict && other.reason == judgement.reason &&
               (other.construct == construct || (isFull && other.construct.empty()));
      });
  if (known != tally.shortfalls.end()) {
    ++known->count;
    return;
  }
  tally.shortfalls.push_back({.verdict = judgement.verdict,
                              .reason = judgement.reason,
                              .construct = isFull ? "" : construct,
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
