#include "passproof/oracle/evidence/narrowing.h"

#include <algorithm>
#include <bit>

#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::uint64_t kNarrowingFuel = 1U << 24U;
constexpr std::uint64_t kStepsForNarrowing = 1U << 25U;
/// Test inputs often pass a lower limit, so one that is never passed is likely to be out of reach.
constexpr std::uint64_t kLeastLimit = 255;

/// Whether a mask or a limit has already brought a value down to this many bits.
bool fitsIn(const Inst& value, unsigned width) {
  return (value.is(Op::And) || value.is(Op::UMin)) &&
         std::ranges::any_of(value.operands(), [width](const Inst* limit) {
           return limit->is(Op::Const) && limit->bits() >> width == 0;
         });
}

/// Test inputs keep a graphics stage's built-ins within what every device has. Many have more.
bool isSmallBuiltin(const Inst& value) {
  if (!value.is(Op::Load)) return false;
  const Inst& variable = *value.operand(0);
  const auto isCopied = [&variable](const Inst* user) {
    return user->is(Op::Store) && user->operand(0) == &variable && user->operand(1)->is(Op::Load) &&
           user->operand(1)->operand(0)->decoration(Op::Builtin) != nullptr;
  };
  return variable.is(Op::Global) && std::ranges::any_of(variable.users(), isCopied);
}

/// The operand that an instruction cuts down if it is large, and else leaves as it is.
const Inst* narrowedBy(const Inst& inst) {
  if (inst.is(Op::UConvert) || inst.is(Op::SConvert)) {
    const Inst* wide = inst.operand(0);
    const unsigned width = ir::bitWidth(ir::scalarOf(inst.type()));
    const bool narrows = width < ir::bitWidth(ir::scalarOf(wide->type())) && !fitsIn(*wide, width);
    return narrows ? wide : nullptr;
  }
  if (!inst.is(Op::And) && !inst.is(Op::UMin) && !inst.is(Op::SMin) && !inst.is(Op::URem))
    return nullptr;
  for (std::size_t side = inst.is(Op::URem) ? 1 : 0; side < 2; ++side) {
    const Inst& limit = *inst.operand(side);
    if (limit.is(Op::Const) &&
        (limit.bits() >= kLeastLimit || isSmallBuiltin(*inst.operand(1 - side))) &&
        (!inst.is(Op::And) || std::has_single_bit(limit.bits() + 1)))
      return inst.operand(1 - side);
  }
  return nullptr;
}

} // namespace

std::string idleNarrowingIn(Tester& tester, const Changes& changes) {
  // One that takes another's place is no new limit.
  if (std::ranges::any_of(changes.removed,
                          [](const Line& line) { return narrowedBy(*line.inst) != nullptr; }))
    return {};
  std::vector<const Inst*> probes;
  const auto probeOf = [&probes](const Inst* inst) {
    if (std::ranges::count(probes, inst) == 0) probes.push_back(inst);
    return static_cast<std::size_t>(std::ranges::find(probes, inst) - probes.begin());
  };
  // The probes of each result and its operand.
  std::vector<std::pair<std::size_t, std::size_t>> idle;
  for (const Line& line : changes.added) {
    const Inst* operand = narrowedBy(*line.inst);
    if (operand != nullptr && isRuntimeValue(*operand) && !operand->is(Op::Param))
      idle.emplace_back(probeOf(line.inst), probeOf(operand));
  }
  if (idle.empty()) return {};
  Trial trial(tester.trial().before().entry(), tester.trial().after().entry(), {}, probes);
  for (const Input& input : tester.agreeing()) {
    if (idle.empty() || trial.stepsTaken() > kStepsForNarrowing) break;
    if (trial.run(input, kNarrowingFuel) != Outcome::Agrees) continue;
    const Observation& run = trial.seenAfter();
    std::erase_if(idle, [&run](const auto& pair) {
      return run.reached[pair.first] != 0 && run.probed[pair.first] != run.probed[pair.second];
    });
  }
  if (idle.empty()) return {};
  return "no run had a value that was large enough to be cut down by `after` at " +
         ir::describe(*probes[idle.front().first]);
}

} // namespace passproof::oracle
