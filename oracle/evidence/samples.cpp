#include "passproof/oracle/evidence/samples.h"

#include <algorithm>
#include <ranges>

#include "passproof/ir/outside/operation.h"

namespace passproof::oracle {
namespace {

constexpr std::uint64_t kBlendFuel = 1U << 20U;
constexpr std::uint64_t kStepsForSamples = 1U << 24U;

bool isSample(const Line& line) {
  const ir::outside::Operation operation = operationOf(*line.inst);
  const auto* image = std::get_if<ir::outside::Image>(&operation);
  return image != nullptr && (image->verb == ir::outside::ImageVerb::Sample ||
                              image->verb == ir::outside::ImageVerb::Gather);
}

} // namespace

bool samplesElsewhere(Tester& tester, const Changes& changes) {
  if (std::ranges::none_of(changes.all, isSample) &&
      std::ranges::none_of(changes.removed, isSample))
    return false;
  Trial trial(tester.trial().before().entry(), tester.trial().after().entry());
  trial.blendSamples();
  // The last inputs have whole quads.
  return std::ranges::any_of(std::views::reverse(tester.agreeing()), [&](const Input& input) {
    return trial.stepsTaken() < kStepsForSamples &&
           trial.run(input, kBlendFuel) == Outcome::Mismatch;
  });
}

} // namespace passproof::oracle
