#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle::prover {

/// A function laid out for evaluation.
struct Plan {
  struct Step {
    const ir::Inst* inst = nullptr;
    /// The run-time values that its type and operands depend on, in the order to bind them.
    std::vector<const ir::Inst*> dependencies;
    /// Whether it is used after its loop, where it is its value in whichever iteration left.
    bool outlivesLoop = false;
  };
  /// Its steps are `[first, end)`: parameters up to `body`, and a terminator last.
  struct Block {
    std::uint32_t first = 0;
    std::uint32_t body = 0;
    std::uint32_t end = 0;
    /// For a loop's header, the merge block. The loop is the blocks between. Else 0.
    std::uint32_t loopEnd = 0;
    bool asksToUnroll = false;
    /// How many parameters the blocks before it have.
    std::uint32_t firstParameter = 0;
    /// The blocks whose branches may have parted the invocations that run it.
    std::vector<std::uint32_t> partedBy;
  };

  std::vector<Step> steps;
  /// Every edge but a back edge goes forward.
  std::vector<Block> blocks;
  std::uint32_t parameterCount = 0;
};

/// The plans of one module's functions, made on demand.
class Plans {
public:
  Plans(const ir::Module& module, Statics& statics)
      : statics_(statics), places_(module.idBound(), kNowhere) {}

  const Plan& of(const ir::Inst& func);
  /// The index of a step or block in its function's plan.
  [[nodiscard]] std::uint32_t placeOf(const ir::Inst& inst) const {
    PASSPROOF_ASSERT(places_[inst.id()] != kNowhere);
    return places_[inst.id()];
  }

private:
  static constexpr std::uint32_t kNowhere = UINT32_MAX;

  std::vector<const ir::Inst*> dependenciesOf(const ir::Inst& inst);
  void findLoops(Plan& plan) const;

  Statics& statics_;
  std::vector<std::uint32_t> places_;
  std::unordered_map<const ir::Inst*, Plan> plans_;
};

} // namespace passproof::oracle::prover
