#include "passproof/ir/slang/in/floats.h"

#include <charconv>
#include <cmath>
#include <set>
#include <string>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// The known values of this width that Slang would print so.
std::set<double> knownAs(const std::vector<double>& known, double printed, unsigned width) {
  std::set<double> alike;
  for (const double value : known) {
    if (std::abs(value - printed) <= std::abs(printed) * 1e-5 &&
        floatFromBits(floatToBits(value, width), width) == value &&
        fmt::format("{:g}", value) == fmt::format("{:g}", printed)) {
      alike.insert(value);
    }
  }
  return alike;
}

/// Such as 3 or 0.25.
bool isShortFraction(double value) {
  return std::abs(value) <= 1024 && std::trunc(value * 16) == value * 16;
}

} // namespace

Inst* printedFloat(Context& context, std::string_view text, Inst* type, std::string_view user) {
  double value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || end != text.data() + text.size()) {
    throw Unsupported("the float " + std::string(text));
  }
  if (value != 0 && !std::isinf(value)) {
    context.result.caveats.floats.push_back(fmt::format("{} {}", user, text));
    context.budget.spend(context.options.knownFloats.size() / 16);
    const std::set<double> alike = knownAs(context.options.knownFloats, value, bitWidth(type));
    if (alike.size() == 1) value = *alike.begin();
    if (alike.size() > 1 || (alike.empty() && !isShortFraction(value)))
      context.result.caveats.hasUnknownFloats = true;
  }
  return floatConst(type, value);
}

} // namespace passproof::ir::slang::in
