#include "passproof/fuzz/compilers/builtin/worker/pass_table.h"

#include <algorithm>

#include "passproof/passes/registry.h"

namespace passproof::fuzz {

PassTable::PassTable(std::span<const passes::Pass> ownPasses)
    : passes_(passes::allPasses().begin(), passes::allPasses().end()) {
  for (const passes::Pass& own : ownPasses) {
    own_.push_back(own.name);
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

std::vector<PassInfo> PassTable::offered() const {
  std::vector<PassInfo> all;
  all.reserve(passes_.size() + passes::allPipelines().size());
  for (const passes::Pass& pass : passes_) {
    all.push_back({.name = std::string(pass.name),
                   .help = std::string(pass.help),
                   .needs = pass.needs,
                   .gives = pass.gives,
                   .isOwn = std::ranges::count(own_, pass.name) != 0});
  }
  for (const passes::Pipeline& pipeline : passes::allPipelines()) {
    all.push_back({.name = std::string(pipeline.name),
                   .help = std::string(pipeline.help),
                   .members = {pipeline.passes.begin(), pipeline.passes.end()}});
  }
  return all;
}

} // namespace passproof::fuzz
