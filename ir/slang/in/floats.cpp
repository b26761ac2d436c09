#include "passproof/ir/slang/in/floats.h"

#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// The only known value of this width that Slang would print so.
std::optional<double> onlyKnown(const std::vector<double>& known, double printed, unsigned width) {
  std::optional<double> only;
  for (const double value : known) {
    if (std::abs(value - printed) > std::abs(printed) * 1e-5 ||
        floatFromBits(floatToBits(value, width), width) != value ||
        fmt::format("{:g}", value) != fmt::format("{:g}", printed)) {
      continue;
    }
    if (only && *only != value) return std::nullopt;
    only = value;
  }
  return only;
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
    value = onlyKnown(context.options.knownFloats, value, bitWidth(type)).value_or(value);
  }
  return floatConst(type, value);
}

} // namespace passproof::ir::slang::in
