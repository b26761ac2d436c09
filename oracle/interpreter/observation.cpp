#include "passproof/oracle/interpreter/observation.h"

#include "passproof/ir/text.h"

namespace passproof::oracle {

Word wordOf(Cell cell) {
  const auto undefined = static_cast<std::uint32_t>(cell.undefinedBits(32));
  return {.bits = static_cast<std::uint32_t>(cell.bits) & ~undefined, .undefined = undefined};
}

Output Observation::output() const {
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
  for (const auto& [at, texel] : texels) {
    std::vector<Word>& list = result[kTexelsKey];
    for (const std::uint32_t part : at) list.push_back({.bits = part});
    for (const Cell word : texel.words) list.push_back(wordOf(word));
  }
  if (discarded != 0) result[kDiscardedKey] = {{.bits = discarded}};
  return result;
}

std::string Observation::explain() const {
  return place != nullptr ? std::string(cause) + " at " + ir::describe(*place) : cause;
}

} // namespace passproof::oracle
