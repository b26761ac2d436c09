#include "passproof/fuzz/compilers/spirv_cross/survey.h"

#include <algorithm>
#include <map>
#include <set>

#include "passproof/ir/spirv/reader.h"

namespace passproof::fuzz::cross {
namespace {

using ir::spirv::Id;
using ir::spirv::Instruction;
using spv::Op;

struct Function {
  /// Whether a parameter is marked `Aliased`.
  bool expectsAliases = false;
  /// The pointers that it loads, stores, indexes or passes on, and the functions that it calls.
  std::set<Id> mentions;
};

using Functions = std::map<Id, Function>;

Functions functionsIn(std::span<const Instruction> module) {
  Functions functions;
  std::set<Id> aliased;
  Function* current = nullptr;
  for (const Instruction& one : module) {
    if (one.is(Op::OpDecorate) && static_cast<spv::Decoration>(one[1]) == spv::Decoration::Aliased)
      aliased.insert(one[0]);
    if (one.is(Op::OpFunction)) current = &functions[one.result()];
    if (current == nullptr) continue;
    if (one.is(Op::OpFunctionParameter) && aliased.contains(one.result()))
      current->expectsAliases = true;
    if (one.is(Op::OpLoad) || one.is(Op::OpStore) || one.is(Op::OpAccessChain) ||
        one.is(Op::OpInBoundsAccessChain))
      current->mentions.insert(one[0]);
    if (one.is(Op::OpCopyMemory)) current->mentions.insert({one[0], one[1]});
    if (one.is(Op::OpFunctionCall))
      current->mentions.insert(one.from(0).begin(), one.from(0).end());
  }
  return functions;
}

/// All that a function mentions, with what its callees do.
std::set<Id> reachOf(Id function, const Functions& functions) {
  std::set<Id> reach;
  for (std::vector<Id> pending = {function}; !pending.empty();) {
    const auto found = functions.find(pending.back());
    pending.pop_back();
    if (found == functions.end()) continue;
    for (const Id id : found->second.mentions) {
      if (reach.insert(id).second) pending.push_back(id);
    }
  }
  return reach;
}

bool hasUndeclaredAliases(std::span<const Instruction> module) {
  const Functions functions = functionsIn(module);
  std::set<Id> pointerTypes;
  std::set<Id> pointers;
  for (const Instruction& one : module) {
    if (one.is(Op::OpTypePointer)) pointerTypes.insert(one.result());
    if (pointerTypes.contains(one.type())) pointers.insert(one.result());
    if (!one.is(Op::OpFunctionCall) || functions.at(one[0]).expectsAliases) continue;
    std::set<Id> reached = reachOf(one[0], functions);
    for (const Id argument : one.from(1)) {
      if (pointers.contains(argument) && !reached.insert(argument).second) return true;
    }
  }
  return false;
}

std::set<std::string> loopHurdlesIn(std::span<const Instruction> module) {
  std::set<std::string> hurdles;
  std::set<Id> exits;
  std::set<Id> variables;
  std::map<Id, Id> headersByContinue;
  Id block = 0;
  for (const Instruction& one : module) {
    if (one.is(Op::OpLabel)) block = one.result();
    if (one.is(Op::OpVariable)) variables.insert(one.result());
    if (one.is(Op::OpLoopMerge)) {
      exits.insert(one[0]);
      headersByContinue[one[1]] = block;
    }
    if (one.is(Op::OpPhi) && exits.contains(block)) hurdles.emplace("exit-phi");
    if (one.is(Op::OpLoad) && variables.contains(one[0])) hurdles.emplace("variable");
    const auto header = headersByContinue.find(block);
    const bool branches = one.is(Op::OpBranch) || one.is(Op::OpBranchConditional);
    if (branches && header != headersByContinue.end() &&
        std::ranges::count(one.from(0), header->second) == 0) {
      hurdles.emplace("long-continue");
    }
  }
  return exits.empty() ? std::set<std::string>() : hurdles;
}

} // namespace

Survey surveyOf(std::span<const std::uint32_t> words) {
  const std::vector<Instruction> module = ir::spirv::readInstructions(words);
  Survey survey{.hasUndeclaredAliases = hasUndeclaredAliases(module),
                .loopHurdles = loopHurdlesIn(module)};
  for (const Instruction& one : module) {
    if (!one.is(Op::OpEntryPoint)) continue;
    ++survey.entryPoints;
    const auto* const stage = std::ranges::find(glsl::kStages, one[0], &glsl::Stage::model);
    if (stage == glsl::kStages.end()) continue;
    survey.targets.push_back(
        {.stage = *stage, .entry = one.string(2), .spirv = ir::spirv::versionOf(words)});
  }
  return survey;
}

} // namespace passproof::fuzz::cross
