#include "passproof/fuzz/generator/body/flow.h"

#include <algorithm>
#include <utility>

namespace passproof::fuzz::generator {

void Flow::spend(std::uint32_t statements) {
  remaining_ -= std::min(remaining_, statements);
}

void Flow::openIf(const Exit& merge) {
  open_.push_back({exits_.size(), level_});
  exits_.push_back(merge);
}

void Flow::openLoopOrSwitch(const std::vector<Exit>& exits) {
  open_.push_back({exits_.size(), level_});
  exits_.insert(exits_.end(), exits.begin(), exits.end());
  ++level_;
}

void Flow::closeConstruct() {
  exits_.resize(open_.back().exits);
  level_ = open_.back().level;
  open_.pop_back();
}

void Flow::withPlan(Plan plan, const Step& construct) {
  constexpr std::uint32_t kStatementsInPlan = 2;
  plan_ = std::move(plan);
  spend(kStatementsInPlan);
  construct();
  plan_.clear();
}

void Flow::planFirst(Step step) {
  plan_.insert(plan_.begin(), std::move(step));
}

void Flow::followPlan() {
  while (hasPlan()) {
    // Taken out before it runs, since it may follow the rest of the plan itself.
    const Step next = std::move(plan_.front());
    plan_.erase(plan_.begin());
    next();
  }
}

} // namespace passproof::fuzz::generator
