#include "passproof/oracle/prover/solver/lemmas.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "passproof/oracle/prover/solver/simulation.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::size_t kMaxWindowTerms = 120;
constexpr std::size_t kMaxLemmas = 50'000;

struct Reach {
  unsigned depth;
  /// Whether it goes on beneath terms that both sides use.
  bool throughShared;
};

constexpr auto kReaches = std::to_array<Reach>(
    {{1, false}, {2, false}, {3, false}, {2, true}, {5, false}, {4, true}, {12, false}, {7, true}});

bool isInterpreted(const Graph& graph, Term term) {
  return graph[term].kind > Kind::Apply;
}

using TermSet = std::unordered_set<Term>;

/// The terms within `depth` steps of `root`, not going beneath those in `stops`.
std::vector<Term> termsNear(const Graph& graph, Term root, unsigned depth, const TermSet& stops) {
  std::vector<Term> terms = {root};
  TermSet seen = {root, kNoTerm};
  std::size_t next = 0;
  for (unsigned level = 0; level < depth && terms.size() < kMaxWindowTerms; ++level) {
    for (const std::size_t end = terms.size(); next < end; ++next) {
      if (!isInterpreted(graph, terms[next]) || stops.contains(terms[next])) continue;
      for (const Term operand : graph[terms[next]].operands) {
        if (seen.insert(operand).second) terms.push_back(operand);
      }
    }
  }
  return terms;
}

/// A copy of the terms around two others, numbered by shape alone.
class Window {
public:
  Window(const Graph& source, Term left, Term right, Reach reach) : source_(source) {
    TermSet shared;
    if (!reach.throughShared) {
      const std::vector<Term> nearLeft = termsNear(source, left, reach.depth + 1, {});
      const TermSet leftSide(nearLeft.begin(), nearLeft.end());
      for (const Term term : termsNear(source, right, reach.depth + 1, {})) {
        if (leftSide.contains(term)) shared.insert(term);
      }
    }
    for (const Term root : {left, right}) {
      for (const Term term : termsNear(source, root, reach.depth - 1, shared)) {
        if (isInterpreted(source, term) && !shared.contains(term)) inside_.insert(term);
      }
    }
    roots = {copy(left), copy(right)};
  }

  [[nodiscard]] std::vector<std::uint64_t> shape() const {
    std::vector<std::uint64_t> words = {roots[0], roots[1]};
    for (Term term = 0; term < graph.size(); ++term) {
      const Node& node = graph[term];
      std::uint64_t packed = std::uint64_t{static_cast<unsigned>(node.kind)} << 8U | node.width;
      for (const Term operand : node.operands) packed = packed << 16U | operand;
      words.insert(words.end(), {packed, node.payload});
    }
    return words;
  }

  Graph graph;
  std::array<Term, 2> roots{};

private:
  Term copy(Term term) {
    if (term == kNoTerm) return kNoTerm;
    if (const auto known = copies_.find(term); known != copies_.end()) return known->second;
    Node node = source_[term];
    if (node.kind == Kind::Const) return copies_[term] = graph.constant(node.width, node.payload);
    if (!inside_.contains(term)) return copies_[term] = freeValue(term);
    for (Term& operand : node.operands) operand = copy(operand);
    return copies_[term] = graph.verbatim(node);
  }

  /// Keeps what is known of its bits.
  Term freeValue(Term term) {
    const std::uint8_t width = source_[term].width;
    const Term variable = graph.variable(width, graph.size());
    const std::uint64_t ones = source_.facts(term).ones;
    if (ones == ir::lowMask(width)) return variable;
    return graph.verbatim({Kind::And, width, {variable, graph.constant(width, ones)}});
  }

  const Graph& source_;
  TermSet inside_;
  std::unordered_map<Term, Term> copies_;
};

/// Most false lemmas fall to a few hundred inputs, at a small part of the cost of a query.
bool simulateApart(const Graph& window, Term left, Term right) {
  std::vector<std::uint64_t> constants;
  for (Term term = 0; term < window.size(); ++term) {
    if (const auto value = window.valueOf(term)) constants.push_back(*value);
  }
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Simulation simulation(window, seed, constants);
    if (simulation.signatureOf(left) != simulation.signatureOf(right)) return true;
  }
  return false;
}

} // namespace

Answer::Status Lemmas::canDiffer(Graph& window, Term left, Term right) {
  if (simulateApart(window, left, right)) return Answer::Status::Yes;
  const Term equal = window.verbatim({Kind::Eq, 1, {left, right}});
  const Query query{.name = "lemma", .conditions = {window.invert(equal)}, .limit = limit_};
  return solver_.decide(window, query);
}

Answer::Status Lemmas::areEqual(const Graph& graph, Term left, Term right) {
  if (known_.size() > kMaxLemmas) known_.clear();
  for (const Reach reach : kReaches) {
    Window window(graph, left, right, reach);
    std::vector<std::uint64_t> shape = window.shape();
    auto found = known_.find(shape);
    if (found == known_.end()) {
      const Answer::Status status = canDiffer(window.graph, window.roots[0], window.roots[1]);
      found = known_.emplace(std::move(shape), status).first;
    }
    if (found->second == Answer::Status::No) return Answer::Status::Yes;
    // A wider window would only be harder.
    if (found->second == Answer::Status::Undecided) return Answer::Status::Undecided;
  }
  return Answer::Status::No;
}

} // namespace passproof::oracle::prover
