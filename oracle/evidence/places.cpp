#include "passproof/oracle/evidence/places.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/text.h"
#include "passproof/ir/time_limit.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/evidence/liveness.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::uint64_t kInputFuel = 1U << 24U;
constexpr std::uint64_t kStepsForEvidence = 1U << 27U;
constexpr unsigned kWaysToSpoil = 2;
/// Once work is scarce, a place gets this many more inputs, and then only every eighth.
constexpr unsigned kEagerTries = 8;

struct Place {
  const Inst* inst;
  /// It only moves values or control, so it may rightly have no effect. It is then enough that it
  /// ran on an input where every output could be compared.
  bool mayBeIdle;
  /// It writes what other invocations see, so they must have run too.
  bool isShared;
  /// Of a test that is gone: the answers that it must yet be seen to give, as in `reached`.
  std::uint8_t answersWanted = 0;
  bool isReached = false;
  bool isSettled = false;
  unsigned tries = 0;
};

bool writesShared(const Inst& inst) {
  if (!inst.is(Op::Store)) return inst.is(Op::Atomic) || inst.is(Op::Barrier);
  const ir::Space space = ir::spaceOf(inst.operand(0)->type());
  return space == ir::Space::Storage || space == ir::Space::Workgroup;
}

/// A load of a local variable only moves a value, if all that takes the value is a place too.
bool movesBetween(const Inst& inst, const std::vector<Place>& places) {
  return inst.is(Op::Load) && ir::spaceOf(inst.operand(0)->type()) == ir::Space::Function &&
         std::ranges::all_of(inst.users(), [&](const Inst* user) {
           return std::ranges::count(places, user, &Place::inst) != 0;
         });
}

bool computesValue(const Inst& inst) {
  if (inst.uses().empty()) return false;
  return ir::isLanewise(inst.op()) || inst.is(Op::Select) || inst.is(Op::Bitcast) ||
         inst.is(Op::Load) || ir::info(inst.op()).typing == ir::Typing::External;
}

/// A promise's condition matters only if it is broken.
bool onlyFeedsEffect(const Inst& inst) {
  return std::ranges::all_of(inst.users(), [](const Inst* user) {
    return user->is(Op::Effect) && user->operand(0)->name().starts_with("promise");
  });
}

/// A changed variable or parameter stands for its uses, and a function or block for its contents.
void addPlaces(std::vector<Place>& places, const Inst& inst, bool isAdded) {
  if (inst.is(Op::Global)) {
    for (const Inst* user : inst.users()) addPlaces(places, *user, isAdded);
  }
  if (!isRuntimeValue(inst) || inst.is(Op::Param) || inst.is(Op::Unreachable)) return;
  // Whatever used a value that is gone has changed too.
  const bool acts = inst.has(ir::NoResult) || inst.is(Op::Call) || inst.is(Op::Atomic);
  if ((!isAdded && !acts) || std::ranges::count(places, &inst, &Place::inst) != 0) return;
  places.push_back(
      {&inst, !isAdded || !computesValue(inst) || onlyFeedsEffect(inst), writesShared(inst)});
}

std::vector<Place> placesOf(const std::vector<Line>& lines, bool areAdded) {
  std::vector<Place> places;
  for (const Line& line : lines) addPlaces(places, *line.inst, areAdded);
  return places;
}

/// A test that `after` lacks has been taken to have one answer. Runs on which it never has the
/// other say nothing of that.
std::vector<Place> placesOfRemoved(const Changes& changes, const Liveness& before) {
  std::vector<Place> places = placesOf(changes.removed, false);
  const auto isTest = [](const Line& line) {
    const ir::Typing typing = ir::info(line.inst->op()).typing;
    return typing == ir::Typing::Equality || typing == ir::Typing::IntCompare ||
           typing == ir::Typing::FloatCompare;
  };
  if (std::ranges::any_of(changes.added, isTest)) return places;
  for (const Line& line : changes.removed) {
    if (isTest(line) && !onlyFeedsEffect(*line.inst) && before.isLive(*line.inst))
      places.push_back({line.inst, true, false, 3});
  }
  return places;
}

std::vector<const Inst*> probesOf(const std::vector<Place>& places) {
  std::vector<const Inst*> probes;
  probes.reserve(places.size());
  for (const Place& place : places) probes.push_back(place.inst);
  return probes;
}

/// Whether the program is proved to mean the same with these values undefined. Unlike `Liveness`,
/// that heeds the order of stores, and which call a value comes from.
bool haveNoEffect(Prover& prover, const Inst& entry, const std::vector<const Inst*>& values) try {
  constexpr double kShareOfTime = 0.5;
  const ir::TimeLimit limit(kShareOfTime * ir::TimeLimit::secondsLeft());
  ir::Module spoiled = ir::cloneModule(entry.module());
  const std::vector<Inst*> originals = ir::descendants(*entry.module().root());
  const std::vector<Inst*> copies = ir::descendants(*spoiled.root());
  const auto copyOf = [&](const Inst* inst) {
    return copies.at(std::ranges::find(originals, inst) - originals.begin());
  };
  for (const Inst* value : values) {
    Inst* copy = copyOf(value);
    spoiled.replaceUses(copy, ir::undefConst(copy->type()));
  }
  return prover.prove(entry, *copyOf(&entry)).status == Proof::Status::Proved;
} catch (const ir::OutOfTime&) {
  return false;
}

class Prober {
public:
  Prober(Tester& tester, const Changes& changes)
      : before_(tester.trial().before().entry(), false),
        removed_(placesOfRemoved(changes, before_)), added_(placesOf(changes.added, true)),
        trial_(tester.trial().before().entry(), tester.trial().after().entry(), probesOf(removed_),
               probesOf(added_)),
        crowds_(tester.crowds()) {
    const Liveness after(tester.trial().after().entry(), true);
    isClosed_ = before_.isClosed() && after.isClosed();
    for (Place& place : added_)
      place.mayBeIdle =
          place.mayBeIdle || !after.isLive(*place.inst) || movesBetween(*place.inst, added_);
  }

  /// Returns whether there is more to settle, and work left to do it with.
  bool probe(const Input& input, std::size_t number) {
    if (trial_.run(input, kInputFuel) == Outcome::Agrees) {
      const bool hasCompany = !crowds_.mayRefute(input);
      const bool isSharp = !trial_.isBlurred();
      if (isClosed_ && isSharp && hasCompany) {
        removed_ = added_ = {};
        return false;
      }
      const std::vector<std::uint8_t> reached = trial_.seenAfter().reached;
      for (std::size_t index = 0; index < removed_.size(); ++index) {
        Place& place = removed_[index];
        const std::uint8_t answers = trial_.seenBefore().reached[index];
        if (answers == 0) continue;
        place.isReached = true;
        if ((!isSharp && !isMereControl(*place.inst)) || (place.isShared && !hasCompany)) continue;
        place.answersWanted &= ~answers;
        place.isSettled = place.answersWanted == 0;
      }
      for (std::uint32_t index = 0; index < added_.size() && hasWorkLeft(); ++index) {
        Place& place = added_[index];
        place.isReached = place.isReached || reached[index] != 0;
        if (place.isSettled || reached[index] == 0 || (place.isShared && !hasCompany)) continue;
        place.isSettled =
            (place.mayBeIdle && (isSharp || isMereControl(*place.inst))) ||
            ((isEager() || place.tries++ < kEagerTries || number % kEagerTries == 0) &&
             shows(input, index));
      }
    }
    if (number >= kEagerTries) settleCancelling();
    return hasWorkLeft() && firstOpen() != nullptr;
  }

  /// The new values that ran and never showed, if nothing else is open.
  [[nodiscard]] std::vector<const Inst*> onlyUnshown() const {
    std::vector<const Inst*> values;
    if (!std::ranges::all_of(removed_, &Place::isSettled)) return values;
    for (const Place& place : added_) {
      if (place.isSettled) continue;
      if (!place.isReached || !computesValue(*place.inst)) return {};
      values.push_back(place.inst);
    }
    return values;
  }

  [[nodiscard]] std::optional<Judgement> doubt() const {
    const Place* open = firstOpen();
    if (open == nullptr) return std::nullopt;
    const bool isAdded = std::ranges::count(added_, open->inst, &Place::inst) != 0;
    const std::string place =
        std::string(isAdded ? "`after`" : "`before`") + " at " + ir::describe(*open->inst);
    if (open->isReached && open->answersWanted != 0) {
      return Judgement{
          .verdict = Verdict::Undecided,
          .reason = Reason::NotReached,
          .detail =
              "no runs that could be compared gave both answers to the test that is gone from " +
              place};
    }
    if (!open->isReached && hasWorkLeft()) {
      return Judgement{.verdict = Verdict::Undecided,
                       .reason = Reason::NotReached,
                       .detail = "no run that could be compared reached the change in " + place};
    }
    return Judgement{.verdict = Verdict::Undecided,
                     .reason = Reason::NotShown,
                     .detail =
                         "in no run would a wrong value have shown from the change in " + place};
  }

private:
  /// It has no value to be wrong, and whatever follows from it is a place of its own.
  static bool isMereControl(const Inst& inst) {
    return inst.is(Op::Var) || ((inst.is(Op::Br) || inst.is(Op::Return)) &&
                                inst.operandCount() <= (inst.is(Op::Br) ? 1 : 0));
  }

  /// A wrong value that goes into several new operations may cancel out, as the divisor does in
  /// `x / d * d + x % d`. It is then enough that each of those would have shown.
  void settleCancelling() {
    const auto passesOn = [this](const Inst* user) {
      constexpr std::array kStoppers = {Op::And,  Op::Or,   Op::UMin, Op::UMax,
                                        Op::SMin, Op::SMax, Op::FMin, Op::FMax};
      const auto place = std::ranges::find(added_, user, &Place::inst);
      return ir::isLanewise(user->op()) && std::ranges::count(kStoppers, user->op()) == 0 &&
             place != added_.end() && place->isSettled;
    };
    for (Place& place : std::views::reverse(added_)) {
      if (place.isSettled || !place.isReached) continue;
      const std::vector<Inst*> users = place.inst->users();
      place.isSettled = users.size() > 1 && std::ranges::all_of(users, passesOn);
    }
  }

  [[nodiscard]] bool isEager() const { return trial_.stepsTaken() < kStepsForEvidence / 8; }
  [[nodiscard]] bool hasWorkLeft() const { return trial_.stepsTaken() < kStepsForEvidence; }

  bool shows(const Input& input, std::uint32_t probe) {
    for (unsigned way = 0; way < kWaysToSpoil; ++way) {
      if (trial_.showsSpoiled(input, probe, way)) return true;
    }
    return false;
  }

  [[nodiscard]] const Place* firstOpen() const {
    for (const std::vector<Place>* places : {&added_, &removed_}) {
      const auto open = std::ranges::find(*places, false, &Place::isSettled);
      if (open != places->end()) return &*open;
    }
    return nullptr;
  }

  Liveness before_;
  /// Neither program depends on its input, so one run stands for all.
  bool isClosed_ = false;
  std::vector<Place> removed_;
  std::vector<Place> added_;
  Trial trial_;
  Crowds& crowds_;
};

} // namespace

std::optional<Judgement> doubtAboutPlaces(Tester& tester, const Changes& changes, Prover* prover) {
  Prober prober(tester, changes);
  const std::vector<Input>& inputs = tester.agreeing();
  for (std::size_t number = 0; number < inputs.size() && prober.probe(inputs[number], number);
       ++number) {
  }
  const std::vector<const Inst*> unshown = prober.onlyUnshown();
  if (prover != nullptr && !unshown.empty() &&
      haveNoEffect(*prover, tester.trial().after().entry(), unshown)) {
    return std::nullopt;
  }
  return prober.doubt();
}

} // namespace passproof::oracle
