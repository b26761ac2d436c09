#include "passproof/oracle/interpreter/observation.h"

#include "passproof/ir/text.h"

namespace passproof::oracle {
namespace {

bool wasOverwritten(const Region& region, const Input& input) {
  const auto given = input.find(region.key);
  const std::size_t length = given != input.end() ? given->second.size() : 0;
  for (std::size_t index = 0; index < region.words.size(); ++index) {
    const Word first{.bits = index < length ? given->second[index] : 0};
    if (wordOf(region.words[index]) != first) return true;
  }
  return false;
}

} // namespace

Word wordOf(Cell cell) {
  const auto undefined = static_cast<std::uint32_t>(cell.undefinedBits(32));
  return {.bits = static_cast<std::uint32_t>(cell.bits) & ~undefined, .undefined = undefined};
}

Output Observation::output(const Input& input) const {
  Output result;
  if (!finished()) return result;
  for (const Region& region : regions) {
    if (!region.isOutput && !wasOverwritten(region, input)) continue;
    std::vector<Word>& words = result[region.key];
    words.reserve(region.words.size());
    for (const Cell cell : region.words) words.push_back(wordOf(cell));
  }
  return result;
}

std::string Observation::explain() const {
  return place != nullptr ? std::string(cause) + " at " + ir::describe(*place) : cause;
}

} // namespace passproof::oracle
