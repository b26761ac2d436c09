#include "passproof/oracle/interpreter/named_values.h"

#include <algorithm>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/sample_blend.h"
#include "passproof/oracle/interpreter/step_image.h"

namespace passproof::oracle {
namespace {

using ir::outside::ImageVerb;

bool hasUndefinedOperand(const NamedStep& named, const Cell* cells) {
  return std::ranges::any_of(named.operands, [cells](const TypedCells& it) {
    return std::any_of(cells + it.at, cells + it.at + it.type->leafCount, [](Cell cell) {
      return cell.doubt != 0 && !cell.isLoose() && !cell.isAnyNan();
    });
  });
}

void settleDoubt(InvocationState& state, const NamedStep& named, std::span<Cell> result) {
  const RunSettings& settings = state.settings();
  const bool meetsUndefined = hasUndefinedOperand(named, state.cells.data());
  if (meetsUndefined && settings.role == Role::After) state.observation().dependsOnChoice = true;
  for (Cell& cell : result) {
    if (settings.nearestFloats && cell.isLoose()) cell.doubt = 0;
    if (meetsUndefined && settings.role == Role::Before) cell = Cell::undefined(cell.bits);
  }
}

/// Small numbers, which are the same in two programs that have had as many effects.
void invent(const InvocationState& state, const Type& type, std::span<Cell> result) {
  std::uint64_t seed = Choice::scramble(state.shared.pictures) + state.effects.size();
  auto cell = result.begin();
  for (const Leaf& leaf : naturalLeaves(type)) {
    seed = Choice::scramble(seed + 1);
    const unsigned width = leaf.type->width;
    *cell++ = {leaf.type->is(ir::Op::FloatType)
                   ? ir::floatToBits(static_cast<double>(1 + seed % 15) / 8, width)
                   : seed % 3 & ir::lowMask(width)};
  }
}

bool evaluateImage(InvocationState& state, const NamedStep& named,
                   const std::optional<Gradients>& gradients, Channels& result) {
  const Picture picture(state, named);
  result = kUnknownChannels;
  if (!picture.isSettled()) return true;
  switch (named.image.verb) {
  case ImageVerb::Sample:
  case ImageVerb::Gather:
    result = state.settings().blendsSamples ? blendOperands(state, named, gradients)
                                            : picture.sample(gradients);
    break;
  case ImageVerb::Size:
  case ImageVerb::Levels:
  case ImageVerb::Samples: result = picture.measure(); break;
  case ImageVerb::Fetch:
  case ImageVerb::Read:
    if (named.op == ir::Op::Observe) return readImage(state, named, result);
    result = picture.fetch(named.result.type->lane());
    break;
  case ImageVerb::Write:
  case ImageVerb::Update:
  case ImageVerb::Level: break;
  }
  return true;
}

} // namespace

bool evaluateNamed(InvocationState& state, const NamedStep& named,
                   const std::optional<Gradients>& gradients) {
  const std::span<Cell> result(state.cells.data() + named.result.at, named.result.type->leafCount);
  if (named.meaning == Meaning::ImageValue) {
    Channels channels;
    if (!evaluateImage(state, named, gradients, channels)) return false;
    std::copy_n(channels.begin(), result.size(), result.begin());
  } else if (named.meaning == Meaning::StartsAsHelper) {
    std::ranges::fill(result, Cell{state.shared.launch.isHelper(state.number) ? 1U : 0U});
  } else if (named.meaning == Meaning::Reply) {
    invent(state, *named.result.type, result);
  } else if (named.meaning == Meaning::OldValue) {
    std::ranges::fill(result, state.oldValue);
  } else {
    std::ranges::fill(result, named.meaning == Meaning::Zero ? Cell{} : Cell::unknown(0));
  }
  settleDoubt(state, named, result);
  return true;
}

} // namespace passproof::oracle
