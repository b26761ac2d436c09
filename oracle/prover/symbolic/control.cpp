#include "passproof/oracle/prover/symbolic/control.h"

#include <utility>

#include "passproof/oracle/prover/symbolic/relaxed.h"

namespace passproof::oracle::prover {
namespace {

Frame frameFor(const Plan& plan, Environment environment, std::vector<Variant> arguments) {
  Frame frame{.plan = &plan,
              .environment = environment,
              .slots = std::vector<Variants>(plan.steps.size()),
              .arguments = std::vector<Variants>(plan.parameterCount),
              .arrivals = std::vector<Term>(plan.blocks.size(), kFalse),
              .selectors = std::vector<Term>(plan.blocks.size(), kFalse)};
  PASSPROOF_ASSERT(arguments.size() == plan.blocks[0].body);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    frame.arguments[index].push_back(std::move(arguments[index]));
  }
  return frame;
}

} // namespace

Value Control::call(const Static& function, std::vector<Variant> arguments) {
  if (!function.is(ir::Op::Func) || function.definition->firstChild() == nullptr) {
    throw GiveUp(Reason::Unsupported, "a call of what has no body");
  }
  nesting_.enterCall();
  const Plan& plan = plans_.of(*function.definition);
  graph_.spend(plan.steps.size() / 8);
  Frame frame = frameFor(plan, function.environment, std::move(arguments));
  frame.arrivals[0] = path_.condition();
  const std::size_t outerVariables = variables_.count();
  runBlocks(frame, 0, static_cast<std::uint32_t>(plan.blocks.size()));
  variables_.keepFirst(outerVariables);
  nesting_.leaveCall();
  // A path that no block took up would be lost, and with it its faults.
  for (const Term waiting : frame.arrivals) PASSPROOF_ASSERT(waiting == kFalse);
  path_.moveTo(frame.returned);
  return std::move(frame.result);
}

void Control::runLoopBody(Frame& frame, std::uint32_t header) {
  runBlock(frame, header);
  runBlocks(frame, header + 1, frame.plan->blocks[header].loopEnd);
}

void Control::runBlocks(Frame& frame, std::uint32_t first, std::uint32_t end) {
  for (std::uint32_t block = first; block < end; ++block) {
    if (frame.arrivals[block] == kFalse) continue;
    if (frame.plan->blocks[block].loopEnd != 0) {
      loops_.run(frame, block);
    } else {
      runBlock(frame, block);
    }
  }
}

void Control::runBlock(Frame& frame, std::uint32_t index) {
  const Plan::Block& block = frame.plan->blocks[index];
  path_.moveTo(std::exchange(frame.arrivals[index], kFalse));
  graph_.spend(block.end - block.first);
  const Nesting::Parting parting(nesting_);
  for (const std::uint32_t branch : block.partedBy) nesting_.partBy(frame.selectors[branch]);
  for (std::uint32_t place = block.first; place < block.end && !path_.isDead(); ++place) {
    const Plan::Step& step = frame.plan->steps[place];
    if (!step.outlivesLoop) frame.slots[place].clear();
    if (place >= block.body) {
      runStep(frame, step, 0, frame.environment);
      continue;
    }
    Variants& waiting = frame.argumentsOf(index)[place - block.first];
    for (Variant& argument : waiting) {
      boxes_.assign(frame.slots[place], path_.condition(), std::move(argument));
    }
    waiting.clear();
  }
}

/// `environment` binds the first `bound` of the step's dependencies.
void Control::runStep(Frame& frame, const Plan::Step& step, std::size_t bound,
                      Environment environment) {
  const Site site(operands_, *step.inst, environment, &frame);
  try {
    if (bound == step.dependencies.size()) return perform(frame, site);
    const ir::Inst& value = *step.dependencies[bound];
    const auto cases = meanings_.of(site.valueOf(value).at(0), site.typeOf(value));
    meanings_.split(cases, [&](const Static& meaning) {
      runStep(frame, step, bound + 1, statics_.bind(environment, value, meaning));
    });
  } catch (const Trap&) {
    path_.trap();
  }
}

void Control::perform(Frame& frame, const Site& site) {
  const ir::Inst& inst = site.inst();
  if (ir::info(inst.op()).typing == ir::Typing::Control) return terminators_.perform(frame, site);
  if (inst.is(ir::Op::Call)) return performCall(frame, site);
  if (inst.has(ir::NoResult)) return opcodes_.perform(site);
  define(frame, site, opcodes_.compute(site));
}

void Control::performCall(Frame& frame, const Site& site) {
  std::vector<Variant> arguments;
  for (std::size_t index = 1; index < site.inst().operandCount(); ++index) {
    arguments.push_back({site.operandType(index).identity, site.operand(index)});
  }
  const Nesting::Context context(nesting_, ~std::uint64_t{site.inst().id()});
  const Type& type = site.type();
  const auto callees = meanings_.of(site.operand(0).at(0), site.operandType(0));
  meanings_.split(callees, [&](const Static& callee) {
    Value result = call(callee, arguments);
    if (path_.isDead()) return;
    if (result.size() != type.leafCount) {
      throw GiveUp(Reason::Unsupported, "a call whose result has another type at run time");
    }
    define(frame, site, movedBy(graph_, path_.condition(), site.inst(), type, std::move(result)));
  });
}

void Control::define(Frame& frame, const Site& site, Value value) {
  boxes_.assign(frame.slots[plans_.placeOf(site.inst())], path_.condition(),
                {site.type().identity, std::move(value)});
}

} // namespace passproof::oracle::prover
