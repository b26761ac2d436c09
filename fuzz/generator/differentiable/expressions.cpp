#include "passproof/fuzz/generator/differentiable/expressions.h"

#include <array>

#include <fmt/core.h>

namespace passproof::fuzz::differentiable {

std::string declare(Kind kind, const std::string& name) {
  constexpr std::array<std::string_view, kKindCount> kTypes = {
      "float", "float2", "float3", "float2x2", "float", "S", "S"};
  const bool isArray = kind == Kind::Array || kind == Kind::Records;
  return fmt::format("{} {}{}", kTypes.at(static_cast<std::size_t>(kind)), name,
                     isArray ? "[2]" : "");
}

std::string Expressions::constant() {
  return source_.pick({"1.0", "2.0", "3.0", "(-1.0)", "(-2.0)", "5.0"});
}

std::string Expressions::index(const Scope& scope, unsigned bound) {
  if (source_.percent(50)) return std::to_string(source_.below(bound));
  return fmt::format("{} % {}", source_.pick(scope.integers), bound);
}

std::string Expressions::condition(const Scope& scope) {
  // A half keeps whole numbers away from a tie.
  if (source_.percent(25)) {
    const std::string value = number(scope, 0);
    return fmt::format("{} > {}.5", value, source_.below(3));
  }
  const std::string left = source_.pick(scope.integers);
  const char* const relation = source_.pick({"==", "!=", "<", ">"});
  return fmt::format("{} {} {}", left, relation, source_.between(1, 2));
}

Part Expressions::part(const Scope& scope, Kind kind) {
  using enum Kind;
  Part part = source_.pick(scope.variables);
  while (part.kind != kind && part.kind != Float) {
    const std::string at = "[" + index(scope, part.kind == Triple ? 3 : 2) + "]";
    Part step = {Float, at};
    if (part.kind == Records) step = {Record, at};
    if (part.kind == Matrix) step = {Pair, at};
    if (part.kind == Record)
      step = source_.pick<Part>({{Array, ".a"}, {Pair, ".v"}, {Float, ".b"}});
    if (part.kind == Triple && source_.percent(50))
      step = {Pair, source_.pick({".xy", ".zx", ".yz"})};
    if (part.kind == Pair && (source_.percent(60) || part.name.ends_with("xy") ||
                              part.name.ends_with("zx") || part.name.ends_with("yz"))) {
      step = {Float, source_.pick({".x", ".y"})};
    }
    part = {step.kind, part.name + step.name};
  }
  return part;
}

std::string Expressions::fill(std::string_view form, std::initializer_list<Kind> kinds,
                              const Scope& scope, unsigned depth) {
  std::string text;
  std::size_t next = 0;
  for (const char letter : form) {
    text += letter == '$' ? of(kinds.begin()[next++ % kinds.size()], scope, depth)
                          : std::string(1, letter);
  }
  return text;
}

std::string Expressions::call(const Scope& scope, unsigned depth) {
  using enum Kind;
  if (!scope.helpers.empty() && source_.percent(50)) {
    const std::string helper = source_.pick(scope.helpers);
    return fill(fmt::format("{}($, $, {})", helper, source_.pick(scope.integers)), {Float}, scope,
                depth);
  }
  if (mayRound_ && source_.percent(60)) {
    return fill(source_.pick({"sin($)",
                              "cos($)",
                              "tanh($ / 4)",
                              "exp($ / 8)",
                              "atan($)",
                              "log(abs($) + 1.5)",
                              "sqrt(abs($) + 0.5)",
                              "rsqrt(abs($) + 0.5)",
                              "pow(abs($) + 0.5, $ / 4)",
                              "atan2($, $ + 0.5)",
                              "($ / ($ + 0.5))",
                              "rcp($ + 0.5)",
                              "smoothstep(-8.5, 8.5, $)",
                              "length(float2($, 0.5))",
                              "normalize(float2($, 0.5)).x",
                              "frac($ / 4 + 0.125)",
                              "saturate($ / 4 + 0.125)",
                              "distance(float2($, 0.5), float2($, 1))",
                              "reflect(float2($, $), float2($, 1)).y",
                              "asinh($)",
                              "exp2($ / 4)",
                              "log2(abs($) + 0.5)",
                              "max($, $ + 0.5)",
                              "clamp($, -1.5, 2.5)"}),
                {Float}, scope, depth);
  }
  switch (source_.below(5)) {
  case 0:
    return fill(source_.pick({"dot($, $)", "twice($).y", "mul(float2x2($, $), $).x"}), {Pair},
                scope, depth);
  case 1:
    return fill(source_.pick({"determinant($)", "mul($, $)[1].x", "transpose($)[0].y"}), {Matrix},
                scope, depth);
  case 2:
    return fill(source_.pick({"twice($).b", "weigh($)", "weigh(twice($))"}), {Record}, scope,
                depth);
  case 3: return fill("cross($, $).y", {Triple}, scope, depth);
  default:
    return fill(
        source_.pick({"detach($)", "twice($)", "ahead($)", "back($, $)",
                      "(no_diff plain(detach($)))", "lerp($, $, $)", "mad($, $, $)",
                      "scale(no_diff Scale(2), $)", "scale(no_diff Square(), $)", "through(n, $)"}),
        {Float}, scope, depth);
  }
}

std::string Expressions::number(const Scope& scope, unsigned depth) {
  if (depth == 0 || source_.percent(25))
    return source_.percent(12) ? constant() : part(scope, Kind::Float).name;
  if (source_.percent(25)) return call(scope, depth - 1);
  if (source_.percent(10))
    return fill("(" + condition(scope) + " ? $ : $)", {Kind::Float}, scope, depth - 1);
  return fill(source_.pick({"($ + $)", "($ - $)", "($ * $)", "($ * $)", "(-$)"}), {Kind::Float},
              scope, depth - 1);
}

std::string Expressions::composite(Kind kind, const Scope& scope, unsigned depth) {
  using enum Kind;
  const unsigned rest = depth == 0 ? 0 : depth - 1;
  if (depth != 0 && kind <= Matrix && source_.percent(60)) {
    return source_.percent(50)
               ? fill(source_.pick({"($ + $)", "($ * $)", "($ - $)"}), {kind}, scope, rest)
               : fill("($ * $)", {kind, Float}, scope, rest);
  }
  switch (kind) {
  case Float:
  case Pair: return fill(source_.pick({"float2($, $)", "float2($)"}), {Float}, scope, rest);
  case Triple: return fill("float3($, $)", {Pair, Float}, scope, rest);
  case Matrix: return fill("float2x2($, $)", {Pair}, scope, rest);
  case Array: return fill("pair($, $)", {Float}, scope, rest);
  case Record: return fill("S($, $, $, 2.0)", {Array, Pair, Float}, scope, rest);
  case Records: break;
  }
  return fill("pair($, $)", {Record}, scope, rest);
}

std::string Expressions::of(Kind kind, const Scope& scope, unsigned depth) {
  if (kind == Kind::Float) return number(scope, depth);
  const Part whole = part(scope, kind);
  return whole.kind == kind && source_.percent(60) ? whole.name : composite(kind, scope, depth);
}

} // namespace passproof::fuzz::differentiable
