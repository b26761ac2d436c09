#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "passproof/ir/inst.h"
#include "passproof/oracle/prover/symbolic/buffer.h"
#include "passproof/oracle/prover/symbolic/floats.h"
#include "passproof/oracle/prover/symbolic/inputs.h"
#include "passproof/oracle/prover/symbolic/outside.h"
#include "passproof/oracle/prover/symbolic/undefined_uses.h"

namespace passproof::oracle::prover {

/// Undefined behaviour.
///
/// Most hazards are *certain*, and a proof leaves out the inputs on which `before` meets one. The
/// rest depend on what a proof does not model, such as whether an address is valid. One of those in
/// `after` is harmless where `before` runs the same risk.
struct Hazard {
  enum class Risk : std::uint8_t {
    Certain,
    /// The subject is the bits of a value that is computed from undefined ones, and steers the run.
    Undefined,
    /// The subject is an address, a descriptor or a question, which may not be valid.
    Invalid,
    /// The subject may differ between the invocations that get here together.
    Divergent,
    /// The subject is how many words the buffer `port` must hold. All ones is its whole sized part.
    Short,
    /// The subject is what a shared word holds, which another invocation may be writing.
    Changing,
    /// The subject stands for a test that decides a branch. An outline does not know whether what
    /// it tests is defined.
    Steers,
  };

  /// It happens on the inputs where this holds: its path, and its `cause`.
  Term condition;
  Term cause;
  Risk risk = Risk::Certain;
  Term subject = kNoTerm;
  std::uint32_t port = 0;

  [[nodiscard]] bool isCertain() const { return risk == Risk::Certain; }
};

/// A loop's header, and the `Nesting::context` in which it runs.
using LoopPlace = std::pair<const ir::Inst*, std::uint64_t>;

/// What an earlier evaluation of a pair found of one loop. It is only a guess.
struct LoopGuess {
  /// The same for two loops that run in step.
  std::size_t pair = 0;
  /// By what the loop changes, a number. Values with the same number get the same variable.
  std::map<std::size_t, std::uint32_t> classes;
};
using LoopGuesses = std::map<LoopPlace, LoopGuess>;

/// A loop whose body was evaluated once, on variables that stand for any iteration. What follows
/// the loop is in terms of the same variables, which there stand for the last one.
struct LoopSummary {
  struct Carried {
    Term variable;
    Term first;
    Term next;
    /// Its place among all that an iteration could change.
    std::size_t key = 0;
  };
  struct CarriedBuffer {
    /// The first of the free arrays that stand for it.
    std::uint64_t source;
    Buffer first;
    Buffer next;
  };

  LoopPlace place;
  Term entered = kFalse;
  /// When this iteration takes the back edge.
  Term repeats = kFalse;
  std::vector<Carried> values;
  /// By port.
  std::map<std::uint32_t, CarriedBuffer> buffers;
  /// The loop around it.
  std::optional<std::size_t> parent;
  /// How many hazards the trace had on entering the loop, and at the end of its body.
  std::size_t hazardsAtEntry = 0;
  std::size_t hazardsAtEnd = 0;
  /// How many loops it had at the end of the body.
  std::size_t loopsAtEnd = 0;
};

/// A read of memory that other invocations may write.
struct SharedRead {
  /// Reads with another one do not give the same terms.
  Term memory = kNoTerm;
  std::vector<Term> place;
  Term path = kFalse;
};

/// What the shared words that `before` accesses hold, at 64 bits, each with its path.
using Accessed = std::set<std::pair<Term, Term>>;

/// Everything that one entry point does, as terms over its inputs.
struct Trace {
  /// When it returns or is stopped.
  Term ends = kFalse;
  /// When it meets a `discard`, and a `demote`.
  Term stopped = kFalse;
  Term demoted = kFalse;
  Value result;
  /// The stage outputs, by key.
  std::map<std::string, Value> outputs;
  /// Specialisation constants may set it.
  Value workgroupSize;
  /// By port.
  std::vector<Buffer> buffers;
  /// The record of its effects on the outside; see `Outside`.
  Term effects = kNoTerm;
  /// In the order of evaluation.
  std::vector<Hazard> hazards;
  /// Those of `after` that `before` is not seen to make too. Only for use during evaluation.
  std::vector<SharedRead> furtherReads;
  /// Whether it computes anything from undefined bits.
  bool constrainsUndefined = false;
  /// The inputs on which a loop was not followed to its end.
  std::vector<Term> cuts;
  /// In the order of entry.
  std::vector<LoopSummary> loops;
};

struct LoopPolicy {
  enum class Mode : std::uint8_t {
    Exhaust,      ///< Unroll each loop to its end, or give up.
    Bound,        ///< Cut a loop short at the bound, unless it counts towards a small constant.
    StrictBound,  ///< Cut that short too.
    Summarise,    ///< Unroll only short loops whose trip count is constant.
    SummariseAll, ///< Not even those.
  };
  Mode mode = Mode::Exhaust;
  /// The most iterations to unroll that depend on new conditions.
  std::uint32_t bound = 0;
  /// For `Exhaust`: the most rounds of all loops together.
  std::uint32_t mostRounds = UINT32_MAX;
  /// For an outline: `Summarise` unrolls just the loops that ask for it, and what follows a summary
  /// takes it to have ended.
  bool isForOutline = false;
  const LoopGuesses* guesses = nullptr;
  /// The bits that `before` gives its undefined values, as an optimiser would. Without any they are
  /// a variable, as those of `after` always are.
  std::optional<std::uint64_t> undefinedBits;
};

/// By the bits of a value that may be undefined, at 64 bits: the inputs on which `before` has
/// undefined behaviour if it is.
using Steering = std::map<Term, Term>;

/// What the evaluations of a pair share.
struct Workspace {
  explicit Workspace(std::span<const ir::Inst* const> entries,
                     Graph::Style style = Graph::Style::Canonical)
      : graph(style), inputs(graph, entries), floats(graph, entries), outside(graph),
        undefinedUses(graph) {}

  Graph graph;
  Inputs inputs;
  Floats floats;
  Outside outside;
  UndefinedUses undefinedUses;
  /// Empty until `before` has been evaluated.
  Steering steering;
  Accessed accessed;
};

/// The work that one attempt at these entry points may take.
std::uint64_t workFor(std::span<const ir::Inst* const> entries);

/// Evaluate `Before` first. Throws `GiveUp` and `ir::Unsupported`.
Trace evaluate(Workspace& workspace, Side side, const ir::Inst& entry, LoopPolicy policy);

} // namespace passproof::oracle::prover
