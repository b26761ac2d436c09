#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "passproof/oracle/prover/symbolic/plan.h"
#include "passproof/oracle/prover/symbolic/spec_sizes.h"
#include "passproof/oracle/prover/symbolic/trace.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {

/// Evaluates a program on all inputs at once.
///
/// It visits each block once for each call and iteration, under the *path*: the condition on which
/// control is there. There is one memory for all paths, and a store changes it only where its path
/// holds, so nothing is copied at a branch or compared at a join.
class Machine {
public:
  Machine(Workspace& workspace, Side side, const ir::Module& module, LoopPolicy policy);

  Trace run(const ir::Inst& entry);

private:
  using Inst = ir::Inst;

  /// A slot has one variant for each type that its value may have at run time.
  struct Frame {
    std::span<Variants> argumentsOf(std::uint32_t block) {
      const Plan::Block& range = plan->blocks[block];
      return std::span(arguments).subspan(range.firstParameter, range.body - range.first);
    }

    const Plan* plan = nullptr;
    Environment environment = nullptr;
    /// By step, its value.
    std::vector<Variants> slots;
    /// By parameter, what waits for its block to run.
    std::vector<Variants> arguments;
    /// By block, the paths that wait for it.
    std::vector<Term> arrivals;
    Term returned = kFalse;
    Value result;
    /// The innermost loop's header, and whether a test for leaving it has folded to a constant.
    std::optional<std::uint32_t> loop;
    bool loopIsCounted = false;
  };
  struct Variable {
    Value leaves;
    /// The path that made it. No other can reach it.
    Term birth = kTrue;
  };
  /// One instruction, with all that its types depend on bound.
  struct Site {
    Frame* frame;
    const Inst& inst;
    Environment environment;
  };
  /// What a value is when `guard` holds. Null if using it is undefined behaviour.
  struct Meaning {
    Term guard;
    const Static* value;
  };
  /// Thrown for undefined behaviour on the whole of the current path.
  struct Trap {};
  struct Checkpoint;

  // control.cpp
  void makeGlobals(const ir::Module& module);
  void collectOutputs(const Inst& entry);
  Value call(const Static& function, std::vector<Variant> arguments);
  void runBlocks(Frame& frame, std::uint32_t first, std::uint32_t end);
  void runBlock(Frame& frame, std::uint32_t index);
  void runStep(Frame& frame, const Plan::Step& step, std::size_t bound, Environment environment);
  void perform(const Site& site);
  void performCall(const Site& site);
  void jump(const Site& site, const Inst& target, Term condition, std::size_t firstArgument);
  void performIf(const Site& site);
  void performSwitch(const Site& site);
  void performReturn(const Site& site);
  Term condition(const Site& site);
  void hazard(Term cause);

  // loops.cpp
  void runLoop(Frame& frame, std::uint32_t header);
  Term runIteration(Frame& frame, std::uint32_t header);
  void unroll(Frame& frame, std::uint32_t header);
  void summarise(Frame& frame, std::uint32_t header);
  std::vector<Scalar*> carriedScalars(Frame& frame, std::uint32_t header, std::size_t variables);
  Checkpoint checkpoint(Frame& frame, std::uint32_t header);
  void restore(Frame& frame, std::uint32_t header, const Checkpoint& saved);
  bool widen(Frame& frame, std::uint32_t header, Checkpoint& general);

  // operands.cpp
  const Type& typeOf(const Site& site, const Inst& value);
  const Type& operandType(const Site& site, std::size_t index);
  Value valueOf(const Site& site, const Inst& value);
  Value operand(const Site& site, std::size_t index);
  /// The operand's first leaf, narrowed to the path and exposed.
  Scalar scalarOperand(const Site& site, std::size_t index);
  Value materialise(const Static& value);
  Value specConstant(const Site& site);
  Value filled(const Type& type, bool undefined);
  Scalar handleOf(const Static* value);
  std::vector<std::uint64_t> possibleValues(Term term);
  std::vector<Meaning> meaningsOf(Scalar leaf, const Type& type);
  std::vector<Meaning> tablesOf(Term id, const Static& interface);
  /// Runs `action` on each meaning's part of the path, and joins the paths that come back.
  void split(const std::vector<Meaning>& meanings,
             const std::function<void(const Static&)>& action);
  void define(const Site& site, Value value);

  // values.cpp
  Value compute(const Site& site);
  Value relax(const Site& site, const Type& type, Value value);
  Value computeWhole(const Site& site);
  Value computeLanes(const Site& site);
  Value bitcast(const Site& site);
  Value select(const Site& site);
  Value construct(const Site& site);
  Value extract(const Site& site);
  Value insert(const Site& site);
  Value unsize(const Site& site);
  Value length(const Site& site);
  Value makeAny(const Site& site);
  Value openValue(const Site& site);
  Value pack(const Site& site);
  Value unpack(const Site& site);
  Scalar idOf(Scalar table);
  const Value& variantOf(const Variants& variants, const Static* tag);

  // memory.cpp
  /// Follows the path in the operands from `first` on. Adds to `outside` when it leaves the range.
  std::vector<Target> follow(const Site& site, std::size_t first, const Type& type,
                             std::vector<Target> targets, Term& outside);
  void index(const Target& from, const Type& type, Term count, Scalar position,
             std::vector<Target>& targets, Term& outside);
  Term specialisedCount(const Site& site, std::size_t step);
  Term elementCount(const Location& array, const Type& type);
  Location advance(Location location, Term index, std::uint32_t stride);
  Value pointerTo(std::vector<Target> targets, Term outside);
  Value pointerToGlobal(const Inst& global);
  Value pointerToPort(std::uint32_t port);
  Value allocate(Value leaves);
  Value address(const Site& site);
  std::vector<Target> accessed(const Site& site, std::size_t index = 0);
  Value gather(const std::vector<Target>& targets, const std::function<Value(const Target&)>& read);
  void scatter(Value& leaves, std::uint32_t first, Term guard, const Value& value);
  Value load(const Site& site);
  Value loadBuffer(const Site& site, const Target& target, const Type& type);
  void store(const Site& site);

  // variables.cpp
  Value variable(const Site& site);
  Value globalVariable(const Site& site);
  Value variableInPort(const Site& site, std::uint32_t port);
  std::optional<std::uint32_t> localPortFor(const Site& site, const Type& type);

  // externals.cpp
  /// The part of the path on which stores to buffers and effects are not dropped.
  Term actingPath();
  static std::string nameOf(const Site& site);
  Value externalOperands(const Site& site, std::size_t first, bool keepsNans);
  Term collectiveRecord(const Site& site);
  Value unknownValue(const Site& site);
  Term addEffect(Term path, const std::string& name, std::span<const Term> place,
                 const Value& values);
  Term addAccess(Term path, const std::string& name, const Location& at, const Value& values);
  void storeToBuffer(Term path, const Location& at, Scalar value);
  void performBarrier(const Site& site);
  Value atomic(const Site& site);
  void performEffect(const Site& site);

  Graph& graph_;
  Inputs& inputs_;
  Floats& floats_;
  Outside& outside_;
  Side side_;
  LoopPolicy policy_;
  SpecSizes specSizes_;
  Statics statics_;
  Plans plans_;
  Boxes boxes_;

  Term path_ = kTrue;
  Trace trace_;
  std::vector<Variable> variables_;
  std::unordered_map<const Inst*, Value> globals_;
  /// The variables that have a local port, in its order, and the call depth at which they do.
  std::vector<std::pair<const Inst*, unsigned>> largeLocals_;
  /// Whether there is workgroup memory outside ports, which a barrier would miss.
  bool hasHiddenSharing_ = false;
  std::optional<std::size_t> enclosingLoop_;
  unsigned summarisedDepth_ = 0;
  unsigned depth_ = 0;
};

} // namespace passproof::oracle::prover
