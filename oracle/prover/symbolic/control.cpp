// Calls, blocks and terminators.

#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/prover/symbolic/machine.h"

namespace passproof::oracle::prover {
namespace {

constexpr unsigned kMaxCallDepth = 48;

} // namespace

using ir::ControlOp;
using ir::Op;

Trace evaluate(Workspace& workspace, Side side, const ir::Inst& entry, LoopPolicy policy) {
  return Machine(workspace, side, entry.module(), policy).run(entry);
}

Machine::Machine(Workspace& workspace, Side side, const ir::Module& module, LoopPolicy policy)
    : graph_(workspace.graph), inputs_(workspace.inputs), floats_(workspace.floats),
      outside_(workspace.outside), side_(side), policy_(policy), specSizes_(specSizesOf(module)),
      statics_(module), plans_(module, statics_), boxes_(graph_) {}

void Machine::makeGlobals(const ir::Module& module) {
  for (const Inst* global : module.root()->children()) {
    if (!global->is(Op::Global)) continue;
    if (!global->isUsed() && ir::spaceOf(global->storedType()) != ir::Space::Output) continue;
    const Site site{nullptr, *global, nullptr};
    const Type& pointer = typeOf(site, *global);
    if (ir::isBuffer(pointer.space)) continue;
    if (pointer.space != ir::Space::Input) {
      globals_[global] = globalVariable(site);
    } else if (const auto input = inputs_.findPort(keyOf(*global))) {
      globals_[global] = allocate(inputs_.valueOf(*input, *pointer.element));
    }
  }
}

void Machine::collectOutputs(const Inst& entry) {
  trace_.ends = graph_.either(path_, trace_.stopped);
  for (const Inst* global : inputs_.outputsOf(side_)) {
    const Location& at = boxes_[globals_.at(global)[0]].targets[0].location;
    trace_.outputs[keyOf(*global)] = variables_.at(at.object).leaves;
  }
  const Inst* mark = entry.decoration(Op::EntryPoint);
  path_ = kTrue;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool isGiven = mark != nullptr && axis < mark->operandCount();
    const Term size =
        isGiven ? operand({nullptr, *mark, nullptr}, axis).at(0).bits : graph_.constant(32, 1);
    trace_.workgroupSize.push_back(definedScalar(graph_, graph_.resize(size, 32)));
  }
}

Trace Machine::run(const Inst& entry) {
  for (std::uint32_t port = 0; port < inputs_.portCount(); ++port) {
    trace_.buffers.push_back({.array = port});
  }
  trace_.effects = graph_.zero(64);
  try {
    makeGlobals(entry.module());
    std::vector<Variant> arguments;
    for (const Inst* parameter : entry.params()) {
      const Type& type = typeOf({nullptr, *parameter, nullptr}, *parameter);
      const std::uint32_t port = inputs_.portOf("arg." + std::to_string(arguments.size()));
      arguments.push_back({type.identity, inputs_.valueOf(port, type)});
    }
    trace_.result = call(*statics_.evaluate(entry, nullptr), std::move(arguments));
    collectOutputs(entry);
  } catch (const Trap&) {
    throw GiveUp(Reason::Unsupported, "a global whose first value is undefined behaviour");
  }
  if (!statics_.specsRead().empty() && specSizes_ != SpecSizes::OnlyRanges) {
    throw GiveUp(Reason::SpecConstantInType, "a type depends on a specialisation constant");
  }
  return std::move(trace_);
}

void Machine::hazard(Term cause) {
  const Term happens = graph_.both(cause, path_);
  if (happens != kFalse) trace_.hazards.push_back({happens, cause});
}

Value Machine::call(const Static& function, std::vector<Variant> arguments) {
  if (!function.is(Op::Func) || function.definition->firstChild() == nullptr) {
    throw GiveUp(Reason::Unsupported, "a call of what has no body");
  }
  if (depth_ >= kMaxCallDepth) throw GiveUp(Reason::Recursion, "calls nest too deeply");
  const Plan& plan = plans_.of(*function.definition);
  graph_.spend(plan.steps.size() / 8);
  Frame frame{.plan = &plan,
              .environment = function.environment,
              .slots = std::vector<Variants>(plan.steps.size()),
              .arguments = std::vector<Variants>(plan.parameterCount),
              .arrivals = std::vector<Term>(plan.blocks.size(), kFalse)};
  PASSPROOF_ASSERT(arguments.size() == plan.blocks[0].body);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    frame.arguments[index].push_back(std::move(arguments[index]));
  }
  frame.arrivals[0] = path_;
  const std::size_t variables = variables_.size();
  ++depth_;
  runBlocks(frame, 0, static_cast<std::uint32_t>(plan.blocks.size()));
  --depth_;
  variables_.resize(variables);
  // A path that no block took up would be lost, and with it its faults.
  for (const Term waiting : frame.arrivals) PASSPROOF_ASSERT(waiting == kFalse);
  path_ = frame.returned;
  return std::move(frame.result);
}

void Machine::runBlocks(Frame& frame, std::uint32_t first, std::uint32_t end) {
  for (std::uint32_t block = first; block < end; ++block) {
    if (frame.arrivals[block] == kFalse) continue;
    if (frame.plan->blocks[block].loopEnd != 0) {
      runLoop(frame, block);
    } else {
      runBlock(frame, block);
    }
  }
}

void Machine::runBlock(Frame& frame, std::uint32_t index) {
  const Plan::Block& block = frame.plan->blocks[index];
  path_ = std::exchange(frame.arrivals[index], kFalse);
  graph_.spend(block.end - block.first);
  for (std::uint32_t place = block.first; place < block.end && path_ != kFalse; ++place) {
    const Plan::Step& step = frame.plan->steps[place];
    if (!step.outlivesLoop) frame.slots[place].clear();
    if (place >= block.body) {
      runStep(frame, step, 0, frame.environment);
      continue;
    }
    Variants& waiting = frame.argumentsOf(index)[place - block.first];
    for (Variant& argument : waiting) {
      boxes_.assign(frame.slots[place], path_, std::move(argument));
    }
    waiting.clear();
  }
}

void Machine::runStep(Frame& frame, const Plan::Step& step, std::size_t bound,
                      Environment environment) {
  const Site site{&frame, *step.inst, environment};
  try {
    if (bound == step.dependencies.size()) return perform(site);
    const Inst& value = *step.dependencies[bound];
    split(meaningsOf(valueOf(site, value).at(0), typeOf(site, value)), [&](const Static& meaning) {
      runStep(frame, step, bound + 1, statics_.bind(environment, value, meaning));
    });
  } catch (const Trap&) {
    hazard(kTrue);
    path_ = kFalse;
  }
}

void Machine::perform(const Site& site) {
  switch (static_cast<ControlOp>(site.inst.op())) {
  case ControlOp::Br: return jump(site, *site.inst.operand(0), kTrue, 1);
  case ControlOp::Loop: return jump(site, *site.inst.operand(0), kTrue, 3);
  case ControlOp::If: return performIf(site);
  case ControlOp::Switch: return performSwitch(site);
  case ControlOp::Return: return performReturn(site);
  case ControlOp::Unreachable: return hazard(kTrue);
  }
  if (site.inst.is(Op::Store)) return store(site);
  if (site.inst.is(Op::Call)) return performCall(site);
  if (site.inst.has(ir::IsEffect) && site.inst.has(ir::NoResult)) return performEffect(site);
  define(site, compute(site));
}

void Machine::performCall(const Site& site) {
  std::vector<Variant> arguments;
  for (std::size_t index = 1; index < site.inst.operandCount(); ++index) {
    arguments.push_back({operandType(site, index).identity, operand(site, index)});
  }
  const Type& resultType = typeOf(site, site.inst);
  split(meaningsOf(operand(site, 0).at(0), operandType(site, 0)), [&](const Static& callee) {
    Value result = call(callee, arguments);
    if (path_ == kFalse) return;
    if (result.size() != resultType.leafCount) {
      throw GiveUp(Reason::Unsupported, "a call whose result has another type at run time");
    }
    define(site, relax(site, resultType, std::move(result)));
  });
}

void Machine::jump(const Site& site, const Inst& target, Term condition,
                   std::size_t firstArgument) {
  const Term edge = graph_.both(condition, path_);
  if (edge == kFalse) return;
  Frame& frame = *site.frame;
  const std::span<Variants> parameters = frame.argumentsOf(plans_.placeOf(target));
  Term& arrivals = frame.arrivals[plans_.placeOf(target)];
  arrivals = graph_.either(arrivals, edge);
  if (parameters.empty()) return;
  const Term thisWay = graph_.assuming(arrivals, edge);
  std::size_t index = firstArgument;
  for (Variants& waiting : parameters) {
    boxes_.assign(waiting, thisWay, {operandType(site, index).identity, operand(site, index)});
    ++index;
  }
}

Term Machine::condition(const Site& site) {
  const Scalar value = scalarOperand(site, 0);
  hazard(graph_.nonZero(value.undefined));
  return value.bits;
}

void Machine::performIf(const Site& site) {
  const Term taken = condition(site);
  Frame& frame = *site.frame;
  if (frame.loop && graph_.is(taken, Kind::Const) && isRuntimeValue(*site.inst.operand(0))) {
    const Inst* other = site.inst.operand(taken == kTrue ? 2 : 1);
    const Inst& onward = *ir::terminatorOf(*other);
    const std::uint32_t end = frame.plan->blocks[*frame.loop].loopEnd;
    frame.loopIsCounted |= plans_.placeOf(*other) >= end ||
                           (onward.is(Op::Br) && plans_.placeOf(*onward.operand(0)) >= end);
  }
  jump(site, *site.inst.operand(1), taken, 0);
  jump(site, *site.inst.operand(2), graph_.invert(taken), 0);
}

void Machine::performSwitch(const Site& site) {
  const Term value = condition(site);
  Term unmatched = kTrue;
  for (const ir::Case& arm : ir::casesOf(site.inst)) {
    const Term matches = graph_.binaryWith(Kind::Eq, value, ir::knownBits(*arm.value));
    jump(site, *arm.target, graph_.both(matches, unmatched), 0);
    unmatched = graph_.without(unmatched, matches);
  }
  jump(site, *site.inst.operand(2), unmatched, 0);
}

void Machine::performReturn(const Site& site) {
  Frame& frame = *site.frame;
  Value result = site.inst.operandCount() > 0 ? operand(site, 0) : Value();
  const bool isFirst = frame.returned == kFalse;
  frame.returned = graph_.either(frame.returned, path_);
  if (!isFirst && !result.empty()) {
    result = boxes_.choose(graph_.assuming(frame.returned, path_), result, frame.result);
  }
  frame.result = std::move(result);
}

} // namespace passproof::oracle::prover
