#include "passproof/passes/memory/promote.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

struct Join;

/// What a variable holds at some point: a value, or whatever came in at a join.
struct Content {
  /// Replacing one load can merge a hoistable value that another load is to become.
  ir::Ref value;
  Join* join = nullptr;
};

/// A block where different contents of a variable may meet. It gets a parameter only if a load
/// turns out to need one.
struct Join {
  Inst* variable;
  Inst* block;
  std::unordered_map<const Inst*, Content> incoming;
  Inst* param = nullptr;
};

Inst* undefinedContent(const Inst& variable) {
  return ir::undefConst(ir::pointeeOf(variable.type()));
}

/// The algorithm of Cytron et al.: joins at iterated dominance frontiers, then one walk of the
/// dominator tree.
class Promoter {
public:
  Promoter(Inst* func, ir::InstSpan variables) : dominators_(*func), variables_(variables) {}

  void run() {
    findFrontiers();
    for (Inst* variable : variables_) placeJoins(variable);
    walkDominatorTree();

    // Without the stores, a load that only fed other variables is unused, and needs no parameter.
    ir::Module& module = variables_.front()->module();
    module.eraseAll(stores_);
    for (Inst* variable : variables_) variable->setOperands({});
    for (Inst* load : loads_) {
      if (!load->uses().empty()) valueOf(loaded_.at(load));
    }
    passArguments();
    for (Inst* load : loads_) {
      if (!load->uses().empty()) module.replaceUses(load, valueOf(loaded_.at(load)));
    }
    module.eraseAll(loads_);
    module.eraseAll(variables_);
  }

private:
  void findFrontiers() {
    for (Inst* block : dominators_.order()) {
      for (const Inst* runner : ir::predecessors(*block)) {
        if (!dominators_.isReachable(runner)) continue;
        for (; runner != dominators_.immediate(block); runner = dominators_.immediate(runner)) {
          std::vector<Inst*>& frontier = frontiers_[runner];
          if (!frontier.empty() && frontier.back() == block) break;
          frontier.push_back(block);
        }
      }
    }
  }

  void placeJoins(Inst* variable) {
    contents_.try_emplace(variable);
    const Inst* home = variable->parent();
    std::vector<const Inst*> pending;
    for (const Inst* user : variable->users()) {
      if (user->is(Op::Store)) pending.push_back(user->parent());
    }
    std::unordered_set<const Inst*> seen{home};
    while (!pending.empty()) {
      const std::vector<Inst*>& frontier = frontiers_[pending.back()];
      pending.pop_back();
      for (Inst* block : frontier) {
        if (!dominators_.dominates(home, block) || !seen.insert(block).second) continue;
        joinsAt_[block].push_back(&joins_.emplace_back(Join{variable, block}));
        pending.push_back(block);
      }
    }
  }

  void walkDominatorTree() {
    struct Step {
      Inst* block;
      /// How much of the undo log its dominators wrote.
      std::size_t inherited;
    };
    std::vector<Step> pending{{dominators_.order().front(), 0}};
    while (!pending.empty()) {
      const auto [block, inherited] = pending.back();
      pending.pop_back();
      for (; undoLog_.size() > inherited; undoLog_.pop_back()) {
        contents_.at(undoLog_.back().first) = undoLog_.back().second;
      }
      scan(block);
      for (Inst* child : dominators_.children(block)) pending.push_back({child, undoLog_.size()});
    }
  }

  void scan(Inst* block) {
    for (Join* join : joinsAt_[block]) assign(join->variable, {.join = join});
    for (Inst* inst : block->body()) {
      if (contents_.contains(inst)) {
        assign(inst,
               contentFor(inst->operandCount() == 1 ? inst->operand(0) : undefinedContent(*inst)));
      } else if (inst->is(Op::Store) && contents_.contains(inst->operand(0))) {
        assign(inst->operand(0), contentFor(inst->operand(1)));
        stores_.push_back(inst);
      } else if (inst->is(Op::Load) && contents_.contains(inst->operand(0))) {
        loaded_.emplace(inst, contents_.at(inst->operand(0)));
        loads_.push_back(inst);
      }
    }
    for (const Inst* successor : ir::successors(*block)) {
      for (Join* join : joinsAt_[successor]) join->incoming[block] = contents_.at(join->variable);
    }
  }

  void assign(const Inst* variable, Content content) {
    undoLog_.emplace_back(variable, std::exchange(contents_.at(variable), content));
  }

  [[nodiscard]] Content contentFor(Inst* value) const {
    const auto loaded = loaded_.find(value);
    return loaded != loaded_.end() ? loaded->second : Content{.value = value};
  }

  Inst* valueOf(const Content& content) {
    Join* join = content.join;
    if (join == nullptr) return content.value.get();
    if (join->param == nullptr) {
      join->param = ir::addParam(join->block, ir::pointeeOf(join->variable->type()));
      join->param->setName(join->variable->name());
      needed_.push_back(join);
    }
    return join->param;
  }

  void passArguments() {
    std::vector<Inst*> blocks;
    std::unordered_map<const Inst*, std::vector<const Join*>> neededAt;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t index = 0; index < needed_.size(); ++index) {
      const Join* join = needed_[index];
      if (!neededAt.contains(join->block)) blocks.push_back(join->block);
      neededAt[join->block].push_back(join);
      for (const Inst* source : ir::predecessors(*join->block)) argumentFrom(source, *join);
    }
    for (Inst* block : blocks) {
      for (const Inst* source : ir::predecessors(*block)) {
        Inst* edge = ir::terminatorOf(*source);
        if (edge->is(Op::If) || edge->is(Op::Switch))
          edge = ir::splitEdge(edge, block)->lastChild();
        std::vector<Inst*> arguments = ir::argumentsOf(*edge);
        for (const Join* join : neededAt.at(block))
          arguments.push_back(argumentFrom(source, *join));
        ir::setArguments(edge, arguments);
      }
    }
  }

  /// A source that cannot run was never scanned.
  Inst* argumentFrom(const Inst* source, const Join& join) {
    const auto content = join.incoming.find(source);
    return content != join.incoming.end() ? valueOf(content->second)
                                          : undefinedContent(*join.variable);
  }

  const ir::Dominators dominators_;
  ir::InstSpan variables_;
  std::unordered_map<const Inst*, std::vector<Inst*>> frontiers_;
  std::deque<Join> joins_;
  std::unordered_map<const Inst*, std::vector<Join*>> joinsAt_;
  std::vector<Join*> needed_;
  std::unordered_map<const Inst*, Content> contents_;
  std::vector<std::pair<const Inst*, Content>> undoLog_;
  std::unordered_map<const Inst*, Content> loaded_;
  std::vector<Inst*> loads_;
  std::vector<Inst*> stores_;
};

} // namespace

bool isPromotable(const Inst& inst) {
  return inst.is(Op::Var) && std::ranges::all_of(inst.uses(), [](const ir::Use* use) {
           const Inst& user = *use->user();
           return (user.is(Op::Load) || user.is(Op::Store)) && !user.has(ir::Volatile);
         });
}

void promoteVariables(Inst* func, ir::InstSpan variables) {
  if (!variables.empty()) Promoter(func, variables).run();
}

} // namespace passproof::passes
