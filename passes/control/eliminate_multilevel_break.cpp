#include <algorithm>
#include <map>

#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/types.h"
#include "passproof/passes/control/exits.h"
#include "passproof/passes/control/spills.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Construct;
using ir::Inst;
using ir::Op;
using Kind = Construct::Kind;

/// The construct that an exit from `from` has to leave first, by its merge block; null if it can go
/// straight to a block of `owner`, which is a loop or a switch.
const Construct* barrierOf(const Construct* from, const Construct* owner) {
  const Construct* innermostSwitch = nullptr;
  for (; from != owner; from = from->parent) {
    if (from->kind == Kind::Loop) return from;
    if (from->kind == Kind::Switch && innermostSwitch == nullptr) innermostSwitch = from;
  }
  return owner->kind == Kind::Loop ? nullptr : innermostSwitch;
}

bool breaksOutOfIf(const Exit& exit) {
  return exit.owner->kind == Kind::If && exit.isNested();
}

bool isMultiLevel(const Exit& exit) {
  return breaksOutOfIf(exit) || barrierOf(exit.from, exit.owner) != nullptr;
}

/// Whether a terminator only chooses between a loop's back edge and its merge block.
bool isLoopTest(const Inst& terminator, const Inst& loop) {
  if (!terminator.is(Op::If)) return false;
  const auto leadsTo = [](const Inst* arm, const Inst* target) {
    return arm == target ||
           (arm->firstChild()->is(Op::Br) && arm->firstChild()->operand(0) == target);
  };
  const auto repeatsOn = [&](std::size_t again, std::size_t done) {
    return leadsTo(terminator.operand(again), loop.operand(0)) &&
           leadsTo(terminator.operand(done), ir::mergeOf(loop));
  };
  return repeatsOn(1, 2) || repeatsOn(2, 1);
}

/// The loops whose continue construct does more than run straight into the back edge, or into the
/// test of a do-while loop.
std::vector<Inst*> loopsWithBranchingContinue(const ir::Structure& structure) {
  std::vector<Inst*> loops;
  for (const Inst* block : structure.order()) {
    Inst* loop = block->lastChild();
    if (!loop->is(Op::Loop)) continue;
    const Inst* end = ir::continueOf(*loop)->lastChild();
    while (end->is(Op::Br) && structure.ownerOf(end->operand(0)) == nullptr) {
      end = end->operand(0)->lastChild();
    }
    const bool goesBack = end->is(Op::Br) && end->operand(0) == loop->operand(0);
    if (!goesBack && !isLoopTest(*end, *loop)) loops.push_back(loop);
  }
  return loops;
}

/// Makes a loop's continue construct the end of its body. What came before runs once, and breaks
/// to it; the back edge becomes a `continue`.
void straightenContinue(Inst* loop) {
  Inst* header = loop->operand(0);
  Inst* oldContinue = ir::continueOf(*loop);
  Inst* newContinue = makeBlockLike(ir::before(ir::mergeOf(*loop)), *header);
  for (Inst* user : header->users()) {
    if (user != loop) ir::redirectEdges(user, header, newContinue);
  }
  ir::Builder(ir::atEnd(newContinue)).br(header, newContinue->params().toVector());
  loop->setOperand(2, newContinue);
  Inst* body = ir::splitBlock(*header->body().begin());
  runOnce(ir::Builder(ir::atEnd(header)), body, oldContinue);
}

/// Gives the merge block of an `if` to a switch around it, so that edges to it become breaks.
void makeBreakable(Inst* branch) {
  Inst* block = branch->parent();
  Inst* body = ir::splitBlock(branch);
  runOnce(ir::Builder(ir::atEnd(block)), body, ir::mergeOf(*branch));
  Inst* unusedMerge = ir::makeBlock(ir::after(body));
  ir::Builder(ir::atEnd(unusedMerge)).unreachable();
  branch->setOperand(3, unusedMerge);
}

/// Every construct that one of these exits has to stop at, each once.
std::vector<Region> barrierRegions(const ir::Structure& structure, const std::vector<Exit>& exits) {
  std::vector<Region> regions;
  std::unordered_set<const Construct*> seen;
  for (const Exit& exit : exits) {
    for (const Construct* barrier = barrierOf(exit.from, exit.owner); barrier != nullptr;
         barrier = barrierOf(barrier->parent, exit.owner)) {
      if (seen.insert(barrier).second) regions.emplace_back(structure, *barrier);
    }
  }
  return regions;
}

/// Takes exits out one construct at a time. Each sets a flag and breaks; a test of the flag at the
/// merge block sends it onward.
class Relays {
public:
  explicit Relays(Spills& spills) : spills_(&spills) {}

  void route(const Exit& exit) {
    Inst* edge = exit.terminator;
    const Construct* barrier = barrierOf(exit.from, exit.owner);
    if (barrier == nullptr) return;
    if (!edge->is(Op::Br)) edge = ir::splitEdge(edge, exit.target)->lastChild();
    while (edge != nullptr && barrier != nullptr) {
      edge = breakThrough(edge, *barrier->terminator);
      barrier = barrierOf(barrier->parent, exit.owner);
    }
  }

private:
  struct Relay {
    Inst* flag = nullptr;
    std::vector<Inst*> arguments;
  };

  /// Turns a `br` into a break from the construct that `opener` opens. Returns the `br` that goes
  /// onward from its merge block, or null if an earlier exit has made and routed that already.
  Inst* breakThrough(Inst* edge, Inst& opener) {
    Inst* target = edge->operand(0);
    Relay& relay = relays_[{opener.id(), target->id()}];
    Inst* onward = relay.flag == nullptr ? build(relay, opener, target) : nullptr;

    const std::vector<Inst*> arguments = ir::argumentsOf(*edge);
    ir::Builder builder(ir::before(edge));
    builder.store(relay.flag, ir::boolConst(builder.module(), true));
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      builder.store(relay.arguments[index], arguments[index]);
    }
    Inst* merge = ir::mergeOf(opener);
    std::vector<Inst*> unused;
    for (const Inst* param : merge->params()) unused.push_back(ir::undefConst(param->type()));
    edge->setOperand(0, merge);
    ir::setArguments(edge, unused);
    return onward;
  }

  Inst* build(Relay& relay, Inst& opener, Inst* target) {
    ir::Module& module = opener.module();
    relay.flag =
        spills_->variable(ir::before(&opener), ir::boolType(module), ir::boolConst(module, false));
    relay.flag->setName("leaving");
    Inst* merge = ir::mergeOf(opener);
    Inst* rest = ir::splitBlock(*merge->body().begin());
    Inst* onward = ir::makeBlock(ir::before(rest));
    ir::Builder builder(ir::atEnd(merge));
    builder.ifElse(builder.load(relay.flag), onward, rest, rest);

    builder.moveTo(ir::atEnd(onward));
    std::vector<Inst*> arguments;
    for (const Inst* param : target->params()) {
      relay.arguments.push_back(spills_->variable(ir::before(&opener), param->type()));
      arguments.push_back(builder.load(relay.arguments.back()));
    }
    return builder.br(target, arguments);
  }

  Spills* spills_;
  /// By the ids of the construct's terminator and of the final target.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Relay> relays_;
};

/// Leaves only exits to blocks of loops and switches, and only straight continue constructs.
bool normalizeConstructs(const ir::Structure& structure) {
  const std::vector<Inst*> loops = loopsWithBranchingContinue(structure);
  std::vector<Inst*> branches;
  std::unordered_set<const Construct*> seen;
  for (const Exit& exit : exitsOf(structure)) {
    if (breaksOutOfIf(exit) && seen.insert(exit.owner).second) {
      branches.push_back(exit.owner->terminator);
    }
  }
  for (Inst* loop : loops) straightenContinue(loop);
  for (Inst* branch : branches) makeBreakable(branch);
  return !loops.empty() || !branches.empty();
}

Changed relayExits(Inst* func, const ir::Structure& structure) {
  std::vector<Exit> exits = exitsOf(structure);
  std::erase_if(exits, [](const Exit& exit) { return !isMultiLevel(exit); });
  const std::vector<Region> regions = barrierRegions(structure, exits);
  if (regions.empty() || !std::ranges::all_of(regions, canSpillEscaping)) return Changed::No;

  Spills spills;
  for (const Region& region : regions) spills.spillEscaping(region);
  Relays relays(spills);
  for (const Exit& exit : exits) relays.route(exit);
  spills.restore(func);
  return Changed::Yes;
}

bool needsWork(const ir::Structure& structure) {
  return !loopsWithBranchingContinue(structure).empty() ||
         std::ranges::any_of(exitsOf(structure), isMultiLevel);
}

} // namespace

/// Leaves only the exits that SPIR-V allows: to the innermost construct's merge block, out of the
/// innermost switch, and `break` or `continue` of the innermost loop. A continue construct becomes
/// straight-line code, but for a last test. A longer exit sets a flag and breaks, and each merge
/// block on its way tests the flag before doing anything else, so the same instructions run in the
/// same order.
///
/// Longer exits stay in a function where a run-time type from inside such a construct is used after
/// it. `lower-existentials` removes those types.
Changed eliminateMultilevelBreaks(ir::Module& module) {
  Changed changed = Changed::No;
  for (Inst* func : module.funcs()) {
    ir::Structure structure(*func);
    if (!needsWork(structure)) continue;
    const auto refreshIf = [&](bool wasChanged) {
      if (wasChanged) structure = ir::Structure(*func);
      changed |= changedIf(wasChanged);
    };
    refreshIf(ir::pruneUnreachable(func));
    refreshIf(normalizeConstructs(structure));
    changed |= relayExits(func, structure);
  }
  return changed;
}

} // namespace passproof::passes
