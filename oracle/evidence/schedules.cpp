#include "passproof/oracle/evidence/schedules.h"

#include <algorithm>

#include "passproof/ir/types.h"

namespace passproof::oracle {
namespace {

constexpr std::uint64_t kScheduleFuel = 1U << 20U;
constexpr std::uint64_t kStepsForSchedules = 1U << 25U;

bool computesFloat(const Line& line) {
  const ir::Typing typing = ir::info(line.inst->op()).typing;
  return ir::isLanewise(line.inst->op()) &&
         (typing == ir::Typing::FloatCompare ||
          ir::scalarOf(line.inst->type())->is(ir::Op::FloatType));
}

/// What a buffer holds, whatever the places.
std::vector<std::uint64_t> sortedWords(const Region& region) {
  std::vector<std::uint64_t> words;
  words.reserve(region.words.size());
  for (const Cell word : region.words) words.push_back(word.bits);
  std::ranges::sort(words);
  return words;
}

bool holdOtherWords(const Observation& before, const Observation& after) {
  return std::ranges::any_of(before.regions, [&](const Region& region) {
    const auto other = std::ranges::find(after.regions, region.key, &Region::key);
    return region.kind == Region::Kind::Buffer && other != after.regions.end() &&
           sortedWords(region) != sortedWords(*other);
  });
}

} // namespace

std::string doubtAboutSchedules(Tester& tester, const Changes& changes) {
  const bool comparesWords = std::ranges::none_of(changes.added, computesFloat);
  Observation before;
  Observation after;
  std::uint64_t steps = 0;
  for (const Input& input : tester.leftToSchedule()) {
    if (steps > kStepsForSchedules) break;
    RunSettings settings = {.role = Role::After, .maxSteps = kScheduleFuel, .isCompared = true};
    tester.trial().before().run(input, settings, before);
    steps += before.steps;
    if (!before.finished() || !before.conflict.empty()) continue;
    settings.before = &before;
    tester.trial().after().run(input, settings, after);
    steps += after.steps;
    const std::string start = "where the schedule decides what `before` does, `after` ";
    if (!after.conflict.empty()) return start + "has " + after.conflict;
    if (after.status == Observation::Status::UndefinedBehaviour)
      return start + "meets " + after.explain();
    if (comparesWords && after.finished() && holdOtherWords(before, after))
      return start + "writes other words, and not only in another order";
  }
  return {};
}

} // namespace passproof::oracle
