#include "passproof/fuzz/compilers/builtin/worker/pass_table.h"

#include <algorithm>

#include "passproof/passes/registry.h"

namespace passproof::fuzz {

PassTable::PassTable(std::span<const passes::Pass> ownPasses)
    : passes_(passes::allPasses().begin(), passes::allPasses().end()) {
  for (const passes::Pass& own : ownPasses) {
    const auto same = std::find_if(passes_.begin(), passes_.end(),
                                   [&](const passes::Pass& pass) { return pass.name == own.name; });
    if (same == passes_.end()) {
      passes_.push_back(own);
    } else {
      *same = own;
    }
  }
}

const passes::Pass& PassTable::find(std::string_view name) const {
  for (const passes::Pass& pass : passes_) {
    if (pass.name == name) return pass;
  }
  throw ir::Error("there is no pass named " + std::string(name));
}

std::vector<std::string>
PassTable::randomOrder(const std::function<std::uint32_t(std::uint32_t)>& below) const {
  std::vector<std::string> order = passes::randomPipeline(below);
  // A user's own passes are what is under test, so each goes in wherever its needs can be met.
  for (const passes::Pass& own : std::span(passes_).subspan(passes::allPasses().size())) {
    std::size_t earliest = 0;
    unsigned missing = own.needs;
    while (missing != 0 && earliest < order.size()) missing &= ~find(order[earliest++]).gives;
    if (missing != 0) continue;
    const std::size_t place =
        earliest + below(static_cast<std::uint32_t>(order.size() - earliest + 1));
    order.emplace(order.begin() + static_cast<std::ptrdiff_t>(place), own.name);
  }
  return order;
}

std::vector<std::string> PassTable::orderFrom(std::string_view bytes) const {
  // A byte for each choice, so that a mutation moves one pass. Later rounds use them again.
  std::size_t used = 0;
  return randomOrder([&](std::uint32_t bound) {
    const std::size_t round = bytes.empty() ? used : used / bytes.size();
    const auto byte = static_cast<std::uint8_t>(bytes.empty() ? 0 : bytes[used % bytes.size()]);
    ++used;
    return static_cast<std::uint32_t>((byte + round * 7) % bound);
  });
}

} // namespace passproof::fuzz
