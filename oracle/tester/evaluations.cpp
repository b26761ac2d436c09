#include "passproof/oracle/tester/evaluations.h"

#include "passproof/ir/outside/float_notes.h"

namespace passproof::oracle {
namespace {

using Rounding = FloatEvaluation::Rounding;

ir::Flags atAnyWidth(const std::array<ir::Flags, 3>& flags) {
  return flags[0] | flags[1] | flags[2];
}

} // namespace

std::vector<FloatEvaluation> otherEvaluations(const FloatRecord& before, const FloatRecord& after,
                                              const ir::Module& afterModule) {
  std::vector<FloatEvaluation> evaluations;
  const ir::Flags given = atAnyWidth(after.given);
  if ((given & ir::Relaxed) != 0) evaluations.push_back({.halves = true});

  // Where all of `before` may be regrouped, its intervals are far wider than a rounding.
  const ir::Flags withheld = atAnyWidth(before.withheld);
  if ((withheld & (ir::Inexact | ir::Reassociate)) != 0 && (given & ir::Inexact) != 0) {
    evaluations.insert(evaluations.end(), {{Rounding::Down}, {Rounding::Up}});
  }

  // A move in `before` has no flags, yet in a shader it may flush, or lose a special value. That it
  // may not is known only from the operations around it.
  std::uint8_t flushes = 0;
  std::uint8_t losesSpecials = 0;
  for (const unsigned width : {16U, 32U, 64U}) {
    const unsigned slot = width / 32;
    const ir::Flags gained = after.given.at(slot) & before.withheld.at(slot);
    if ((gained & ir::FlushDenorms) != 0) flushes |= widthBit(width);
    if ((gained & ~before.given.at(slot) & ir::NoSpecials) != 0) losesSpecials |= widthBit(width);
  }
  if (flushes != 0) evaluations.push_back({.flushes = flushes});

  const bool fuses = (withheld & given & ir::Reassociate) != 0;
  if ((fuses || losesSpecials != 0) && !ir::outside::flagsAllowTooMuch(afterModule)) {
    if (fuses) evaluations.push_back({.fuses = true});
    if (losesSpecials != 0) evaluations.push_back({.losesSpecials = losesSpecials});
  }
  return evaluations;
}

std::string remarkOn(const FloatEvaluation& evaluation) {
  const std::string start = ", on a device that ";
  if (evaluation.halves) return start + "gives relaxed values 16 bits";
  if (evaluation.rounding == Rounding::Down) return start + "rounds down";
  if (evaluation.rounding == Rounding::Up) return start + "rounds up";
  if (evaluation.fuses) return start + "fuses products with sums";
  if (evaluation.flushes != 0) return start + "flushes denormals";
  if (evaluation.losesSpecials != 0) return start + "assumes away NaN, infinity and -0";
  return {};
}

} // namespace passproof::oracle
