// Transformations of control flow.

#include <algorithm>
#include <map>
#include <set>

#include "passproof/fuzz/languages/spirv/edits/transformations.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using spv::Op;

/// The indices of its label and its terminator.
struct Block {
  std::size_t first = 0;
  std::size_t last = 0;
};
using Blocks = std::map<Id, Block>;

/// Those of the function around `index`.
Blocks blocksAround(const Module& module, std::size_t index) {
  Blocks blocks;
  Block* open = nullptr;
  for (index = module.enclosing(index, Op::OpFunction); !module.all.at(index).is(Op::OpFunctionEnd);
       ++index) {
    const Instruction& instruction = module.all[index];
    if (instruction.is(Op::OpLabel)) open = &(blocks[instruction.result] = {index, index});
    if (open != nullptr && !instruction.erased) open->last = index;
  }
  return blocks;
}

Words targetsOf(const Module& module, const Instruction& terminator) {
  Words targets;
  for (const Id id : terminator.ids()) {
    const bool isNew = std::find(targets.begin(), targets.end(), id) == targets.end();
    if (isNew && module.definition(id).op == Op::OpLabel) targets.push_back(id);
  }
  return targets;
}

bool isMerge(const Instruction& instruction) {
  return instruction.is(Op::OpSelectionMerge) || instruction.is(Op::OpLoopMerge);
}

Instruction branchTo(Id label) {
  return Instruction::over(Op::OpBranch, 0, 0, {label});
}

std::set<Id> reachableIn(const Module& module, const Blocks& blocks) {
  const auto entry = std::min_element(blocks.begin(), blocks.end(), [](auto one, auto other) {
    return one.second.first < other.second.first;
  });
  std::set<Id> reached;
  for (Words pending = {entry->first}; !pending.empty();) {
    const Id label = pending.back();
    pending.pop_back();
    if (!blocks.contains(label) || !reached.insert(label).second) continue;
    const Words targets = targetsOf(module, module.all[blocks.at(label).last]);
    pending.insert(pending.end(), targets.begin(), targets.end());
  }
  return reached;
}

/// A block that cannot run is erased, or emptied if a construct that can still names it.
void dropCutOffBlocks(Module& module, const Blocks& blocks) {
  const std::set<Id> reached = reachableIn(module, blocks);
  std::map<Id, Instruction> stubs;
  for (const Id label : reached) {
    const Instruction& merge = module.all[blocks.at(label).last - 1];
    if (isMerge(merge)) stubs[merge.operands.at(0)] = {.op = Op::OpUnreachable};
    if (merge.is(Op::OpLoopMerge)) stubs[merge.operands.at(1)] = branchTo(label);
  }
  for (const auto& [label, block] : blocks) {
    if (reached.contains(label)) continue;
    for (std::size_t index = block.first + 1; index <= block.last; ++index)
      module.replace(index, 0);
    module.all[block.first].erased = !stubs.contains(label);
    if (stubs.contains(label)) module.all[block.last] = stubs.at(label);
  }
}

/// Gives each phi one value for each predecessor: the one that it had, or else zero.
void mendPhis(Module& module, const Blocks& blocks) {
  std::map<Id, Words> predecessors;
  for (const auto& [label, block] : blocks) {
    for (const Id target : targetsOf(module, module.all[block.last])) {
      predecessors[target].push_back(label);
    }
  }
  for (const auto& [label, block] : blocks) {
    for (std::size_t index = block.first; index < block.last; ++index) {
      Instruction& phi = module.all[index];
      if (!phi.is(Op::OpPhi)) continue;
      Words missing = predecessors[label];
      Words pairs;
      for (std::size_t slot = 0; slot + 1 < phi.operands.size(); slot += 2) {
        if (std::erase(missing, phi.operands[slot + 1]) == 0) continue;
        pairs.insert(pairs.end(), {phi.operands[slot], phi.operands[slot + 1]});
      }
      for (const Id source : missing) {
        pairs.insert(pairs.end(), {module.constant(phi.type, false), source});
      }
      phi = Instruction::over(Op::OpPhi, phi.type, phi.result, std::move(pairs));
    }
  }
}

void mendFunction(Module& module, std::size_t index) {
  dropCutOffBlocks(module, blocksAround(module, index));
  mendPhis(module, blocksAround(module, index));
}

/// The block no longer opens a construct. If it was a loop's header, the back edge leaves the loop.
void endBlockWith(Module& module, std::size_t index, Instruction terminator) {
  Instruction& merge = module.all[index - 1];
  const std::size_t header = module.enclosing(index, Op::OpLabel);
  module.all[index] = std::move(terminator);
  if (merge.is(Op::OpLoopMerge)) {
    for (const auto& [label, block] : blocksAround(module, index)) {
      const Words targets = targetsOf(module, module.all[block.last]);
      if (block.first >= header &&
          std::count(targets.begin(), targets.end(), module.all[header].result) != 0) {
        module.all[block.last] = branchTo(merge.operands.at(0));
      }
    }
  }
  merge.erased |= isMerge(merge);
  mendFunction(module, index);
}

void returnEarly(Module& module, std::size_t index, std::size_t /*choice*/) {
  const Id result = module.all[module.enclosing(index, Op::OpFunction)].type;
  endBlockWith(module, index,
               module.definition(result).is(Op::OpTypeVoid)
                   ? Instruction{.op = Op::OpReturn}
                   : Instruction::over(Op::OpReturnValue, 0, 0, {module.constant(result, false)}));
}

void dropCase(Module& module, std::size_t index, std::size_t choice) {
  Instruction& branch = module.all[index];
  const std::size_t first = branch.idSlots[choice + 1] + 1;
  branch.dropOperands(first, branch.idSlots[choice + 2] + 1 - first);
  mendFunction(module, index);
}

bool leadsToOwnBlock(const Module& module, std::size_t index) {
  if (!module.all[index].is(Op::OpBranch) || isMerge(module.all[index - 1])) return false;
  const Id target = module.all[index].operands.at(0);
  const auto namesTarget = [&](const Instruction& user) {
    if (!user.isTerminator() && !isMerge(user)) return false;
    const Words ids = user.ids();
    return std::find(ids.begin(), ids.end(), target) != ids.end();
  };
  return module.indexOf(target) > index &&
         std::count_if(module.all.begin(), module.all.end(), namesTarget) == 1;
}

/// The blocks between the two come after them.
void joinBlocks(Module& module, std::size_t index, std::size_t /*choice*/) {
  const Block next = blocksAround(module, index).at(module.all[index].operands.at(0));
  const Id label = module.all[module.enclosing(index, Op::OpLabel)].result;
  module.all[index].erased = true;
  module.replace(next.first, label);
  for (std::size_t at = next.first; at < next.last; ++at) {
    if (module.all[at].is(Op::OpPhi)) module.replace(at, module.all[at].operands.at(0));
  }
  module.moveBack(next.first, next.last + 1, index + 1);
}

} // namespace

const Transformation kSkipConstruct = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return isMerge(module.all[index]) ? 1 : 0;
    },
    .apply =
        [](Module& module, std::size_t index, std::size_t) {
          endBlockWith(module, index + 1, branchTo(module.all[index].operands.at(0)));
        },
    .inBulk = true};

const Transformation kTakeBranch = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      const Instruction& branch = module.all[index];
      if (!branch.isTerminator()) return 0;
      const std::size_t targets = targetsOf(module, branch).size();
      return !branch.is(Op::OpBranch) || isMerge(module.all[index - 1]) ? targets : 0;
    },
    .apply =
        [](Module& module, std::size_t index, std::size_t choice) {
          endBlockWith(module, index, branchTo(targetsOf(module, module.all[index])[choice]));
        }};

const Transformation kReturnEarly = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return module.all[index].isTerminator() && !module.all[index].is(Op::OpReturn) ? 1 : 0;
    },
    .apply = returnEarly};

const Transformation kDropCase = {.offers =
                                      [](const Module& module, std::size_t index) {
                                        const Instruction& branch = module.all[index];
                                        return branch.is(Op::OpSwitch) && !branch.opaque
                                                   ? branch.idSlots.size() - 2
                                                   : 0;
                                      },
                                  .apply = dropCase};

const Transformation kJoinBlocks = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return leadsToOwnBlock(module, index) ? 1 : 0;
    },
    .apply = joinBlocks};

} // namespace passproof::fuzz::spirv_edits
