// Evaluates a program on all inputs at once.
//
// It visits each block once for each call and iteration, under the *path*: the condition on which
// control is there. There is one memory for all paths, and a store changes it only where its path
// holds, so nothing is copied at a branch or compared at a join.

#include "passproof/oracle/prover/symbolic/trace.h"

#include <string>
#include <utility>

#include "passproof/oracle/prover/symbolic/constants.h"
#include "passproof/oracle/prover/symbolic/control.h"
#include "passproof/oracle/prover/symbolic/pointers.h"

namespace passproof::oracle::prover {
namespace {

/// Owns the parts of one evaluation, and passes values in and out of the entry point.
class Evaluation {
public:
  Evaluation(Workspace& workspace, Side side, const ir::Inst& entry, LoopPolicy policy)
      : graph_(workspace.graph), inputs_(workspace.inputs), floats_(workspace.floats),
        outside_(workspace.outside), steering_(workspace.steering), accessed_(workspace.accessed),
        undefinedUses_(workspace.undefinedUses), side_(side), entry_(entry), policy_(policy) {}
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;

  Trace run();

private:
  void makeMemory();
  std::vector<Variant> arguments();
  void collectOutputs();
  void noteSteering();
  Value workgroupSize();

  Graph& graph_;
  Inputs& inputs_;
  Floats& floats_;
  Outside& outside_;
  Steering& steering_;
  Accessed& accessed_;
  UndefinedUses& undefinedUses_;
  Side side_;
  const ir::Inst& entry_;
  LoopPolicy policy_;

  // Each part uses only those above it. The two callbacks are the exceptions: an operand may be an
  // instruction outside functions, and a loop's body may be anything.
  SpecSizes specSizes_ = specSizesOf(entry_.module());
  Statics statics_{entry_.module()};
  Plans plans_{entry_.module(), statics_};
  Boxes boxes_{graph_};

  Trace trace_;
  Path path_{graph_, trace_, steering_, undefinedUses_};
  Nesting nesting_;
  History history_{graph_, outside_, side_, trace_};
  Variables variables_{graph_, boxes_, path_};
  Rereads rereads_{graph_, side_,     path_,
                   trace_, accessed_, entry_.decoration(ir::Op::EntryPoint) != nullptr};
  Ports ports_{graph_, inputs_, side_, path_, history_, rereads_, trace_.buffers};

  Operands operands_{graph_, statics_, plans_, path_,
                     [this](const Static& value) { return constants_.materialise(value); }};
  Meanings meanings_{graph_, statics_, path_};
  Addressing addressing_{graph_, inputs_, specSizes_, boxes_, path_};

  Arithmetic arithmetic_{graph_, floats_, side_, path_};
  Composites composites_{graph_, statics_, boxes_, path_, addressing_};
  Existentials existentials_{graph_, statics_, boxes_, path_, meanings_};
  Allocator allocator_{graph_, inputs_, policy_, boxes_, nesting_, addressing_, variables_, ports_};
  Memory memory_{graph_, boxes_, path_, addressing_, variables_, ports_};
  Externals externals_{graph_,   inputs_,  outside_,    side_,  boxes_,   path_,
                       nesting_, history_, addressing_, ports_, rereads_, allocator_};
  Opcodes opcodes_{graph_,     path_,       arithmetic_, composites_, existentials_,
                   allocator_, addressing_, memory_,     externals_};
  Constants constants_{graph_,    inputs_,    statics_,    boxes_,  nesting_,
                       operands_, allocator_, composites_, opcodes_};

  Loops loops_{graph_,
               inputs_,
               policy_,
               trace_,
               nesting_,
               variables_,
               [this](Frame& frame, std::uint32_t header) { control_.runLoopBody(frame, header); }};
  BranchRisks branchRisks_{graph_, outside_, path_, policy_};
  Control control_{graph_,    statics_,  plans_,     boxes_,   path_,  nesting_,
                   operands_, meanings_, variables_, opcodes_, loops_, branchRisks_};
};

Trace Evaluation::run() {
  graph_.pickUndefined(side_ == Side::Before ? policy_.undefinedBits : std::nullopt);
  trace_.effects = graph_.zero(64);
  try {
    makeMemory();
    std::vector<Variant> given = arguments();
    trace_.result = control_.call(*statics_.evaluate(entry_, nullptr), std::move(given));
    trace_.ends = graph_.either(path_.condition(), trace_.stopped);
    collectOutputs();
    path_.moveTo(kTrue);
    trace_.workgroupSize = workgroupSize();
  } catch (const Trap&) {
    throw GiveUp(Reason::Unsupported, "a global whose first value is undefined behaviour");
  }
  if (!statics_.specsRead().empty() && !addressing_.coversSpecSizes()) {
    throw GiveUp(Reason::SpecConstantInType, "a type depends on a specialisation constant");
  }
  if (side_ == Side::Before && trace_.loops.empty()) noteSteering();
  return std::move(trace_);
}

void Evaluation::noteSteering() {
  for (const Hazard& hazard : trace_.hazards) {
    if (hazard.risk != Hazard::Risk::Undefined) continue;
    Term& where = steering_.try_emplace(hazard.subject, kFalse).first->second;
    where = graph_.either(where, hazard.condition);
  }
}

void Evaluation::makeMemory() {
  for (std::uint32_t port = 0; port < inputs_.portCount(); ++port) {
    trace_.buffers.push_back({.array = port});
  }
  for (const ir::Inst* global : entry_.module().root()->children()) {
    if (global->is(ir::Op::Global)) allocator_.makeGlobal(Site(operands_, *global));
  }
}

std::vector<Variant> Evaluation::arguments() {
  std::vector<Variant> given;
  for (const ir::Inst* parameter : entry_.params()) {
    const Type& type = operands_.typeOf(*parameter, nullptr);
    const std::uint32_t port = inputs_.portOf("arg." + std::to_string(given.size()));
    given.push_back({type.identity, inputs_.valueOf(port, type)});
  }
  return given;
}

void Evaluation::collectOutputs() {
  for (const ir::Inst* global : inputs_.outputsOf(side_)) {
    const Value pointer = allocator_.pointerToGlobal(*global);
    const Location& at = locationOf(boxes_, pointer);
    trace_.outputs[keyOf(*global)] = variables_.all().at(at.object).leaves;
  }
}

Value Evaluation::workgroupSize() {
  const ir::Inst* mark = entry_.decoration(ir::Op::EntryPoint);
  Value sizes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool isGiven = mark != nullptr && axis < mark->operandCount();
    const Term size =
        isGiven ? Site(operands_, *mark).operand(axis).at(0).bits : graph_.constant(32, 1);
    sizes.push_back(definedScalar(graph_, graph_.resize(size, 32)));
  }
  return sizes;
}

} // namespace

std::uint64_t workFor(std::span<const ir::Inst* const> entries) {
  constexpr std::uint64_t kBaseWork = 400'000;
  constexpr std::uint64_t kWorkPerInstruction = 200;
  std::uint64_t work = kBaseWork;
  for (const ir::Inst* entry : entries) work += kWorkPerInstruction * entry->module().idBound();
  return work;
}

Trace evaluate(Workspace& workspace, Side side, const ir::Inst& entry, LoopPolicy policy) {
  return Evaluation(workspace, side, entry, policy).run();
}

} // namespace passproof::oracle::prover
