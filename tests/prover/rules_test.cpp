// Z3 proves what the term graph does as it builds terms.

#include <map>
#include <random>

#include "passproof/oracle/prover/solver/linear.h"
#include "passproof/oracle/prover/solver/simulation.h"
#include "passproof/oracle/prover/solver/solver.h"
#include "passproof/oracle/prover/terms/rules.h"
#include "support.h"

namespace passproof::oracle::prover {
namespace {

using testing::wantsFullTrust;

/// Whether two terms are equal wherever `care` holds. The query is built without the rules.
bool provesEqual(Solver& solver, Graph& graph, Term left, Term right, Term care = kTrue) {
  if (graph.width(left) != graph.width(right)) return false;
  const Term equal = graph.verbatim({Kind::Eq, 1, {left, right}});
  const Term differ = graph.verbatim({Kind::Xor, 1, {equal, kTrue}});
  return solver.decide(graph, {"rule", {care, differ}, 200'000'000}) == Answer::Status::No;
}

bool provesRule(Solver& solver, const PatternRule& rule, unsigned width) {
  Graph graph;
  const Term from = spellOut(graph, rule.from, width);
  const Term to = spellOut(graph, rule.to, width);
  return provesEqual(solver, graph, from, to,
                     rule.when.empty() ? kTrue : spellOut(graph, rule.when, width));
}

TEST(Rules, Z3ProvesEachPattern) {
  Solver solver;
  for (const PatternRule& rule : patternRules()) {
    // Products and quotients of free values are out of a solver's reach at the wider widths.
    const bool isHard = rule.from.find("mul x a") != std::string::npos ||
                        rule.from.starts_with("(mul (add x a)") || rule.from.starts_with("(urem") ||
                        rule.from.starts_with("(shl x");
    for (const unsigned width : {2U, 5U, 8U, 16U, 32U, 64U}) {
      if (width > (isHard ? 5U : wantsFullTrust() ? 64U : 16U)) break;
      EXPECT_TRUE(provesRule(solver, rule, width)) << rule.from << " at " << width << " bits";
    }
  }
}

TEST(Rules, Z3RefusesAWrongPattern) {
  Solver solver;
  EXPECT_FALSE(provesRule(solver, {"(urem x a)", "(and x (add a -1))"}, 8));
  EXPECT_FALSE(provesRule(solver, {"(ult a x)", "(not (ult x (add a 1)))"}, 8));
}

/// Random terms, rich in the shapes that packing and branching make.
class RandomTerms {
public:
  RandomTerms(Graph& graph, unsigned seed) : graph_(graph), random_(seed) {}

  /// A node whose operands are made by the graph, and that is itself left as it is.
  Node node(unsigned width, unsigned depth) {
    const auto size = static_cast<std::uint8_t>(width);
    const auto kind = static_cast<Kind>(static_cast<unsigned>(Kind::Add) + below(kKindCount - 4));
    if (isComparison(kind)) {
      return width == 1 ? binary(kind, 1, anyWidth(), depth) : extraction(width, depth);
    }
    switch (kind) {
    case Kind::Extract: return extraction(width, depth);
    case Kind::ZExt:
    case Kind::SExt:
      if (width == 1) break;
      return {kind, size, {below(2) == 0 ? term(narrower(width), depth) : truncated(width)}};
    case Kind::Concat:
      if (width == 1) break;
      return halves(width, depth);
    case Kind::Branch:
    case Kind::Select:
      return {Kind::Branch, size, {term(1, depth), term(width, depth), term(width, depth)}};
    case Kind::Or:
      if (width > 2 && below(2) == 0) return packed(width, depth);
      [[fallthrough]];
    default:
      // Wide products and quotients would take Z3 minutes.
      return binary(width > 8 && kind <= Kind::SRem ? Kind::And : kind, size, width, depth);
    }
    return binary(Kind::Xor, size, width, depth);
  }

  Term term(unsigned width, unsigned depth) {
    const unsigned choice = below(8);
    if (choice == 0 || (depth == 0 && choice < 3)) return constant(width);
    if (depth == 0 || choice == 1) return graph_.variable(width, 100 * width + below(2));
    return graph_.make(node(width, depth - 1));
  }

  unsigned anyWidth() { return std::array{1U, 4U, 8U, 8U, 16U}.at(below(5)); }

private:
  unsigned below(unsigned count) { return static_cast<unsigned>(random_() % count); }
  unsigned narrower(unsigned width) { return below(2) == 0 ? width / 2 : 1 + below(width - 1); }

  Term constant(unsigned width) {
    const std::uint64_t power = std::uint64_t{1} << below(width);
    const std::array<std::uint64_t, 6> values = {0,         power,        power - 1,
                                                 0 - power, below(width), random_()};
    return graph_.constant(width, values.at(below(6)));
  }

  Node binary(Kind kind, std::uint8_t size, unsigned width, unsigned depth) {
    return {kind, size, {term(width, depth), below(2) == 0 ? constant(width) : term(width, depth)}};
  }

  Node extraction(unsigned width, unsigned depth) {
    if (width >= 16) return binary(Kind::LShr, static_cast<std::uint8_t>(width), width, depth);
    const unsigned whole = width < 8 && below(2) == 0 ? 8 : 16;
    const unsigned low = below(2) == 0 ? 0 : below(whole - width + 1);
    Term source = below(8) == 0 ? choiceOfPacked(whole) : term(whole, depth);
    if (below(8) == 0) source = graph_.binaryWith(Kind::Shl, source, below(whole));
    return {Kind::Extract, static_cast<std::uint8_t>(width), {source}, low};
  }

  Term truncated(unsigned width) {
    const Term small = graph_.binary(Kind::URem, term(width, 0), constant(width));
    return graph_.extract(small, 0, narrower(width));
  }

  Term choiceOfPacked(unsigned width) {
    return graph_.make(
        {Kind::Branch, 0, {term(1, 0), graph_.make(packed(width, 0)), term(width, 0)}});
  }

  Node halves(unsigned width, unsigned depth) {
    const auto size = static_cast<std::uint8_t>(width);
    const unsigned low = narrower(width);
    if (below(2) == 0) return {Kind::Concat, size, {term(low, depth), term(width - low, depth)}};
    const std::array parts = {term(1, 0), term(width, 0), term(width, 0)};
    const auto part = [&](unsigned from, unsigned count) {
      return graph_.choose(parts[0], graph_.extract(parts[1], from, count),
                           graph_.extract(parts[2], from, count));
    };
    return {Kind::Concat, size, {part(0, low), part(low, width - low)}};
  }

  Node packed(unsigned width, unsigned depth) {
    const unsigned low = narrower(width);
    const Term high =
        graph_.resize(term(below(2) == 0 ? width - low : narrower(width), depth), width);
    const Term shifted = graph_.binaryWith(Kind::Shl, high, below(4) == 0 ? below(width) : low);
    return {Kind::Or,
            static_cast<std::uint8_t>(width),
            {graph_.resize(term(low, depth), width), shifted}};
  }

  Graph& graph_;
  std::mt19937 random_;
};

TEST(Rules, Z3ProvesEachShapeRuleWhereItApplies) {
  const unsigned wanted = wantsFullTrust() ? 500 : 25;
  Solver solver;
  std::map<std::string_view, unsigned> proofs;
  for (unsigned seed = 0; seed < 400 * wanted; ++seed) {
    Graph graph;
    RandomTerms terms(graph, seed);
    const Node node = terms.node(terms.anyWidth(), 2);
    if (node.kind == Kind::Branch) continue;
    for (const ShapeRule& rule : shapeRules()) {
      if ((rule.kinds & bitOf(node.kind)) == 0 || proofs[rule.name] == wanted) continue;
      const Term result = rule.apply(graph, node);
      if (result == kNoTerm) continue;
      ASSERT_TRUE(provesEqual(solver, graph, graph.verbatim(node), result))
          << rule.name << ", seed " << seed;
      ++proofs[rule.name];
    }
  }
  for (const ShapeRule& rule : shapeRules()) EXPECT_GE(proofs[rule.name], wanted / 5) << rule.name;
}

TEST(Rules, Z3ProvesWholeTermsAndTheirRanges) {
  Solver solver;
  for (unsigned seed = 0; seed < (wantsFullTrust() ? 20'000U : 500U); ++seed) {
    Graph graph;
    RandomTerms terms(graph, seed);
    Node node = terms.node(terms.anyWidth(), 2);
    const Term made = graph.make(node);
    if (node.kind == Kind::Branch) node.kind = Kind::Select;
    const Term exact = graph.verbatim(node);
    const Facts facts = graph.facts(exact);
    const Term masked =
        graph.verbatim({Kind::And, node.width, {made, graph.constant(node.width, facts.ones)}});
    const Term upper = graph.constant(node.width, facts.upper);
    const Term above = graph.verbatim({Kind::ULt, 1, {upper, masked}});
    const Term capped = graph.verbatim({Kind::Select, node.width, {above, upper, masked}});
    ASSERT_TRUE(provesEqual(solver, graph, exact, made)) << seed;
    ASSERT_TRUE(provesEqual(solver, graph, exact, capped)) << seed;
  }
}

/// A sum, a multiple, a complement or a choice, over two words and a condition.
Term randomSum(Graph& graph, std::mt19937& random, unsigned depth) {
  constexpr std::uint8_t kWidth = 3;
  const auto pick = random() % (depth == 0 ? 2 : 6);
  if (pick == 0) return graph.variable(kWidth, random() % 2);
  if (pick == 1) return graph.constant(kWidth, random());
  const Term first = randomSum(graph, random, depth - 1);
  if (pick == 2) return graph.verbatim({Kind::Xor, kWidth, {first, graph.ones(kWidth)}});
  if (pick == 3)
    return graph.verbatim({Kind::Mul, kWidth, {first, graph.constant(kWidth, random())}});
  const Term second = randomSum(graph, random, depth - 1);
  if (pick == 4) return graph.verbatim({Kind::Add, kWidth, {first, second}});
  return graph.verbatim({Kind::Select, kWidth, {graph.variable(1, 2), first, second}});
}

TEST(Rules, SumsAreTheSameExactlyWhenTheyRunAlike) {
  std::mt19937 random(1);
  unsigned same = 0;
  for (unsigned round = 0; round < 4000; ++round) {
    Graph graph;
    const Term left = randomSum(graph, random, 3);
    const Term right = randomSum(graph, random, 3);
    bool runAlike = true;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      Simulation simulation(graph, seed);
      runAlike = runAlike && simulation.signatureOf(left) == simulation.signatureOf(right);
    }
    ASSERT_EQ(areSameSum(graph, left, right), runAlike) << round;
    same += runAlike && left != right ? 1 : 0;
  }
  EXPECT_GT(same, 50U);
}

/// A diagram over six atoms.
Term randomChoice(Graph& graph, std::mt19937& random, unsigned width, unsigned depth) {
  if (depth == 0) return graph.variable(width, random() % (width == 1 ? 6 : 3));
  const Term condition = randomChoice(graph, random, 1, depth - 1);
  const Term ifTrue = randomChoice(graph, random, width, depth - 1);
  return graph.choose(graph.invert(condition), ifTrue,
                      randomChoice(graph, random, width, depth - 1));
}

TEST(Diagrams, AssumingKeepsTheValueAndForgetsTheRest) {
  Solver solver;
  for (unsigned seed = 0; seed < 100; ++seed) {
    Graph graph;
    std::mt19937 random(seed);
    const unsigned width = seed % 2 == 0 ? 1 : 8;
    const Term care = randomChoice(graph, random, 1, 2);
    const Term value = randomChoice(graph, random, width, 3);
    const Term elsewhere = randomChoice(graph, random, width, 2);
    const Term narrowed = graph.assuming(care, value);
    ASSERT_TRUE(provesEqual(solver, graph, value, narrowed, care)) << seed;
    ASSERT_EQ(graph.assuming(care, graph.choose(care, value, elsewhere)), narrowed) << seed;
  }
}

TEST(Diagrams, OneThatWouldExplodeStaysRightAndRepeats) {
  Graph graph;
  constexpr unsigned kPairs = 16;
  for (unsigned atom = 0; atom < 2 * kPairs; ++atom) graph.variable(1, atom);
  Term diagram = kFalse;
  Term plain = kFalse;
  for (unsigned pair = 0; pair < kPairs; ++pair) {
    const Term both = graph.both(graph.variable(1, pair), graph.variable(1, kPairs + pair));
    const Term next = graph.either(diagram, both);
    ASSERT_EQ(graph.either(diagram, both), next);
    diagram = next;
    plain = graph.verbatim({Kind::Or, 1, {plain, both}});
  }
  EXPECT_LT(graph.size(), 1U << 15U);
  Solver solver;
  EXPECT_TRUE(provesEqual(solver, graph, diagram, plain));
}

TEST(Sums, TwoAreOneTermOnlyIfTheyAreEqual) {
  std::mt19937_64 random(1);
  Graph graph(Graph::Style::Polynomial);
  const std::array leaves = {graph.variable(8, 1), graph.variable(8, 2), graph.variable(8, 3)};
  const auto [a, b, c] = leaves;
  EXPECT_EQ(graph.binary(Kind::Mul, a, graph.binary(Kind::Add, b, c)),
            graph.binary(Kind::Add, graph.binary(Kind::Mul, c, a), graph.binary(Kind::Mul, a, b)));

  // Each term, beside the same one with no rewriting.
  std::vector<std::pair<Term, Term>> terms = {{a, a}, {b, b}, {c, c}};
  for (const std::uint64_t value : {2, 128, 255})
    terms.emplace_back(graph.constant(8, value), graph.constant(8, value));
  for (int round = 0; round < 3000; ++round) {
    const Kind kind = random() % 2 == 0 ? Kind::Add : Kind::Mul;
    const auto left = terms[random() % std::min<std::size_t>(terms.size(), 6 + round / 20)];
    const auto right = terms[random() % std::min<std::size_t>(terms.size(), 6 + round / 20)];
    terms.emplace_back(graph.binary(kind, left.first, right.first),
                       graph.verbatim({kind, 8, {left.second, right.second}}));
  }
  Simulation simulation(graph);
  for (const auto& [made, plain] : terms) {
    const std::uint64_t expected = simulation.signatureOf(plain);
    ASSERT_EQ(simulation.signatureOf(made), expected);
  }
}

} // namespace
} // namespace passproof::oracle::prover
