#include "passproof/oracle/evidence/quads.h"

#include <algorithm>
#include <array>

#include "passproof/ir/outside/operation.h"

namespace passproof::oracle {
namespace {

/// How many lines are derivatives with this in their name.
std::ptrdiff_t derivativesIn(const std::vector<Line>& lines, std::string_view kind) {
  return std::ranges::count_if(lines, [kind](const Line& line) {
    return line.inst->is(ir::Op::Collective) &&
           line.inst->operand(0)->name().find(kind) != std::string::npos &&
           std::holds_alternative<ir::outside::Derivative>(operationOf(*line.inst));
  });
}

} // namespace

bool needsCurvedInputs(const Interface& before, const Changes& changes) {
  constexpr std::array kVarying = {"builtin.FragCoord", "builtin.PointCoord",
                                   "builtin.BaryCoordKHR", "builtin.BaryCoordNoPerspKHR"};
  const auto lost = [&changes](std::string_view kind) {
    return derivativesIn(changes.removed, kind) - derivativesIn(changes.added, kind);
  };
  const bool readsVarying = std::ranges::any_of(
      kVarying, [&before](const char* key) { return before.find(key) != nullptr; });
  return before.says("stage", "fragment") &&
         (lost("Fine") > std::max<std::ptrdiff_t>(lost(""), 0) || (readsVarying && lost("") > 0));
}

} // namespace passproof::oracle
