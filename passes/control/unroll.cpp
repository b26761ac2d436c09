#include <algorithm>
#include <optional>

#include "passproof/ir/clone.h"
#include "passproof/ir/control.h"
#include "passproof/passes/analysis/constant_flow.h"
#include "passproof/passes/control/exits.h"
#include "passproof/passes/control/spills.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Construct;
using ir::Inst;
using ir::Op;

struct UnrollLimits {
  std::size_t copies;
  std::size_t instructions;
};
constexpr UnrollLimits kDefaultLimits{.copies = 17, .instructions = 600};
constexpr UnrollLimits kHintedLimits{.copies = 129, .instructions = 4000};

struct UnrollPlan {
  Region loop;
  /// How often the header runs, at most.
  std::size_t copies;
};

/// Null if the loop has none.
const Inst* backEdgeOf(const Inst& loop) {
  for (const Inst* user : loop.operand(0)->users()) {
    if (user != &loop) return user;
  }
  return nullptr;
}

std::size_t mostCopies(const Region& loop) {
  std::size_t size = 0;
  for (const Inst* block : loop.blocks()) size += block->children().toVector().size();
  const bool isHinted = loop.opener()->decoration(Op::Unroll) != nullptr;
  const UnrollLimits limits = isHinted ? kHintedLimits : kDefaultLimits;
  return std::min(limits.copies, limits.instructions / size);
}

/// Follows the constants through one iteration after another, until one cannot take the back edge.
std::optional<std::size_t> countCopies(const Region& loop) {
  const Inst* backEdge = backEdgeOf(*loop.opener());
  std::vector<Inst*> arguments = ir::argumentsOf(*loop.opener());
  const std::size_t limit = mostCopies(loop);
  for (std::size_t copies = 1; copies <= limit; ++copies) {
    const ConstantFlow flow(loop, arguments);
    if (backEdge == nullptr || !flow.mayRun(backEdge->parent())) return copies;
    std::vector<Inst*> next = ir::argumentsOf(*backEdge);
    for (Inst*& argument : next) argument = flow.simplified(argument);
    if (next == arguments) break;
    arguments = std::move(next);
  }
  return std::nullopt;
}

/// One round of unrolling: the innermost loops that can be unrolled. None lies inside another.
struct UnrollRound {
  std::vector<UnrollPlan> plans;
  /// Whether a loop around one of those still has to be looked at.
  bool leavesOuterLoops = false;
};

/// `refused` gathers the ids of loops that need not be looked at again.
UnrollRound planRound(const ir::Structure& structure, std::unordered_set<std::uint32_t>& refused) {
  UnrollRound round;
  std::unordered_set<const Construct*> waiting;
  for (auto block = structure.order().rbegin(); block != structure.order().rend(); ++block) {
    const Inst* terminator = ir::terminatorOf(**block);
    if (!terminator->is(Op::Loop) || refused.contains(terminator->id())) continue;
    const Construct* construct = structure.ownerOf(terminator->operand(0));
    if (waiting.contains(construct)) {
      round.leavesOuterLoops = true;
      continue;
    }
    Region loop(structure, *construct);
    const auto copies = countCopies(loop);
    if (!copies || !canSpillEscaping(loop)) {
      refused.insert(terminator->id());
      continue;
    }
    round.plans.push_back({std::move(loop), *copies});
    for (; construct != nullptr; construct = construct->parent) waiting.insert(construct);
  }
  return round;
}

/// Adds a copy of the loop's blocks that starts from `start`, whose parameters stand for the
/// header's. Returns the block where the next copy starts.
Inst* copyIteration(const Region& loop, const std::unordered_set<const Inst*>& nested,
                    Inst* start) {
  Inst* header = loop.opener()->operand(0);
  Inst* continueBlock = ir::continueOf(*loop.opener());
  const ir::Place place = ir::before(header);
  ir::Cloner cloner(header->module());
  Inst* argument = start->firstChild();
  for (const Inst* param : header->params()) {
    cloner.map(param, argument);
    argument = argument->next();
  }
  cloner.cloneAll(loop.blocks(), place);
  Inst* next = makeBlockLike(place, *header);
  Inst* body = cloner.mapped(header);
  for (Inst* backEdge : body->users()) ir::redirectEdges(backEdge, body, next);

  // An edge out of a nested construct must go to a merge block, so give it a construct to leave.
  const auto allowBreaksTo = [&](Inst* merge) {
    Inst* inner = ir::makeBlock(ir::after(start));
    runOnce(ir::Builder(ir::atEnd(start)), inner, merge);
    start = inner;
  };
  if (nested.contains(header)) allowBreaksTo(next);
  if (nested.contains(continueBlock)) allowBreaksTo(cloner.mapped(continueBlock));
  ir::Builder(ir::atEnd(start)).br(body);
  return next;
}

void unroll(const UnrollPlan& plan, const std::unordered_set<const Inst*>& nested) {
  Inst* loop = plan.loop.opener();
  Inst* header = loop->operand(0);
  Inst* entry = ir::makeBlock(ir::before(header));
  Inst* start = makeBlockLike(ir::before(header), *header);
  ir::Builder(ir::atEnd(entry)).br(start, ir::argumentsOf(*loop));
  for (std::size_t copy = 0; copy < plan.copies; ++copy) {
    start = copyIteration(plan.loop, nested, start);
  }
  ir::Builder(ir::atEnd(start)).unreachable();

  Inst* merge = ir::mergeOf(*loop);
  runOnce(reopen(loop->parent()), entry, merge);
  merge->module().eraseAll(plan.loop.blocks());
}

Changed unrollFunction(Inst* func) {
  Changed changed = changedIf(ir::pruneUnreachable(func));
  std::unordered_set<std::uint32_t> refused;
  for (bool goesOn = true; goesOn;) {
    const ir::Structure structure(*func);
    const UnrollRound round = planRound(structure, refused);
    if (round.plans.empty()) break;

    const std::unordered_set<const Inst*> nested = nestedTargets(structure);
    Spills spills;
    for (const UnrollPlan& plan : round.plans) spills.spillEscaping(plan.loop);
    for (const UnrollPlan& plan : round.plans) unroll(plan, nested);
    ir::pruneUnreachable(func);
    spills.restore(func);
    changed = Changed::Yes;
    goesOn = round.leavesOuterLoops;
  }
  return changed;
}

} // namespace

/// Replaces a loop by one copy of its blocks for each time that its header can run. The count comes
/// from following constants through the iterations. Every copy keeps its tests, so an earlier
/// `break` still works, and only the last copy's back edge, which cannot be taken, is dropped. A
/// value that is used after the loop comes from whichever copy left it.
///
/// Dead blocks go first, as they may refer to a loop's. `sccp` and `simplify-cfg` can then fold the
/// tests. The `unroll` hint raises the size limits.
Changed unrollLoops(ir::Module& module) {
  Changed changed = Changed::No;
  for (Inst* func : module.funcs()) {
    const auto opensLoop = [](const Inst* block) { return block->lastChild()->is(Op::Loop); };
    if (std::ranges::any_of(func->children(), opensLoop)) changed |= unrollFunction(func);
  }
  return changed;
}

} // namespace passproof::passes
