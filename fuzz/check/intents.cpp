#include "passproof/fuzz/check/intents.h"

#include "passproof/ir/clone.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/spirv/reader.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>
#include <tuple>

namespace passproof::fuzz {
namespace {

using ir::spirv::Id;

void freezeConstants(ir::Module& module) {
  for (const ir::Inst* definition : module.root()->children()) {
    if (ir::Inst* id = definition->decoration(ir::Op::SpecId)) module.erase(id);
  }
}

void giveFloatsFullPrecision(ir::Module& module) {
  for (ir::Inst* inst : ir::snapshot(ir::descendants(*module.root()))) {
    if (!inst->has(ir::Relaxed) || !ir::isLanewise(inst->op())) continue;
    ir::Inst* last = inst->operand(inst->operandCount() - 1);
    if (!ir::isFloatLike(inst->type()) && !ir::isFloatLike(last->type())) continue;
    if (ir::spirv::isRelaxedMove(*inst)) {
      module.replace(inst, last);
    } else {
      inst->setFlags(inst->flags() & ~ir::Relaxed);
    }
  }
}

/// An entry point's execution model and name, and `input` or `output`.
using Direction = std::tuple<std::uint32_t, std::string, std::string>;

/// For each variable, the words that say where it is.
std::map<Direction, std::multiset<std::string>> stageVariablesOf(std::string_view binary) {
  const std::vector<std::uint32_t> words = ir::spirv::wordsFromBytes(binary);
  const std::vector<ir::spirv::Instruction> instructions = ir::spirv::readInstructions(words);
  std::map<Id, std::string> directions;
  std::map<Id, std::string> places;
  for (const ir::spirv::Instruction& one : instructions) {
    if (one.is(spv::Op::OpVariable)) {
      const auto storage = static_cast<spv::StorageClass>(one[0]);
      if (storage == spv::StorageClass::Input) directions[one.result()] = "input";
      if (storage == spv::StorageClass::Output) directions[one.result()] = "output";
    } else if (one.is(spv::Op::OpDecorate) &&
               static_cast<spv::Decoration>(one[1]) == spv::Decoration::Location) {
      places[one[0]] = fmt::format(" at location {}", one[2]);
    }
  }
  std::map<Direction, std::multiset<std::string>> variables;
  for (const ir::spirv::Instruction& entry : instructions) {
    if (!entry.is(spv::Op::OpEntryPoint)) continue;
    const std::string name = entry.string(2);
    const std::span<const std::uint32_t> listed = entry.from(3 + name.size() / 4);
    // Before SPIR-V 1.4, a variable may be listed twice.
    for (const Id id : std::set(listed.begin(), listed.end())) {
      if (directions.contains(id)) variables[{entry[0], name, directions[id]}].insert(places[id]);
    }
  }
  return variables;
}

} // namespace

ir::Module asIntendedBefore(const ir::Module& before, Intent intent) {
  ir::Module copy = asIntendedAfter(before, intent);
  if (intent.freezesConstants) freezeConstants(copy);
  return copy;
}

ir::Module asIntendedAfter(const ir::Module& after, Intent intent) {
  ir::Module copy = ir::cloneModule(after);
  if (intent.relaxesFloats) giveFloatsFullPrecision(copy);
  return copy;
}

std::optional<std::string> lostInterfaceVariable(std::string_view before, std::string_view after) {
  auto kept = stageVariablesOf(after);
  for (const auto& [direction, places] : stageVariablesOf(before)) {
    // Only the number counts, since a location can be given in more ways than one.
    const std::multiset<std::string>& left = kept[direction];
    if (left.size() >= places.size()) continue;
    std::vector<std::string> lost;
    std::ranges::set_difference(places, left, std::back_inserter(lost));
    return fmt::format("`{}` no longer lists an {}{}, though the interface was to be preserved",
                       std::get<1>(direction), std::get<2>(direction), lost.back());
  }
  return std::nullopt;
}

} // namespace passproof::fuzz
