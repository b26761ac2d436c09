#include "passproof/fuzz/generator/differentiable/differentiable.h"

#include <array>

#include <fmt/core.h>

#include "passproof/fuzz/generator/differentiable/expressions.h"

namespace passproof::fuzz {

namespace differentiable {
namespace {

/// A declaration is written only if something mentions its word.
constexpr auto kLibrary = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"through(", "[Differentiable] float through(int n, float x) {\n"
                 "  IMap map = no_diff Square();\n  if (n > 1) map = no_diff Scale(3);\n  return "
                 "map.apply(x);\n}\n"},
    {"scale(",
     "[Differentiable] float scale<M : IMap>(M map, float x) { return map.apply(x) + x; }\n"},
    {"Scale(",
     "struct Scale : IMap { int by; [Differentiable] float apply(float x) { return x * by; } }\n"},
    {"Square(",
     "struct Square : IMap { [Differentiable] float apply(float x) { return x * x; } }\n"},
    {"IMap", "interface IMap { [Differentiable] float apply(float x); }\n"},
    {"twice(", "[Differentiable] T twice<T : IDifferentiable>(T x) { T kept[2] = { x, x }; return "
               "kept[1]; }\n"},
    {"pair(", "[Differentiable] T[2] pair<T : IDifferentiable>(T a, T b) { return { a, b }; }\n"},
    {"weigh(", "[Differentiable] float weigh(S s) { return s.a[1] * s.c + s.v.x * s.b; }\n"},
    {"swap(",
     "[Differentiable] void swap(inout float a, out float b, float c) { b = a * c; a = c - a; }\n"},
    {"plain(", "float plain(float x) { return x * 2; }\n"},
    {"ahead(",
     "DifferentialPair<float> slope(DifferentialPair<float> x) { return diffPair(x.p + 1, x.d * "
     "3); }\n"
     "[Differentiable] [ForwardDerivative(slope)] float ahead(float x) { return x + 1; }\n"},
    {"back(",
     "void pull(inout DifferentialPair<float> x, inout DifferentialPair<float> y, float d) {\n"
     "  x = diffPair(x.p, d * 2); y = diffPair(y.p, d * x.p);\n}\n"
     "[Differentiable] [BackwardDerivative(pull)] float back(float x, float y) { return x - y; "
     "}\n"},
});

constexpr std::string_view kHeading = R"(StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
struct S : IDifferentiable { float a[2]; float2 v; float b; no_diff float c; }
)";

class Functions {
public:
  Functions(ByteSource& source, bool mayRound) : source_(source), expressions_(source, mayRound) {}

  /// It takes two floats and an integer, and later ones may call it.
  std::string next(const std::string& name, unsigned statements) {
    Scope scope{.variables = {{Kind::Float, "x"}, {Kind::Float, "y"}},
                .integers = {"n"},
                .helpers = helpers_};
    left_ = statements;
    std::string body;
    for (unsigned count = source_.between(1, 3); count != 0; --count) body += declaration(scope);
    while (left_ != 0) body += statement(scope, 0, false);
    const std::string result = expressions_.of(Kind::Float, scope, 1);
    const std::string more = expressions_.part(scope, Kind::Float).name;
    helpers_.push_back(name);
    return fmt::format(
        "[Differentiable] float {}(float x, float y, int n) {{\n{}return {} + {};\n}}\n", name,
        body, result, more);
  }

private:
  std::string newName(char letter) { return letter + std::to_string(names_++); }

  std::string declaration(Scope& scope) {
    const Variable variable{static_cast<Kind>(source_.below(kKindCount)), newName('v')};
    const std::string value = expressions_.of(variable.kind, scope, 1);
    scope.variables.push_back(variable);
    return fmt::format("{} = {};\n", declare(variable.kind, variable.name), value);
  }

  std::string assignment(Scope& scope) {
    const Part target = expressions_.part(
        scope, source_.percent(50) ? Kind::Float : static_cast<Kind>(source_.below(kKindCount)));
    if (target.kind == Kind::Float && source_.percent(10)) {
      const std::string value = expressions_.of(Kind::Float, scope, 1);
      const std::string name = newName('v');
      scope.variables.push_back({Kind::Float, name});
      return fmt::format("float {0}; swap({1}, {0}, {2});\n", name, target.name, value);
    }
    const char* const sign =
        target.kind <= Kind::Matrix ? source_.pick({"=", "=", "+=", "-=", "*="}) : "=";
    return fmt::format("{} {} {};\n", target.name, sign,
                       expressions_.of(target.kind, scope, source_.between(0, 2)));
  }

  std::string block(Scope scope, unsigned depth, bool isInLoop) {
    std::string text = "{\n";
    for (unsigned count = source_.between(1, 3); count != 0; --count)
      text += statement(scope, depth + 1, isInLoop);
    return text + "}\n";
  }

  /// None takes more than four rounds.
  std::string loop(Scope scope, unsigned depth) {
    const std::string counter = newName('i');
    const std::string bound =
        source_.percent(30) ? std::to_string(source_.between(1, 3)) : source_.pick(scope.integers);
    const std::string start = source_.percent(20) ? source_.pick(scope.integers) : "0";
    scope.integers.push_back(counter);
    const std::string also = source_.percent(12) ? " && " + expressions_.condition(scope) : "";
    const unsigned form = source_.below(10);
    const std::string body = block(scope, depth, form > 1);
    if (form == 0)
      return fmt::format("int {0} = 0;\n[MaxIters(4)] do {{ {1} {0}++; }} while ({0} < {2});\n",
                         counter, body, bound);
    if (form == 1)
      return fmt::format("int {0} = {1};\n[MaxIters(4)] while ({0} < {2}{3}) {{ {4} {0}++; }}\n",
                         counter, start, bound, also, body);
    if (form == 2)
      return fmt::format("[MaxIters(4)] for (int {0} = {1}; {0} > 0{2}; {0}--) {3}", counter, bound,
                         also, body);
    if (form == 3)
      return fmt::format("[ForceUnroll] for (int {0} = 0; {0} < 2; {0}++) {1}", counter, body);
    return fmt::format("[MaxIters(4)] for (int {0} = {1}; {0} < {2}{3}; {0}++) {4}", counter, start,
                       bound, also, body);
  }

  std::string choice(const Scope& scope, unsigned depth) {
    std::string text = fmt::format("switch ({}) {{\n", source_.pick(scope.integers));
    for (const char* label : {"case 0:", "case 2:", source_.pick({"default:", "case 1:"})}) {
      text += label + block(scope, depth, false);
      if (!source_.percent(4)) text += "break;\n";
    }
    return text + "}\n";
  }

  std::string statement(Scope& scope, unsigned depth, bool isInLoop) {
    constexpr unsigned kDeepest = 3;
    const bool mayNest = left_ > 1 && depth < kDeepest;
    left_ -= left_ != 0 ? 1 : 0;
    if (mayNest && source_.percent(30)) return loop(scope, depth);
    if (mayNest && source_.percent(8)) return choice(scope, depth);
    if (source_.percent(10)) return declaration(scope);
    if (!source_.percent(25)) return assignment(scope);
    const std::string test = "if (" + expressions_.condition(scope) + ") ";
    if (isInLoop && source_.percent(50)) return test + source_.pick({"break;\n", "continue;\n"});
    if (!mayNest || source_.percent(20))
      return test + "return " + expressions_.of(Kind::Float, scope, 1) + ";\n";
    const std::string first = test + block(scope, depth, isInLoop);
    return source_.percent(50) ? first + "else " + block(scope, depth, isInLoop) : first;
  }

  ByteSource& source_;
  Expressions expressions_;
  std::vector<std::string> helpers_;
  unsigned names_ = 0;
  unsigned left_ = 0;
};

std::string mainFor(bool isBackward, bool mayRound) {
  const std::string_view derivative =
      isBackward ? "var dx = diffPair(x); var dy = diffPair(y);\nbwd_diff(f)(dx, dy, n, "
                   "1.0);\nfloat byX = dx.d, byY = dy.d;\n"
                 : "float byX = fwd_diff(f)(diffPair(x, 1.0), diffPair(y, 0.0), n).d;\nfloat byY = "
                   "fwd_diff(f)(diffPair(x, 0.0), diffPair(y, 1.0), n).d;\n";
  return fmt::format("[shader(\"compute\")] [numthreads(1, 1, 1)]\nvoid main() {{\n"
                     "float x = float(int(input[0] & 7) - 2), y = float(int(input[1] & 7) - "
                     "2);\nint n = int(input[2] & 3);\n"
                     "{0}output[0] = {1}(byX));\noutput[1] = {1}(byY));\n}}\n",
                     derivative, mayRound ? "asuint(float" : "uint(int");
}

} // namespace
} // namespace differentiable

std::string generateDifferentiable(ByteSource& source) {
  const bool mayRound = source.percent(25);
  differentiable::Functions functions(source, mayRound);
  std::string text;
  for (unsigned helper = source.below(3); helper != 0; --helper) {
    text += functions.next("g" + std::to_string(helper), source.between(1, 3));
  }
  const bool isHigher = source.percent(12);
  text += functions.next(isHigher ? "h" : "f", source.between(2, isHigher ? 4 : 8));
  // A custom derivative has no derivative of its own.
  if (isHigher) {
    for (const std::string custom : {"ahead(", "back("}) {
      for (std::size_t at = text.find(custom); at != std::string::npos; at = text.find(custom)) {
        text.replace(at, custom.size(), custom == "back(" ? "mad(2.0, " : "twice(");
      }
    }
    text += "[Differentiable] float f(float x, float y, int n) {\nreturn fwd_diff(h)(diffPair(x, "
            "1.0), diffPair(y, 2.0), n).d;\n}\n";
  }
  text += differentiable::mainFor(source.percent(80), mayRound);
  for (const auto& [word, declaration] : differentiable::kLibrary) {
    if (text.find(word) != std::string::npos) text.insert(0, declaration);
  }
  return std::string(differentiable::kHeading) + text;
}

} // namespace passproof::fuzz
