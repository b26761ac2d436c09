#include "passproof/oracle/verdict.h"

#include <array>

namespace passproof::oracle {
namespace {

constexpr std::array<std::string_view, 14> kVerdictNames = {
    "unchanged", "proved",   "bounded", "tested",  "undecided", "vacuous", "unsupported",
    "rejected",  "mismatch", "new-ub",  "invalid", "crash",     "hang",    "error"};
static_assert(kVerdictNames.size() == static_cast<unsigned>(Verdict::Error) + 1);

} // namespace

std::string_view nameOf(Verdict verdict) {
  return kVerdictNames.at(static_cast<unsigned>(verdict));
}

std::optional<Verdict> findVerdict(std::string_view name) {
  for (unsigned index = 0; index < kVerdictNames.size(); ++index) {
    if (kVerdictNames.at(index) == name) return static_cast<Verdict>(index);
  }
  return std::nullopt;
}

Judgement because(Verdict verdict, Reason reason) {
  return {.verdict = verdict, .reason = reason, .detail = std::string(sentenceOf(reason))};
}

Judgement outOfTimeBefore(std::string_view event) {
  return {.verdict = Verdict::Undecided,
          .reason = Reason::MaxTime,
          .detail = "--max-time ran out before " + std::string(event)};
}

} // namespace passproof::oracle
