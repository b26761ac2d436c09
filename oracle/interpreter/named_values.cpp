#include "passproof/oracle/interpreter/named_values.h"

#include <algorithm>
#include <span>

namespace passproof::oracle {
namespace {

using ir::Op;

/// Where nothing is known, this invocation's own value is the likeliest to keep the run going.
void fillUnknown(const NamedStep& named, const Cell* cells, std::span<Cell> result) {
  const auto own = std::find_if(
      named.operands.begin() + (named.operands.empty() || named.meaning == Meaning::Alone ? 0 : 1),
      named.operands.end(), [&](const TypedCells& it) { return it.type == named.result.type; });
  const bool takesOwn = named.op == Op::Collective && own != named.operands.end();
  for (std::size_t leaf = 0; leaf < result.size(); ++leaf) {
    result[leaf] = Cell::unknown(takesOwn ? cells[own->at + leaf].bits : 0);
  }
}

bool hasUndefinedOperand(const NamedStep& named, const Cell* cells) {
  return std::ranges::any_of(named.operands, [cells](const TypedCells& it) {
    return std::any_of(cells + it.at, cells + it.at + it.type->leafCount, [](Cell cell) {
      return cell.doubt != 0 && !cell.isLoose() && !cell.isAnyNan();
    });
  });
}

void settleDoubt(const NamedStep& named, const Cell* cells, std::span<Cell> result,
                 SharedState& shared) {
  const RunSettings& settings = shared.settings;
  const bool meetsUndefined = hasUndefinedOperand(named, cells);
  if (meetsUndefined && settings.role == Role::After) shared.observation->dependsOnChoice = true;
  for (Cell& cell : result) {
    if (settings.nearestFloats) cell.doubt = 0;
    if (!meetsUndefined || settings.role == Role::After) continue;
    const bool isUndefined = named.op != Op::Collective || settings.nearestFloats;
    cell = isUndefined ? Cell::undefined(cell.bits) : Cell::unknown(cell.bits);
  }
}

} // namespace

void evaluateNamed(const NamedStep& named, Cell* cells, SharedState& shared) {
  const std::span<Cell> result(cells + named.result.at, named.result.type->leafCount);
  if (named.meaning == Meaning::Alone && shared.others.isAlone) {
    std::copy_n(cells + named.operands.front().at, result.size(), result.begin());
    return;
  }
  if (named.meaning == Meaning::ImageValue) {
    const Textures::Lanes lanes = shared.textures.evaluate(named, cells, *shared.observation);
    std::copy_n(lanes.begin(), result.size(), result.begin());
  } else if (named.meaning == Meaning::Zero) {
    std::ranges::fill(result, Cell{});
  } else {
    fillUnknown(named, cells, result);
  }
  settleDoubt(named, cells, result, shared);
}

} // namespace passproof::oracle
