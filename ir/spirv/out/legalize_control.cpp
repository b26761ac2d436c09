#include <unordered_set>

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/spirv/out/branches.h"
#include "passproof/ir/spirv/out/invocations.h"
#include "passproof/ir/spirv/out/legalize.h"
#include "passproof/ir/spirv/out/reach.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

using BlockSet = std::unordered_set<const Inst*>;

/// SPIR-V wants a back edge even in a loop that never repeats. This adds one that is never taken,
/// if the continue construct has one plain end.
void addBackEdge(const Structure& structure, const Inst& loop) {
  Inst* header = loop.operand(0);
  if (predecessors(*header).size() > 1) return;
  Inst* end = terminatorOf(*structure.blocksOf(*structure.constructOf(continueOf(loop))).back());
  if (!end->is(Op::Br) && !end->is(Op::Unreachable)) return;

  Inst* block = end->parent();
  Inst* leave = splitBlock(end);
  Inst* again = makeBlock(after(block));
  std::vector<Inst*> arguments;
  for (const Inst* param : header->params()) arguments.push_back(undefConst(param->type()));
  Builder(atEnd(again)).br(header, arguments);
  if (end->is(Op::Br)) {
    Builder(atEnd(block)).ifElse(boolConst(loop.module(), false), again, leave, again);
  } else {
    Builder(atEnd(block)).br(again);
    loop.module().erase(leave);
  }
}

/// Moves values that leave a set of blocks into variables, so that those blocks can be copied.
class Spiller {
public:
  Spiller(Inst* func, const BlockSet& blocks) : entry_(func->firstChild()), blocks_(blocks) {}

  void spillOperands(Inst* user) {
    for (std::size_t index = 0; index < user->operandCount(); ++index) {
      Inst* value = user->operand(index);
      if (blocks_.contains(value->parent())) user->setOperand(index, reload(value, user));
    }
  }

private:
  Inst* reload(Inst* value, Inst* user) {
    if (value->is(Op::Address)) {
      Inst* copy = Cloner(value->module()).clone(*value, before(user));
      spillOperands(copy);
      return copy;
    }
    Builder here(value->is(Op::Param) ? atStart(value->parent()) : after(value));
    if (value->is(Op::Var)) {
      if (value->operandCount() > 0) here.store(value, value->operand(0));
      value->setOperands({});
      value->moveTo(atStart(entry_));
      return value;
    }
    Inst*& slot = slots_[value];
    if (slot == nullptr) {
      slot = Builder(atStart(entry_)).var(value->type());
      here.store(slot, value);
    }
    return Builder(placeFor(user)).load(slot);
  }

  /// A block that only branches stays so, as the test at the end of a do-while loop needs.
  Place placeFor(Inst* user) const {
    if (!user->is(Op::Br) || user->previous() != nullptr) return before(user);
    const std::vector<Inst*> sources = predecessors(*user->parent());
    const bool canHoist = sources.size() == 1 && !blocks_.contains(sources.front());
    return before(canHoist ? terminatorOf(*sources.front()) : user);
  }

  Inst* entry_;
  const BlockSet& blocks_;
  std::unordered_map<const Inst*, Inst*> slots_;
};

/// Those of `blocks`, which are in structured order, that `first` leads to or names.
std::vector<Inst*> blocksFrom(const Inst* first, const std::vector<Inst*>& blocks) {
  BlockSet named{first};
  std::vector<Inst*> found;
  for (Inst* block : blocks) {
    if (!named.contains(block)) continue;
    found.push_back(block);
    for (const Inst* operand : terminatorOf(*block)->operands()) named.insert(operand);
  }
  return found;
}

/// Invocations that meet in a block would not meet in its copies.
void requireCopyable(const Inst& block) {
  for (const Inst* inst : block.body()) {
    if (meetsOtherInvocations(*inst))
      cannotEmit("a barrier or a collective in a block that cases share", *inst);
  }
}

/// Gives each case its own copy of the blocks that it shares with an earlier one.
void unshareCases(Inst* func, const Structure& structure, Inst* switchInst) {
  const std::vector<Inst*> blocks = structure.blocksOf(*structure.ownerOf(mergeOf(*switchInst)));
  const BlockSet inside(blocks.begin(), blocks.end());
  Spiller spiller(func, inside);
  for (const Inst* block : structure.order()) {
    if (inside.contains(block)) continue;
    for (Inst* user : block->children().toVector()) spiller.spillOperands(user);
  }

  std::vector<std::pair<Inst*, std::vector<Inst*>>> cases;
  for (Inst* target : successors(*switchInst->parent())) {
    if (inside.contains(target)) cases.emplace_back(target, blocksFrom(target, blocks));
  }
  BlockSet claimed;
  for (const auto& [target, region] : cases) {
    std::vector<Inst*> shared;
    std::vector<Inst*> sources{switchInst};
    for (Inst* block : region) {
      claimed.insert(block).second ? sources.push_back(terminatorOf(*block))
                                   : shared.push_back(block);
    }
    for (const Inst* block : shared) requireCopyable(*block);
    const std::vector<Inst*> copies = Cloner(func->module()).cloneAll(shared, atEnd(func));
    for (std::size_t index = 0; index < shared.size(); ++index) {
      for (Inst* source : sources) {
        if (source != switchInst || shared[index] == target)
          redirectEdges(source, shared[index], copies[index]);
      }
    }
  }
}

/// A case cannot start at the merge or continue block of an outer construct.
void splitExitEdges(const Structure& structure, Inst* switchInst) {
  for (Inst* target : successors(*switchInst->parent())) {
    if (target != mergeOf(*switchInst) && structure.ownerOf(target) != nullptr)
      splitEdge(switchInst, target);
  }
}

std::vector<Inst*> terminatorsOf(const Structure& structure, Op op) {
  std::vector<Inst*> found;
  for (const Inst* block : structure.order()) {
    if (block->lastChild()->is(op)) found.push_back(block->lastChild());
  }
  return found;
}

/// Mends the last switch that needs it, so an inner one goes before it is copied with an outer one.
bool unshareOneSwitch(Inst* func) {
  const Structure structure(*func);
  const std::vector<Inst*> switches = terminatorsOf(structure, Op::Switch);
  for (std::size_t index = switches.size(); index-- > 0;) {
    if (orderedCases(structure, *switches[index])) continue;
    unshareCases(func, structure, switches[index]);
    return true;
  }
  return false;
}

} // namespace

void legalizeControl(Inst* func) {
  pruneUnreachable(func);
  if (func->firstChild() == func->lastChild()) return;
  const Structure structure(*func);
  const std::vector<Inst*> switches = terminatorsOf(structure, Op::Switch);
  const std::vector<Inst*> loops = terminatorsOf(structure, Op::Loop);
  for (Inst* switchInst : switches) splitExitEdges(structure, switchInst);
  for (const Inst* loop : loops) addBackEdge(structure, *loop);
  while (!switches.empty() && unshareOneSwitch(func)) {
  }
}

} // namespace passproof::ir::spirv
