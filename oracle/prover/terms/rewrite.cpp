// Reads the pattern rules, and applies them.

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "passproof/ir/error.h"
#include "passproof/oracle/prover/terms/rules.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::string_view kLetters = "abxyz";

struct Pattern {
  enum class Form : std::uint8_t { Number, AnyConstant, AnyTerm, Not, Operation };
  Form form = Form::Number;
  Kind kind = Kind::Const;
  /// The number, or the letter's place in `kLetters`.
  std::uint64_t value = 0;
  std::vector<Pattern> operands;
};

using Bindings = std::array<Term, kLetters.size()>;

Kind kindNamed(std::string_view name) {
  static constexpr auto kNames =
      std::to_array<std::pair<std::string_view, Kind>>({{"add", Kind::Add},
                                                        {"mul", Kind::Mul},
                                                        {"udiv", Kind::UDiv},
                                                        {"sdiv", Kind::SDiv},
                                                        {"urem", Kind::URem},
                                                        {"srem", Kind::SRem},
                                                        {"and", Kind::And},
                                                        {"or", Kind::Or},
                                                        {"xor", Kind::Xor},
                                                        {"shl", Kind::Shl},
                                                        {"lshr", Kind::LShr},
                                                        {"ashr", Kind::AShr},
                                                        {"eq", Kind::Eq},
                                                        {"ult", Kind::ULt},
                                                        {"slt", Kind::SLt}});
  const auto* found = std::ranges::find(kNames, name, &std::pair<std::string_view, Kind>::first);
  PASSPROOF_ASSERT(found != kNames.end());
  return found->second;
}

/// Takes one pattern from the front of `text`.
Pattern takePattern(std::string_view& text) {
  if (text.starts_with(' ')) text.remove_prefix(1);
  const std::string_view word = text.substr(0, text.find_first_of(" )"));
  text.remove_prefix(word.size());
  if (!word.starts_with('(')) {
    const std::size_t letter = kLetters.find(word);
    if (letter == std::string_view::npos) return {.value = std::stoull(std::string(word))};
    return {.form = letter < 2 ? Pattern::Form::AnyConstant : Pattern::Form::AnyTerm,
            .value = letter};
  }
  Pattern pattern{.form = Pattern::Form::Not};
  if (word != "(not")
    pattern = {.form = Pattern::Form::Operation, .kind = kindNamed(word.substr(1))};
  while (!text.starts_with(')')) pattern.operands.push_back(takePattern(text));
  text.remove_prefix(1);
  return pattern;
}

Pattern parsePattern(std::string_view text) {
  return takePattern(text);
}

struct ParsedRule {
  Pattern from;
  Pattern to;
  Pattern when;
};

const std::vector<ParsedRule>& rulesFor(Kind kind) {
  static const auto rules = [] {
    std::array<std::vector<ParsedRule>, kKindCount> byKind;
    for (const PatternRule& rule : patternRules()) {
      ParsedRule parsed{parsePattern(rule.from), parsePattern(rule.to),
                        parsePattern(rule.when.empty() ? "(eq 0 0)" : rule.when)};
      byKind.at(static_cast<unsigned>(parsed.from.kind)).push_back(std::move(parsed));
    }
    return byKind;
  }();
  return rules.at(static_cast<unsigned>(kind));
}

bool matchesOperation(const Graph& graph, const Pattern& pattern, const Node& node,
                      Bindings& bound);

bool matches(const Graph& graph, const Pattern& pattern, Term term, Bindings& bound) {
  const Node& node = graph[term];
  if (pattern.form == Pattern::Form::Operation) {
    return node.kind == pattern.kind && matchesOperation(graph, pattern, node, bound);
  }
  if (pattern.form != Pattern::Form::AnyTerm && node.kind != Kind::Const) return false;
  if (pattern.form == Pattern::Form::Number) {
    return node.payload == (pattern.value & ir::lowMask(node.width));
  }
  Term& binding = bound[pattern.value];
  if (binding == kNoTerm) binding = term;
  return binding == term;
}

bool matchesOperation(const Graph& graph, const Pattern& pattern, const Node& node,
                      Bindings& bound) {
  // The second pattern is the simpler one, and binds the letters that the first repeats.
  const auto inOrder = [&](Term first, Term second) {
    Bindings trial = bound;
    if (!matches(graph, pattern.operands[1], second, trial) ||
        !matches(graph, pattern.operands[0], first, trial)) {
      return false;
    }
    bound = trial;
    return true;
  };
  return inOrder(node.operands[0], node.operands[1]) ||
         (isCommutative(node.kind) && inOrder(node.operands[1], node.operands[0]));
}

Term build(Graph& graph, const Pattern& pattern, const Bindings& bound, unsigned width,
           Term (*combine)(Graph&, const Node&)) {
  if (pattern.form == Pattern::Form::Number) return graph.constant(width, pattern.value);
  if (pattern.operands.empty()) return bound[pattern.value];
  const Term first = build(graph, pattern.operands[0], bound, width, combine);
  if (pattern.form == Pattern::Form::Not) return combine(graph, {Kind::Xor, 1, {first, kTrue}});
  const Term second = build(graph, pattern.operands[1], bound, width, combine);
  const auto resultWidth = static_cast<std::uint8_t>(isComparison(pattern.kind) ? 1 : width);
  return combine(graph, {pattern.kind, resultWidth, {first, second}});
}

} // namespace

Term spellOut(Graph& graph, std::string_view pattern, unsigned width) {
  Bindings bound{};
  for (unsigned letter = 0; letter < bound.size(); ++letter) {
    bound.at(letter) = graph.variable(width, letter);
  }
  return build(graph, parsePattern(pattern), bound, width,
               [](Graph& in, const Node& node) { return in.verbatim(node); });
}

Term rewrite(Graph& graph, const Node& node) {
  const unsigned width = graph.width(node.operands[0]);
  const auto make = [](Graph& in, const Node& part) { return in.make(part); };
  if (width > 1) {
    for (const ParsedRule& rule : rulesFor(node.kind)) {
      Bindings bound{};
      if (matchesOperation(graph, rule.from, node, bound) &&
          build(graph, rule.when, bound, width, make) == kTrue) {
        return build(graph, rule.to, bound, width, make);
      }
    }
  }
  for (const ShapeRule& rule : shapeRules()) {
    if ((rule.kinds & bitOf(node.kind)) == 0) continue;
    if (const Term result = rule.apply(graph, node)) return result;
  }
  return kNoTerm;
}

} // namespace passproof::oracle::prover
