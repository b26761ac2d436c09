#include "passproof/oracle/reason.h"

#include <algorithm>
#include <array>

namespace passproof::oracle {
namespace {

struct ReasonRow {
  Reason reason;
  std::string_view name;
  std::string_view sentence;
};

constexpr std::array kReasons = {
    ReasonRow{Reason::None, "", ""},
#define REASON(enumerator, name, sentence) ReasonRow{Reason::enumerator, name, sentence},
#include "passproof/oracle/reasons.def"
#undef REASON
};

constexpr bool isWellFormed(const ReasonRow& row) {
  return (row.reason == Reason::None || !row.sentence.empty()) &&
         std::ranges::count(kReasons, row.name, &ReasonRow::name) == 1;
}
static_assert(std::ranges::all_of(kReasons, isWellFormed),
              "each reason needs a name of its own and a sentence");

} // namespace

std::string_view nameOf(Reason reason) {
  return kReasons.at(static_cast<std::size_t>(reason)).name;
}

std::string_view sentenceOf(Reason reason) {
  return kReasons.at(static_cast<std::size_t>(reason)).sentence;
}

std::optional<Reason> findReason(std::string_view name) {
  const auto* const row = std::ranges::find(kReasons, name, &ReasonRow::name);
  return row != kReasons.end() ? std::optional(row->reason) : std::nullopt;
}

} // namespace passproof::oracle
