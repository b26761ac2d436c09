#include "passproof/oracle/evidence/aim.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

/// For the whole search. A run is charged for its buffers too.
constexpr std::uint64_t kMostWork = 1U << 25U;
constexpr std::uint64_t kWorkForEachRun = 1U << 12U;
/// For each line of the program: how many runs may show nothing new.
constexpr std::size_t kPatience = 6;
constexpr std::uint64_t kFuel = 1U << 17U;
constexpr std::size_t kMostSeeds = 16;
constexpr std::size_t kMostHandedOver = 24;

/// What a run can show of one probe: the first two in `before`, and the last in `after`.
enum class Sign : std::uint8_t { Zero, NotZero, Differs };

struct Probes {
  std::vector<const Inst*> insts;
  /// The first ones are changed lines.
  std::size_t changed = 0;
};

bool isLandmark(const Inst& inst) {
  const ir::Typing typing = ir::info(inst.op()).typing;
  return inst.is(Op::If) || inst.is(Op::Store) || typing == ir::Typing::Equality ||
         typing == ir::Typing::IntCompare || typing == ir::Typing::FloatCompare;
}

Probes probesOf(const std::vector<Line>& changed, const std::vector<Line>& all) {
  Probes probes;
  std::unordered_set<const Inst*> seen;
  const auto add = [&](const Inst* inst) {
    if (isRuntimeValue(*inst) && !inst->is(Op::Param) && seen.insert(inst).second)
      probes.insts.push_back(inst);
  };
  for (const Line& line : changed) add(line.inst);
  probes.changed = probes.insts.size();
  for (const Line& line : all) {
    if (isLandmark(*line.inst)) add(line.inst);
  }
  return probes;
}

struct Candidate {
  Input input;
  /// 0 if the two could not be compared, 1 if they could, 2 if a changed line ran, 3 if a value
  /// differed, and 4 if all outputs could be compared too.
  unsigned rank = 0;
  std::uint64_t work = 0;
  std::size_t number = 0;
  unsigned children = 0;
};

class Aimer {
public:
  Aimer(Tester& tester, const Changes& changes)
      : tester_(tester),
        before_(probesOf(changes.removed, listingOf(tester.trial().before().entry()))),
        after_(probesOf(changes.added, changes.all)),
        trial_(tester.trial().before().entry(), tester.trial().after().entry(), before_.insts,
               after_.insts),
        patience_(kPatience * changes.all.size()) {}

  void search() {
    const std::vector<Input> seeds = tester_.agreeing();
    for (std::size_t index = 0; index < seeds.size() && work_ < kMostWork / 4;
         index += 1 + seeds.size() / kMostSeeds)
      attempt(seeds[index]);
    while (!tester_.hasFault() && work_ < kMostWork && sinceNews_ < patience_) {
      try {
        attempt(next());
      } catch (const ir::Error&) {
        // A specialisation constant may ask for a type or a workgroup that cannot be.
        work_ += 16 * kWorkForEachRun;
        ++sinceNews_;
      }
    }
    std::ranges::sort(kept_, {}, [](const Candidate& it) { return std::pair(it.rank, it.number); });
    for (std::size_t count = 0; count < kMostHandedOver && !kept_.empty() && !tester_.hasFault();
         ++count) {
      tester_.replay({std::move(kept_.back().input)});
      kept_.pop_back();
    }
  }

private:
  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>(Choice::scramble(++state_) % bound);
  }

  /// Of a few, the one that has got furthest for the least work.
  Candidate& parent() {
    const auto promise = [](const Candidate* it) {
      return std::pow(8.0, it->rank) / static_cast<double>((8 + it->children) * it->work);
    };
    Candidate* best = &kept_.back();
    for (std::uint32_t count = below(6); count > 0; --count) {
      Candidate* other = &kept_[below(kept_.size())];
      if (promise(other) > promise(best) || below(8) == 0) best = other;
    }
    ++best->children;
    return *best;
  }

  Input next() {
    InputSource& source = tester_.source();
    Crowds& crowds = tester_.crowds();
    Input input;
    if (kept_.empty() || below(12) == 0) {
      source.next(input, true);
    } else {
      input = parent().input;
      for (std::uint32_t count = 1 + below(3); count > 0; --count) source.mutate(input);
      if (crowds.hasImages() && below(4) == 0) crowds.choosePictures(input);
    }
    trial_.fit(input);
    if (crowds.areNeeded(input)) crowds.gather(input, source);
    return input;
  }

  /// Returns whether it is the first sign of its kind, on an input of that rank or better.
  bool note(std::size_t probe, Sign sign, unsigned rank) {
    const auto [best, isNew] = ranks_.try_emplace({probe, sign}, rank);
    return isNew || std::exchange(best->second, std::max(best->second, rank)) < rank;
  }

  /// The probes of `after` that had values which none of `before` had.
  [[nodiscard]] std::vector<std::size_t> differing() const {
    const std::set<std::uint64_t> known(trial_.seenBefore().probed.begin(),
                                        trial_.seenBefore().probed.end());
    const std::vector<std::uint64_t>& probed = trial_.seenAfter().probed;
    std::vector<std::size_t> probes;
    for (std::size_t probe = 0; probe < probed.size(); ++probe) {
      if (probed[probe] != 0 && !known.contains(probed[probe])) probes.push_back(probe);
    }
    return probes;
  }

  static bool reachesChange(const Observation& run, const Probes& probes) {
    return std::ranges::any_of(std::span(run.reached).first(probes.changed), std::identity());
  }

  Outcome run(Input& input) {
    const std::uint64_t start = trial_.stepsTaken();
    do {
      for (const auto& [key, words] : input) work_ += words.size();
    } while (!trial_.runBefore(input, kFuel).finished() &&
             tester_.source().lengthen(input, trial_.seenBefore()));
    const Outcome outcome = trial_.runAfter(input);
    work_ += kWorkForEachRun + trial_.stepsTaken() - start;
    return outcome;
  }

  void attempt(Input input) {
    const std::uint64_t start = work_;
    const Outcome outcome = run(input);
    if (isFault(outcome)) tester_.replay({input});
    const Observation& before = trial_.seenBefore();
    std::vector<std::size_t> different;
    unsigned rank = 0;
    if (outcome == Outcome::Agrees) {
      different = differing();
      rank = reachesChange(before, before_) || reachesChange(trial_.seenAfter(), after_) ? 2 : 1;
      if (!different.empty()) rank = trial_.isBlurred() ? 3 : 4;
    }
    bool isNew = false;
    for (const std::size_t probe : different) isNew |= note(probe, Sign::Differs, rank);
    for (std::size_t probe = 0; probe < before.reached.size(); ++probe) {
      if ((before.reached[probe] & 1U) != 0) isNew |= note(probe, Sign::Zero, rank);
      if ((before.reached[probe] & 2U) != 0) isNew |= note(probe, Sign::NotZero, rank);
    }
    sinceNews_ = isNew ? 0 : sinceNews_ + 1;
    if (isNew) kept_.push_back({std::move(input), rank, work_ - start, kept_.size()});
  }

  Tester& tester_;
  Probes before_;
  Probes after_;
  Trial trial_;
  std::vector<Candidate> kept_;
  /// The best rank of an input that has shown each sign.
  std::map<std::pair<std::size_t, Sign>, unsigned> ranks_;
  std::size_t patience_;
  std::size_t sinceNews_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t state_ = 0;
};

} // namespace

void aimAtChanges(Tester& tester) {
  if (tester.hasFault() || !tester.startAiming() || tester.source().isEmpty()) return;
  Aimer(tester, changesBetween(tester.trial().before().entry(), tester.trial().after().entry()))
      .search();
}

} // namespace passproof::oracle
