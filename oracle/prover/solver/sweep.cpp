#include "passproof/oracle/prover/solver/sweep.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "passproof/oracle/prover/solver/linear.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::size_t kCandidatesPerTerm = 3;
/// A sweep stops asking once its failures have cost this much: 1 if refuted, more if undecided.
constexpr unsigned kPatience = 400;
constexpr unsigned kQuickPatience = 30;
constexpr unsigned kUndecidedCost = 60;

/// A pass rewrites a few terms, and so makes all above them differ. Lemmas are for the few.
///
/// A term's *twin* is one on the other side that applies the same operation to operands which
/// simulate alike. Twins become one term once their operands do, so they need no lemma.
class Sweeper {
public:
  Sweeper(Graph& graph, Simulation& simulation, Lemmas& lemmas, unsigned patience)
      : graph_(graph), simulation_(simulation), lemmas_(lemmas), merged_(graph),
        patience_(patience) {}

  Substitution run(const SweepRoots& before, const SweepRoots& after) {
    for (const Term term : wholeCone(after)) afterOutlines_.insert(outlineOf(term));
    const std::vector<Term> first = wholeCone(before);
    const std::vector<Term> open = graph_.cone(before.open);
    for (const Term term : first) {
      const bool isOpen = std::ranges::binary_search(open, term);
      visit(term, isOpen && !afterOutlines_.contains(outlineOf(term)));
    }
    for (const Term term : graph_.cone(after.open)) {
      if (!std::ranges::binary_search(first, term)) visit(term, true);
    }
    return std::move(merged_);
  }

private:
  [[nodiscard]] std::vector<Term> wholeCone(const SweepRoots& roots) const {
    std::vector<Term> terms = roots.open;
    terms.insert(terms.end(), roots.others.begin(), roots.others.end());
    return graph_.cone(terms);
  }

  std::uint64_t outlineOf(Term term) {
    const Node node = graph_[term];
    std::array<std::uint64_t, 3> signatures{};
    for (unsigned index = 0; index < 3 && node.operands.at(index) != kNoTerm; ++index) {
      signatures.at(index) = simulation_.signatureOf(node.operands.at(index));
    }
    if (isCommutative(node.kind) && signatures[0] < signatures[1]) {
      std::swap(signatures[0], signatures[1]);
    }
    std::uint64_t outline = mix(static_cast<unsigned>(node.kind) << 8U | node.width, 0);
    for (const std::uint64_t signature : signatures) outline = mix(outline, signature);
    return mix(outline, node.payload);
  }

  void visit(Term original, bool lacksTwin) {
    const Term term = merged_(original);
    if (graph_.is(term, Kind::Const)) return;
    auto [outcome, isNew] = outcomes_.try_emplace(term, term);
    if (isNew) {
      std::vector<Term>& alike = classes_[simulation_.signatureOf(term)];
      if (lacksTwin) outcome->second = findEqual(term, alike);
      if (outcome->second == term) alike.push_back(term);
    }
    merged_.set(original, outcome->second);
  }

  Term findEqual(Term term, const std::vector<Term>& alike) {
    if (graph_[term].kind < Kind::Read) return term;
    // This needs no solver, so it goes on when patience has run out.
    for (const Term candidate : std::span(alike).last(std::min(alike.size(), kCandidatesPerTerm))) {
      if (graph_.width(term) > 1 && areSameSum(graph_, term, candidate)) return candidate;
    }
    if (failures_ >= patience_) return term;
    const Lanes values = simulation_.valuesOf(term);
    if (std::ranges::count(values, values[0]) == kLaneCount) {
      const Term constant = graph_.constant(graph_.width(term), values[0]);
      if (proves(term, constant)) return constant;
    }
    for (const Term candidate : likeliest(term, alike)) {
      if (proves(term, candidate)) return candidate;
    }
    return term;
  }

  /// Rare conditions all simulate alike, so their class is large. Those over the same operands
  /// come first.
  std::vector<Term> likeliest(Term term, std::vector<Term> alike) {
    if (alike.size() > 1) {
      const std::uint64_t near = neighbourhoodOf(term, 3);
      std::vector<std::pair<int, Term>> ranked;
      ranked.reserve(alike.size());
      for (const Term other : alike) {
        ranked.emplace_back(std::popcount(near ^ neighbourhoodOf(other, 3)), other);
      }
      graph_.spend(alike.size());
      std::ranges::sort(ranked);
      alike.resize(std::min(alike.size(), kCandidatesPerTerm));
      for (std::size_t index = 0; index < alike.size(); ++index)
        alike[index] = ranked[index].second;
    }
    return alike;
  }

  /// A bit for each value within `depth` steps.
  std::uint64_t neighbourhoodOf(Term term, unsigned depth) {
    if (term == kNoTerm) return 0;
    std::uint64_t bits = std::uint64_t{1} << (simulation_.signatureOf(term) % 64);
    if (depth == 0) return bits;
    for (const Term operand : graph_[term].operands) bits |= neighbourhoodOf(operand, depth - 1);
    return bits;
  }

  bool proves(Term left, Term right) {
    if (failures_ >= patience_) return false;
    const Answer::Status status = lemmas_.areEqual(graph_, left, right);
    if (status == Answer::Status::Yes) return true;
    failures_ += status == Answer::Status::No ? 1 : kUndecidedCost;
    return false;
  }

  Graph& graph_;
  Simulation& simulation_;
  Lemmas& lemmas_;
  Substitution merged_;
  std::unordered_set<std::uint64_t> afterOutlines_;
  std::unordered_map<Term, Term> outcomes_;
  std::unordered_map<std::uint64_t, std::vector<Term>> classes_;
  unsigned patience_;
  unsigned failures_ = 0;
};

} // namespace

Substitution sweep(Graph& graph, Simulation& simulation, Lemmas& lemmas, const SweepRoots& before,
                   const SweepRoots& after, Effort effort) {
  return Sweeper(graph, simulation, lemmas, effort == Effort::Quick ? kQuickPatience : kPatience)
      .run(before, after);
}

} // namespace passproof::oracle::prover
