#include "passproof/oracle/explain/parting.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "passproof/ir/text.h"
#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/explain/novelty.h"
#include "passproof/oracle/statics/statics.h"
#include "passproof/oracle/tester/trial.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::uint64_t kFuel = 1U << 24U;
/// With more changed lines, two that look alike need not have the same job.
constexpr std::size_t kMostChanged = 32;

std::vector<const Inst*> probesOf(const std::vector<Line>& lines) {
  std::vector<const Inst*> probes;
  for (const Line& line : lines) {
    if (isRuntimeValue(*line.inst) && !line.inst->is(Op::Param)) probes.push_back(line.inst);
  }
  return probes;
}

class PartingSearch {
public:
  PartingSearch(const Inst& before, const Inst& after)
      : changes_(changesBetween(before, after)), old_(probesOf(listingOf(before))),
        fresh_(probesOf(changes_.all)), trial_(before, after, old_, fresh_) {
    for (const auto* lines : {&changes_.removed, &changes_.added}) {
      for (const Line& line : *lines) changed_.insert(line.inst);
    }
  }

  Parting run(const Input& input) {
    trial_.traceProbes();
    trial_.run(input, kFuel);
    const Observation& after = trial_.seenAfter();
    if (const Inst* access = racingAccess()) return {access};
    if (changed_.size() > kMostChanged && after.place == nullptr) {
      const Trace old{trial_.seenBefore().trace, old_};
      const Trace fresh{after.trace, fresh_};
      if (const Inst* source = sourceOfNovelty(fresh, old)) return {source};
      if (const Inst* gone = firstNovelWrite(old, fresh)) return {gone, true};
    }
    const std::size_t time = firstDifference();
    const Inst* differs = time < after.trace.size() ? fresh_[after.trace[time].probe] : after.place;
    if (const Inst* cause = differs != nullptr ? changedBehind(*differs) : nullptr) return {cause};
    // The difference came through memory, or shows only in the outputs.
    const auto sooner = std::span(after.trace).first(std::min(time, after.trace.size()));
    if (const Inst* store = firstChanged(sooner, fresh_, true)) return {changedBehind(*store)};
    if (const Inst* gone = firstChanged(trial_.seenBefore().trace, old_, true)) return {gone, true};
    const Inst* first = firstChanged(sooner, fresh_, false);
    return {first != nullptr ? first : differs};
  }

private:
  /// Of the accesses that a data race in `after` names, a changed one if there is one.
  [[nodiscard]] const Inst* racingAccess() const {
    const std::string& conflict = trial_.seenAfter().conflict;
    const Inst* found = nullptr;
    for (const Inst* inst : fresh_) {
      if (conflict.empty() || inst->has(ir::Pure) || (found != nullptr && !changed_.contains(inst)))
        continue;
      if (conflict.find(ir::describe(*inst)) != std::string::npos) found = inst;
    }
    return found;
  }

  /// The first step in the trace of `after` at which a line has another value than its partner had.
  [[nodiscard]] std::size_t firstDifference() const {
    std::unordered_map<const Inst*, std::vector<std::uint64_t>> values;
    for (const ProbedValue& seen : trial_.seenBefore().trace)
      values[old_[seen.probe]].push_back(seen.hash);
    const std::vector<ProbedValue>& trace = trial_.seenAfter().trace;
    std::vector<std::size_t> counts(fresh_.size());
    for (std::size_t time = 0; time < trace.size(); ++time) {
      const auto [probe, hash] = trace[time];
      const auto partner = changes_.partners.find(fresh_[probe]);
      if (partner == changes_.partners.end()) continue;
      const std::vector<std::uint64_t>& expected = values[partner->second];
      const std::size_t count = counts[probe]++;
      if (count < expected.size() && expected[count] != hash) return time;
    }
    return trace.size();
  }

  /// A new line that it takes a value from, else itself if it has changed, else null.
  [[nodiscard]] const Inst* changedBehind(const Inst& inst) const {
    for (const Inst* operand : inst.operands()) {
      if (changed_.contains(operand) && isRuntimeValue(*operand) && !operand->is(Op::Param) &&
          !operand->is(Op::Var))
        return operand;
    }
    return changed_.contains(&inst) ? &inst : nullptr;
  }

  [[nodiscard]] const Inst* firstChanged(std::span<const ProbedValue> trace,
                                         const std::vector<const Inst*>& probes,
                                         bool mustAct) const {
    for (const ProbedValue& seen : trace) {
      const Inst* inst = probes[seen.probe];
      const bool acts = inst->has(ir::NoResult) ? !inst->has(ir::Terminator)
                                                : inst->is(Op::Call) || inst->is(Op::Atomic);
      if (mustAct ? acts && changedBehind(*inst) != nullptr : changed_.contains(inst)) return inst;
    }
    return nullptr;
  }

  Changes changes_;
  std::vector<const Inst*> old_;
  std::vector<const Inst*> fresh_;
  Trial trial_;
  std::unordered_set<const Inst*> changed_;
};

} // namespace

Parting partingOf(const Inst& before, const Inst& after, const Input& input) {
  return PartingSearch(before, after).run(input);
}

} // namespace passproof::oracle
