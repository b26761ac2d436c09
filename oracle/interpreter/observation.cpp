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
  for (const Region& region : regions) {
    if (!region.isOutput) continue;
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
