#include "passproof/oracle/interpreter/observation.h"

#include "passproof/ir/text.h"

namespace passproof::oracle {

Word wordOf(Cell cell) {
  const auto undefined = static_cast<std::uint32_t>(cell.undefinedBits(32));
  return {.bits = static_cast<std::uint32_t>(cell.bits) & ~undefined, .undefined = undefined};
}

Output Observation::output(const Input& input) const {
  Output result;
  if (!finished()) return result;
  const auto add = [&result](const Region& region) {
    std::vector<Word>& words = result[region.key];
    words.reserve(region.words.size());
    for (const Cell cell : region.words) words.push_back(wordOf(cell));
  };
  for (const Region& region : regions) {
    if (region.isOutput) add(region);
  }
  for (const auto& [address, word] : memory.written()) {
    std::vector<Word>& list = result[kMemoryKey];
    list.push_back({.bits = static_cast<std::uint32_t>(address)});
    list.push_back({.bits = static_cast<std::uint32_t>(address >> 32U)});
    list.push_back(wordOf(word));
  }
  if (discarded) result[kDiscardedKey] = {{.bits = 1}};
  if (!input.contains(kOthersKey)) return result;
  for (const std::vector<Region>* list : {&sharedSeen, &buffersSeen}) {
    for (const Region& region : *list) {
      if (!region.words.empty()) add(region);
    }
  }
  return result;
}

std::string Observation::explain() const {
  return place != nullptr ? std::string(cause) + " at " + ir::describe(*place) : cause;
}

} // namespace passproof::oracle
