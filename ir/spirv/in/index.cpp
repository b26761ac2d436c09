#include "passproof/ir/spirv/in/index.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/ir/error.h"
#include "passproof/ir/spirv/classes.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/newer.h"

namespace passproof::ir::spirv {
namespace {

/// Newer than the oldest headers that we build with. Only non-semantic sets may use it.
constexpr auto kExtInstWithForwardRefs = static_cast<spv::Op>(4433);

/// Far more than there are kinds; groups could otherwise multiply them without end.
constexpr std::size_t kMostDecorations = 256;

/// Hints, and the decorations that are looked up wherever they have an effect. Any other must be
/// expected at the place where it stands.
bool mayStandAnywhere(spv::Decoration kind) {
  using enum spv::Decoration;
  constexpr std::array kLookedUp = {Coherent,  NonReadable,  NonUniform,      Uniform,
                                    UniformId, Restrict,     RestrictPointer, AliasedPointer,
                                    Alignment, NoContraction};
  return std::ranges::count(kLookedUp, kind) != 0 ||
         classOf(Qualifier::Decoration, static_cast<std::uint32_t>(kind)) == QualifierClass::Hint;
}

} // namespace

Index::Index(std::span<const std::uint32_t> words) : instructions_(readInstructions(words)) {
  const Instruction* function = nullptr;
  for (const Instruction& instruction : instructions_) {
    if (function == nullptr) {
      addGlobal(instruction);
      if (instruction.is(spv::Op::OpFunction)) function = &instruction;
    } else if (instruction.is(spv::Op::OpFunctionEnd)) {
      functions_.emplace(function->result(), std::span(function, &instruction));
      function = nullptr;
    }
  }
  if (function != nullptr) {
    throw Error(fmt::format("truncated at word {}, inside {}", words.size(), function->describe()));
  }
}

void Index::addGlobal(const Instruction& instruction) {
  using enum spv::Op;
  const auto decorationAt = [&](std::size_t first) {
    return Decoration{static_cast<spv::Decoration>(instruction[first]),
                      instruction.from(first + 1)};
  };
  if (instruction.result() != 0) {
    if (!definitions_.emplace(instruction.result(), &instruction).second) {
      refuse(instruction, "a second definition of one id");
    }
    if (instruction.is(kTypeCooperativeMatrix)) hasCooperativeMatrices_ = true;
    if (instruction.is(OpVariable)) variables_.push_back(&instruction);
    return;
  }
  switch (instruction.opcode()) {
  case OpEntryPoint:
    entryPoints_.push_back(&instruction);
    if (static_cast<spv::ExecutionModel>(instruction[0]) != spv::ExecutionModel::GLCompute) {
      hasGraphics_ = true;
    }
    break;
  case OpExecutionMode:
  case OpExecutionModeId: modes_.emplace(instruction[0], &instruction); break;
  case OpName: names_[instruction[0]] = instruction.string(1); break;
  case OpMemberName: names_[{instruction[0], instruction[1]}] = instruction.string(2); break;
  case OpDecorate:
  case OpDecorateId:
  case OpDecorateString: decorate(instruction[0], decorationAt(1)); break;
  case OpMemberDecorate:
  case OpMemberDecorateString: decorate({instruction[0], instruction[1]}, decorationAt(2)); break;
  case OpGroupDecorate:
    for (const Id target : instruction.from(1)) applyGroup(instruction[0], target);
    break;
  case OpGroupMemberDecorate:
    for (std::size_t index = 1; index < instruction.size(); index += 2) {
      applyGroup(instruction[0], {instruction[index], instruction[index + 1]});
    }
    break;
  case OpMemoryModel:
    hasVulkanModel_ = static_cast<spv::MemoryModel>(instruction[1]) == spv::MemoryModel::Vulkan;
    break;
  // These allow things, each of which is judged where it is used.
  case OpCapability:
  case OpExtension:
  case OpTypeForwardPointer: break;
  default:
    if (!isDebug(instruction)) refuse(instruction);
  }
}

void Index::decorate(const Target& target, const Decoration& decoration) {
  std::vector<Decoration>& list = decorations_[target];
  if (list.size() == kMostDecorations) {
    throw Unsupported(fmt::format("over {} decorations on %{}", kMostDecorations, target.id));
  }
  list.push_back(decoration);
  if (decoration.kind == spv::Decoration::Restrict ||
      decoration.kind == spv::Decoration::RestrictPointer)
    restricts_ = true;
  if (decoration.kind != spv::Decoration::BuiltIn || decoration.operands.empty()) return;
  const auto builtIn = static_cast<spv::BuiltIn>(decoration.operands.front());
  if (builtIn == spv::BuiltIn::WorkgroupSize) workgroupSize_ = target.id;
  if (builtIn == spv::BuiltIn::HelperInvocation && !target.member) helperInvocation_ = target.id;
}

void Index::applyGroup(Id group, const Target& target) {
  const std::span<const Decoration> list = decorations(group);
  const std::vector<Decoration> copy(list.begin(), list.end()); // A group may name itself.
  for (const Decoration& decoration : copy) decorate(target, decoration);
}

std::vector<const Instruction*> Index::executionModes(Id function) const {
  std::vector<const Instruction*> modes;
  const auto [first, last] = modes_.equal_range(function);
  for (auto mode = first; mode != last; ++mode) modes.push_back(mode->second);
  return modes;
}

bool Index::hasStage(spv::ExecutionModel model) const {
  return std::ranges::any_of(entryPoints_, [model](const Instruction* entry) {
    return static_cast<spv::ExecutionModel>((*entry)[0]) == model;
  });
}

const Instruction& Index::definition(Id id) const {
  const auto found = definitions_.find(id);
  if (found == definitions_.end()) {
    throw Unsupported(fmt::format("a use of %{} with no definition before it", id));
  }
  return *found->second;
}

std::span<const Instruction> Index::function(Id id) const {
  const auto found = functions_.find(id);
  if (found == functions_.end()) throw Unsupported(fmt::format("%{} is no function", id));
  return found->second;
}

InstructionSet Index::instructionSet(Id id) const {
  const Instruction& import = definition(id);
  if (!import.is(spv::Op::OpExtInstImport)) return InstructionSet::Other;
  const std::string set = import.string(0);
  if (set == "GLSL.std.450") return InstructionSet::Glsl;
  const bool isDebug =
      set.starts_with("NonSemantic.") || set == "DebugInfo" || set == "OpenCL.DebugInfo.100";
  return isDebug ? InstructionSet::Debug : InstructionSet::Other;
}

bool Index::isDebug(const Instruction& instruction) const {
  using enum spv::Op;
  switch (instruction.opcode()) {
  case OpNop:
  case OpLine:
  case OpNoLine:
  case OpSource:
  case OpSourceContinued:
  case OpSourceExtension:
  case OpModuleProcessed: return true;
  case OpExtInst: return instructionSet(instruction[0]) == InstructionSet::Debug;
  default: return instruction.is(kExtInstWithForwardRefs);
  }
}

std::string Index::name(const Target& target) const {
  const auto found = names_.find(target);
  if (found != names_.end() && !found->second.empty()) {
    // Messages quote it, within one line.
    constexpr std::size_t kLongest = 200;
    std::string name = found->second.substr(0, kLongest);
    std::ranges::replace(name, '\n', ' ');
    return name;
  }
  return target.member ? fmt::format("m{}", *target.member) : std::to_string(target.id);
}

std::span<const Index::Decoration> Index::decorations(const Target& target) const {
  const auto found = decorations_.find(target);
  return found != decorations_.end() ? found->second : std::span<const Decoration>();
}

bool Index::has(const Target& target, spv::Decoration kind) const {
  const std::span<const Decoration> list = decorations(target);
  return std::any_of(list.begin(), list.end(),
                     [&](const Decoration& decoration) { return decoration.kind == kind; });
}

std::optional<std::uint32_t> Index::find(const Target& target, spv::Decoration kind) const {
  for (const Decoration& decoration : decorations(target)) {
    if (decoration.kind != kind) continue;
    if (decoration.operands.empty()) {
      throw Unsupported(
          fmt::format("decoration {} with no operand on %{}", nameOf(kind), target.id));
    }
    return decoration.operands.front();
  }
  return std::nullopt;
}

bool Index::sharesBinding(Id variable) const {
  using enum spv::Decoration;
  const auto binding = find(variable, Binding);
  return binding && std::ranges::any_of(decorations_, [&](const auto& entry) {
           const Target& other = entry.first;
           return other.id != variable && find(other, Binding) == binding &&
                  find(other, DescriptorSet) == find(variable, DescriptorSet);
         });
}

void Index::allowOnlyThese(const Target& target, std::span<const spv::Decoration> handled) const {
  for (const Decoration& decoration : decorations(target)) {
    if (mayStandAnywhere(decoration.kind) ||
        std::find(handled.begin(), handled.end(), decoration.kind) != handled.end()) {
      continue;
    }
    const std::string member = target.member ? fmt::format("member {} of ", *target.member) : "";
    throw Unsupported(
        fmt::format("decoration {} on {}%{}", nameOf(decoration.kind), member, target.id));
  }
}

bool isAnyPartMarked(const Index& index, Id variable, const Instruction& block,
                     spv::Decoration kind) {
  for (std::uint32_t position = 0; position < block.size(); ++position) {
    if (index.has({block.result(), position}, kind)) return true;
  }
  return index.has(variable, kind);
}

void refuse(const Instruction& instruction, const std::string& what) {
  throw Unsupported(what + " in " + instruction.describe());
}

void refuse(const Instruction& instruction) {
  throw Unsupported(instruction.describe());
}

} // namespace passproof::ir::spirv
