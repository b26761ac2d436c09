#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/oracle/reason.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

struct ProverOptions {
  /// How often a loop of `before` is unrolled when neither its trip count nor induction settles it.
  std::uint32_t loopBound = 8;
  /// Z3's resource limit for one proof. It counts work, not time, so verdicts repeat.
  std::uint64_t solverBudget = 2'000'000;
  /// If not empty, each query is also written to this folder as SMT-LIB.
  std::string dumpSmt;
};

struct Proof {
  enum class Status : std::uint8_t { Proved, Bounded, Unknown };
  Status status = Status::Unknown;
  /// Unless proved: why, and a sentence for people.
  Reason reason = Reason::None;
  std::string detail;
  std::uint32_t bound = 0;
  /// Inputs that may tell the two apart. Only the interpreter's replay makes one a fault.
  std::vector<Input> suspects;
  /// What the difference needed from images, addressed memory or other invocations.
  std::vector<std::uint32_t> outsideWords;
  /// Whether it saw a difference, but only with a buffer that is too long to run.
  bool needsLongBuffer = false;
  /// Whether it saw one in programs that compute with an `undef`.
  bool usesUndefined = false;
  /// Set by the oracle: it saw one, and each of its inputs went past a buffer or an image.
  bool isUntried = false;
};

/// Proves refinement. It keeps its solver and its lemmas between proofs, so reuse one.
class Prover {
public:
  explicit Prover(ProverOptions options = {});
  Prover(Prover&& other) noexcept;
  Prover& operator=(Prover&& other) noexcept;
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover();

  /// Takes matching entry points or exported functions of two verified modules. A construct that
  /// it cannot handle gives `Unknown`.
  Proof prove(const ir::Inst& before, const ir::Inst& after);

  /// The first thing that `prove` tries on large modules, in time that is linear in their size.
  /// False for small ones.
  bool provesQuickly(const ir::Inst& before, const ir::Inst& after);
  /// The rest of what it tries.
  Proof proveSlowly(const ir::Inst& before, const ir::Inst& after);
  [[nodiscard]] static bool isLarge(const ir::Inst& before, const ir::Inst& after);

  /// An input on which `entry` ends without undefined behaviour and within the loop bound, for
  /// programs that random inputs never satisfy. Empty if none is found.
  std::vector<Input> findDefinedInputs(const ir::Inst& entry);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace passproof::oracle
