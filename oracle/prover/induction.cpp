// The variables of a summarised loop stand for its state at the header in one iteration. Choosing
// an iteration for each loop makes the program acyclic, and every state of a real run is met by
// some choice in which the loops already left are at their last iteration. So a claim may assume
// that finished loops do not repeat, and that `before` had no undefined behaviour up to that point.

#include "passproof/oracle/prover/induction.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>
#include <set>

#include "passproof/oracle/prover/solver/simulation.h"
#include "passproof/oracle/prover/terms/substitution.h"
#include "passproof/oracle/prover/traces.h"

namespace passproof::oracle::prover {
namespace {

using Carried = LoopSummary::Carried;

/// A value that a loop carries, and whose it is.
struct Member : Carried {
  Side side;
};

/// What may be assumed on entering a loop, and at the end of its body.
struct LoopScopes {
  Scope entry;
  Scope end;
};

/// Holds when none of the first `count` loops repeats, apart from `current` and those around it.
Term othersFinished(Graph& graph, const Trace& trace, std::size_t count,
                    std::optional<std::size_t> current) {
  std::set<std::size_t> running;
  for (; current; current = trace.loops[*current].parent) running.insert(*current);
  Term finished = kTrue;
  for (std::size_t loop = 0; loop < count; ++loop) {
    if (!running.contains(loop)) finished = graph.without(finished, trace.loops[loop].repeats);
  }
  return finished;
}

LoopScopes scopesOf(Graph& graph, const Trace& trace, std::size_t index) {
  const LoopSummary& loop = trace.loops[index];
  return {{othersFinished(graph, trace, index, index), loop.hazardsAtEntry},
          {othersFinished(graph, trace, loop.loopsAtEnd, index), loop.hazardsAtEnd}};
}

/// A loop's terms without what only says that it is reached, for guessing by simulation.
std::vector<LoopSummary> sketchesOf(Graph& graph, const Trace& trace) {
  std::vector<LoopSummary> sketches;
  for (std::size_t index = 0; index < trace.loops.size(); ++index) {
    const LoopSummary& loop = trace.loops[index];
    const auto [entry, end] = scopesOf(graph, trace, index);
    const Term entering = graph.both(entry.care, loop.entered);
    const Term repeating = graph.both(end.care, loop.repeats);
    LoopSummary& sketch = sketches.emplace_back();
    sketch.entered = graph.assuming(entry.care, loop.entered);
    sketch.repeats = graph.assuming(graph.both(end.care, loop.entered), loop.repeats);
    for (const Carried& value : loop.values) {
      sketch.values.push_back({value.variable, graph.assuming(entering, value.first),
                               graph.assuming(repeating, value.next), value.key});
    }
  }
  return sketches;
}

class Induction {
public:
  Induction(Workspace& workspace, Trace before, Trace after)
      : workspace_(workspace), graph_(workspace.graph), simulation_(graph_),
        before_(std::move(before)), after_(std::move(after)) {}

  bool guess(Guide guide, bool trustsOrder) {
    beforeSketches_ = sketchesOf(graph_, before_);
    afterSketches_ = sketchesOf(graph_, after_);
    if (trustsOrder && std::ranges::equal(before_.loops, after_.loops, {}, &LoopSummary::parent,
                                          &LoopSummary::parent)) {
      partners_.resize(after_.loops.size());
      std::iota(partners_.begin(), partners_.end(), 0);
    } else if (!matchLoops() || !keepsOrder()) {
      return false;
    }
    tieBuffers();
    guessClasses(guide);
    return true;
  }

  /// For traces that share variables already. Only partners may.
  bool follow(const LoopGuesses& guesses) {
    for (const LoopSummary& loop : after_.loops) {
      const auto guess = guesses.find(loop.place);
      if (guess == guesses.end()) return false;
      const std::size_t partner = guess->second.pair;
      const auto parent = loop.parent ? std::optional(partners_[*loop.parent]) : std::nullopt;
      if (partner >= before_.loops.size() || before_.loops[partner].parent != parent ||
          std::ranges::count(partners_, partner) != 0)
        return false;
      partners_.push_back(partner);
    }
    std::map<Term, std::size_t> owners;
    const auto owns = [&](const LoopSummary& loop, std::size_t pair) {
      return std::ranges::all_of(loop.values, [&](const Carried& value) {
        return owners.emplace(value.variable, pair).first->second == pair;
      });
    };
    for (std::size_t index = 0; index < before_.loops.size(); ++index) {
      if (!owns(before_.loops[index], index)) return false;
    }
    for (std::size_t index = 0; index < after_.loops.size(); ++index) {
      if (!owns(after_.loops[index], partners_[index])) return false;
    }
    tieBuffers();
    return keepsOrder();
  }

  [[nodiscard]] LoopGuesses guesses() const {
    std::map<Term, std::uint32_t> numbers;
    for (std::uint32_t number = 0; number < classes_.size(); ++number) {
      for (const Member& member : classes_[number]) numbers[member.variable] = number;
    }
    LoopGuesses guesses;
    auto next = static_cast<std::uint32_t>(classes_.size());
    const auto add = [&](const LoopSummary& loop, std::size_t pair) {
      LoopGuess& guess = guesses[loop.place] = {.pair = pair};
      for (const Carried& value : loop.values)
        guess.classes[value.key] =
            numbers.contains(value.variable) ? numbers.at(value.variable) : next++;
    };
    for (std::size_t index = 0; index < before_.loops.size(); ++index)
      add(before_.loops[index], index);
    for (std::size_t index = 0; index < after_.loops.size(); ++index)
      add(after_.loops[index], partners_[index]);
    return guesses;
  }

  Claims claims() {
    Substitution tie = tying();
    substitute(tie, arrays_, before_);
    substitute(tie, arrays_, after_);
    dropLossesThatAfterLacks(graph_, before_, after_);

    Claims claims{.hazardsOfBefore = before_.hazards};
    const Term allFinished = othersFinished(graph_, before_, before_.loops.size(), std::nullopt);
    std::vector<Scope> hazardScopes(after_.hazards.size(), {allFinished, before_.hazards.size()});
    for (std::size_t index = 0; index < after_.loops.size(); ++index) {
      const LoopSummary& loop = after_.loops[index];
      const LoopScopes scopes = scopesOf(graph_, before_, partners_[index]);
      compareLoops(claims, scopes, before_.loops[partners_[index]], loop);
      for (std::size_t hazard = loop.hazardsAtEntry; hazard < loop.hazardsAtEnd; ++hazard) {
        hazardScopes[hazard] = scopes.end;
      }
    }
    for (std::size_t hazard = 0; hazard < after_.hazards.size(); ++hazard) {
      claims.excludeHazard(hazardScopes[hazard], after_.hazards[hazard]);
    }
    claims.compareOutputs(workspace_, before_, after_);
    return claims;
  }

private:
  /// Pairs each loop of `after` with the one whose first iteration is most like its own.
  bool matchLoops() {
    Substitution atStart(graph_);
    atStart.letOperationsVanish();
    for (const Trace* trace : {&before_, &after_}) {
      for (const LoopSummary& loop : trace->loops) {
        for (const auto& [port, buffer] : loop.buffers) {
          for (std::size_t part = 0; part < kScalarParts.size(); ++part) {
            atStart.renameArray(buffer.source + part, port);
          }
        }
      }
    }
    for (const auto* sketches : {&beforeSketches_, &afterSketches_}) {
      for (const LoopSummary& loop : *sketches) {
        for (const Carried& value : loop.values) atStart.set(value.variable, atStart(value.first));
      }
    }
    for (std::size_t index = 0; index < after_.loops.size(); ++index) {
      std::optional<std::size_t> parent = after_.loops[index].parent;
      if (parent) parent = partners_[*parent];
      std::pair<unsigned, std::size_t> best;
      for (std::size_t other = 0; other < before_.loops.size(); ++other) {
        if (before_.loops[other].parent != parent || std::ranges::count(partners_, other)) continue;
        const unsigned score = likeness(atStart, beforeSketches_[other], afterSketches_[index]);
        if (score > best.first) best = {score, other};
      }
      if (best.first == 0) return false;
      partners_.push_back(best.second);
    }
    return true;
  }

  unsigned likeness(Substitution& atStart, const LoopSummary& left, const LoopSummary& right) {
    const auto signature = [&](Term term) { return simulation_.signatureOf(atStart(term)); };
    const auto alike = [&](Term one, Term other) {
      const std::uint64_t first = signature(one);
      return first == signature(other);
    };
    unsigned score = alike(left.entered, right.entered) ? 10'000 : 1;
    if (alike(left.repeats, right.repeats)) score += 1000;
    std::set<std::uint64_t> nextValues;
    for (const Carried& value : left.values) nextValues.insert(signature(value.next));
    for (const Carried& value : right.values) score += nextValues.contains(signature(value.next));
    return score;
  }

  /// Loops may change places only if no run enters both.
  bool keepsOrder() {
    for (std::size_t later = 0; later < partners_.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        if (partners_[earlier] > partners_[later] &&
            graph_.both(before_.loops[partners_[earlier]].entered,
                        before_.loops[partners_[later]].entered) != kFalse) {
          return false;
        }
      }
    }
    return true;
  }

  /// Gives the members of each class one variable, and partners' buffers the same arrays.
  Substitution tying() {
    Substitution tie(graph_);
    for (const std::vector<Member>& members : classes_) {
      for (const Member& member : members) tie.set(member.variable, members[0].variable);
    }
    for (const auto& [array, replacement] : arrays_) tie.renameArray(array, replacement);
    return tie;
  }

  void tieBuffers() {
    for (std::size_t index = 0; index < after_.loops.size(); ++index) {
      const auto& partner = before_.loops[partners_[index]].buffers;
      for (const auto& [port, buffer] : after_.loops[index].buffers) {
        if (!partner.contains(port)) continue;
        for (std::size_t part = 0; part < kScalarParts.size(); ++part) {
          arrays_[buffer.source + part] = partner.at(port).source + part;
        }
      }
    }
  }

  /// Starts from all values of two partners being equal, and splits what can be told apart.
  void guessClasses(Guide guide) {
    for (std::size_t index = 0; index < after_.loops.size(); ++index) {
      std::map<unsigned, std::vector<Member>> byWidth;
      const auto add = [&](Side side, const LoopSummary& loop) {
        for (const Carried& value : loop.values) {
          byWidth[value.key == 0 ? 0 : graph_.width(value.variable)].push_back({value, side});
        }
      };
      add(Side::Before, beforeSketches_[partners_[index]]);
      add(Side::After, afterSketches_[index]);
      for (auto& [width, members] : byWidth) classes_.push_back(std::move(members));
    }
    // After simulation, terms may still split a class, but not take a partner from `after`.
    while (splitClasses(guide, false) ||
           (guide == Guide::Simulation && splitClasses(Guide::Terms, true))) {
    }
  }

  std::vector<std::vector<Member>> partsOf(const std::vector<Member>& members, Substitution& tie,
                                           Guide guide, bool keepsPartners) {
    // No proof holds unless the histories are the same.
    if (members.size() == 1 || members[0].key == 0) return {members};
    const auto keyOf = [&](Term term) -> std::uint64_t {
      return guide == Guide::Terms ? tie(term) : simulation_.signatureOf(tie(term));
    };
    std::vector<std::vector<Member>> parts;
    std::map<std::array<std::uint64_t, 2>, std::size_t> places;
    for (const Member& member : members) {
      const std::array key = {keyOf(member.first), keyOf(member.next)};
      const auto [place, isNew] = places.emplace(key, parts.size());
      const bool losesPartner = isNew && member.side != members[0].side;
      if (losesPartner && keepsPartners) return {members};
      if (isNew) parts.emplace_back();
      parts[place->second].push_back(member);
    }
    return parts;
  }

  bool splitClasses(Guide guide, bool keepsPartners) {
    Substitution tie = tying();
    tie.letOperationsVanish();
    std::vector<std::vector<Member>> parts;
    for (const std::vector<Member>& members : classes_) {
      std::ranges::move(partsOf(members, tie, guide, keepsPartners), std::back_inserter(parts));
    }
    const bool anySplit = parts.size() != classes_.size();
    classes_ = std::move(parts);
    return anySplit;
  }

  void compareBuffers(Claims& claims, Scope scope, const Buffer& left, const Buffer& right) {
    const Term anyIndex = workspace_.inputs.freshVariable(32);
    for (const auto& [one, other] : wordsToCompare(graph_, scope.care, left, right, anyIndex)) {
      for (const auto part : kScalarParts) claims.list.push_back({scope, one.*part, other.*part});
    }
  }

  /// The two are entered together and repeat together, and what shares a variable stays equal.
  void compareLoops(Claims& claims, LoopScopes scopes, const LoopSummary& left,
                    const LoopSummary& right) {
    claims.list.push_back({scopes.entry, left.entered, right.entered});
    claims.list.push_back({scopes.end, left.repeats, right.repeats});
    const Scope entering{graph_.both(scopes.entry.care, left.entered), scopes.entry.hazards};
    const Scope repeating{graph_.both(scopes.end.care, left.repeats), scopes.end.hazards};
    std::map<Term, Carried> leaders;
    for (const LoopSummary* loop : {&left, &right}) {
      for (const Carried& value : loop->values) {
        const Carried& leader = leaders.emplace(value.variable, value).first->second;
        claims.list.push_back({entering, leader.first, value.first});
        claims.list.push_back({repeating, leader.next, value.next});
      }
    }
    for (const auto& [port, buffer] : right.buffers) {
      if (!left.buffers.contains(port)) continue;
      compareBuffers(claims, entering, left.buffers.at(port).first, buffer.first);
      compareBuffers(claims, repeating, left.buffers.at(port).next, buffer.next);
    }
  }

  Workspace& workspace_;
  Graph& graph_;
  Simulation simulation_;
  Trace before_;
  Trace after_;
  std::vector<LoopSummary> beforeSketches_;
  std::vector<LoopSummary> afterSketches_;
  /// By loop of `after`, the loop of `before`.
  std::vector<std::size_t> partners_;
  /// Values of two partners that are guessed to be equal in every iteration.
  std::vector<std::vector<Member>> classes_;
  std::map<std::uint64_t, std::uint64_t> arrays_;
};

} // namespace

std::optional<Claims> inductionClaims(Workspace& workspace, Trace before, Trace after,
                                      Guide guide) {
  Induction induction(workspace, std::move(before), std::move(after));
  return induction.guess(guide, false) ? std::optional(induction.claims()) : std::nullopt;
}

std::optional<LoopGuesses> guessLoops(Workspace& workspace, Trace before, Trace after,
                                      Guide guide) {
  Induction induction(workspace, std::move(before), std::move(after));
  return induction.guess(guide, true) ? std::optional(induction.guesses()) : std::nullopt;
}

std::optional<Claims> inductionClaims(Workspace& workspace, Trace before, Trace after,
                                      const LoopGuesses& guesses) {
  Induction induction(workspace, std::move(before), std::move(after));
  return induction.follow(guesses) ? std::optional(induction.claims()) : std::nullopt;
}

} // namespace passproof::oracle::prover
