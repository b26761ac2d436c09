#include "passproof/oracle/explain/novelty.h"

#include <unordered_map>
#include <unordered_set>

#include "passproof/ir/types.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

/// Replays a trace, and keeps for each value that the other run lacks where its novelty began.
class Novelty {
public:
  explicit Novelty(const Trace& other) {
    for (const ProbedValue& seen : other.values) familiar_.insert(seen.hash);
  }

  /// The first write of a novel value that `counts`, and that value's source.
  template <typename Test>
  std::pair<const Inst*, const Inst*> firstWrite(const Trace& own, Test counts) {
    for (const auto [probe, hash] : own.values) {
      const Inst* inst = own.probes[probe];
      const Inst* inherited = sourceAmongOperands(*inst);
      if (inst->is(Op::Effect) ||
          (inst->is(Op::Store) && counts(ir::spaceOf(inst->operand(0)->type())))) {
        if (inherited != nullptr) return {inst, inherited};
      } else if (inst->has(ir::NoResult)) {
        continue;
      } else if (inst->type()->is(Op::PtrType)) {
        latest_[inst] = inherited;
      } else if (familiar_.contains(hash)) {
        latest_[inst] = nullptr;
      } else {
        // A value that comes back from memory, or into a block, is known by its hash. Aggregates
        // are put together in other ways, so they start nothing.
        const Inst* fresh = ir::isScalar(inst->type()) || !isMove(*inst) ? inst : nullptr;
        const Inst*& source = sources_[hash];
        if (source == nullptr) source = inherited != nullptr ? inherited : fresh;
        latest_[inst] = source;
      }
    }
    return {};
  }

private:
  static bool isMove(const Inst& inst) {
    return inst.is(Op::Construct) || inst.is(Op::Insert) || inst.is(Op::Extract);
  }

  [[nodiscard]] const Inst* sourceAmongOperands(const Inst& inst) const {
    for (const Inst* operand : inst.operands()) {
      const auto found = latest_.find(operand);
      if (found != latest_.end() && found->second != nullptr) return found->second;
    }
    return nullptr;
  }

  std::unordered_set<std::uint64_t> familiar_;
  std::unordered_map<std::uint64_t, const Inst*> sources_;
  /// By instruction, the source of its last value.
  std::unordered_map<const Inst*, const Inst*> latest_;
};

} // namespace

const Inst* sourceOfNovelty(const Trace& own, const Trace& other) {
  return Novelty(other)
      .firstWrite(
          own,
          [](ir::Space space) { return space == ir::Space::Storage || space == ir::Space::Output; })
      .second;
}

const Inst* firstNovelWrite(const Trace& own, const Trace& other) {
  return Novelty(other)
      .firstWrite(own, [](ir::Space space) { return space != ir::Space::Function; })
      .first;
}

} // namespace passproof::oracle
