#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace passproof::ir {

/// The functions that `math` can name: those with no one right result, which the prover leaves
/// uninterpreted. Each means what GLSL.std.450 says; `frem` and `fmod` are SPIR-V's own opcodes.
enum class MathFunction : std::uint8_t {
  // clang-format off
  Sqrt, InverseSqrt, Exp, Exp2, Log, Log2, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh,
  Acosh, Atanh, Round, Pow, Atan2, FRem, FMod,
  // clang-format on
};

inline constexpr std::array<std::string_view, 23> kMathNames = {
    "sqrt",  "inversesqrt", "exp",   "exp2", "log",   "log2", "sin",  "cos",
    "tan",   "asin",        "acos",  "atan", "sinh",  "cosh", "tanh", "asinh",
    "acosh", "atanh",       "round", "pow",  "atan2", "frem", "fmod"};

constexpr std::string_view nameOf(MathFunction function) {
  return kMathNames.at(static_cast<unsigned>(function));
}

constexpr unsigned arityOf(MathFunction function) {
  return function >= MathFunction::Pow ? 2 : 1;
}

constexpr std::optional<MathFunction> findMathFunction(std::string_view name) {
  for (unsigned index = 0; index < kMathNames.size(); ++index) {
    if (kMathNames.at(index) == name) return static_cast<MathFunction>(index);
  }
  return std::nullopt;
}

} // namespace passproof::ir
