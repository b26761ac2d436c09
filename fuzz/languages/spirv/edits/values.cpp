// Transformations of one instruction, one operand or one declaration.

#include <algorithm>

#include "passproof/fuzz/languages/spirv/edits/transformations.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using spv::Op;

void eraseAt(Module& module, std::size_t index, std::size_t /*choice*/) {
  for (const bool isFunction = module.all[index].is(Op::OpFunction);
       isFunction && module.all.at(index).op != Op::OpFunctionEnd; ++index) {
    module.all[index].erased = true;
  }
  module.all[index].erased = true;
}

bool isDebugInfo(const Instruction& instruction) {
  return (instruction.op >= Op::OpSourceContinued && instruction.op <= Op::OpMemberName) ||
         instruction.is(Op::OpLine) || instruction.is(Op::OpNoLine) ||
         instruction.is(Op::OpModuleProcessed);
}

bool isStructural(const Instruction& instruction) {
  return instruction.isTerminator() || instruction.is(Op::OpLabel) ||
         instruction.is(Op::OpLoopMerge) || instruction.is(Op::OpSelectionMerge) ||
         instruction.is(Op::OpFunctionParameter) || instruction.is(Op::OpFunctionEnd);
}

bool isComputedValue(const Module& module, std::size_t index) {
  const Instruction& value = module.all[index];
  return module.isInFunction(index) && value.type != 0 && module.wasUsed(value.result) &&
         !value.is(Op::OpFunction) && !value.is(Op::OpFunctionParameter);
}

/// Zero is the one value that could bring undefined behaviour into a module that cannot be run.
bool isDivisor(const Instruction& user, std::size_t slot) {
  return slot == 1 && user.op >= Op::OpUDiv && user.op <= Op::OpSMod && user.op != Op::OpFDiv;
}

bool dividesAnything(const Module& module, Id value) {
  return std::any_of(module.all.begin(), module.all.end(), [&](const Instruction& user) {
    return !user.erased && isDivisor(user, 1) && user.operands.at(1) == value;
  });
}

/// The last value that was stored, earlier in its function, where a load reads; else 0.
Id storedFor(const Module& module, const Instruction& load) {
  for (std::size_t index = module.indexOf(load.result); !module.all[index].is(Op::OpFunction);
       --index) {
    const Instruction& store = module.all[index];
    if (store.is(Op::OpStore) && store.operands.at(0) == load.operands.at(0)) {
      return store.operands.at(1);
    }
  }
  return 0;
}

/// Buffers stay apart, so that a program keeps reading its input and writing its output.
bool mayStandIn(const Instruction& other, const Instruction& value) {
  if (other.type != value.type || other.is(Op::OpFunction)) return false;
  if (value.is(Op::OpAccessChain)) {
    return !other.is(Op::OpAccessChain) || other.operands.at(0) == value.operands.at(0);
  }
  return value.type != 0 || other.op == value.op;
}

/// What a value is computed from, nearest first, where that has its type.
Words sourcesOf(const Module& module, std::size_t index) {
  constexpr std::size_t kMostSources = 4;
  constexpr std::size_t kMostVisits = 32;
  if (!isComputedValue(module, index)) return {};
  Words visited = {module.all[index].result};
  Words sources;
  for (std::size_t next = 0; next < std::min(visited.size(), kMostVisits); ++next) {
    const Instruction& user = module.definition(visited[next]);
    Words operands = user.ids();
    if (user.is(Op::OpLoad)) operands.push_back(storedFor(module, user));
    for (const Id id : operands) {
      if (std::find(visited.begin(), visited.end(), id) != visited.end()) continue;
      visited.push_back(id);
      if (mayStandIn(module.definition(id), module.all[index])) sources.push_back(id);
    }
  }
  sources.resize(std::min(sources.size(), kMostSources));
  return sources;
}

/// The nearest and the furthest that come before it in its function, or among the declarations.
Words likeValuesBefore(const Module& module, std::size_t index) {
  constexpr std::size_t kNearest = 2;
  constexpr std::size_t kFurthest = 2;
  const Instruction& value = module.all[index];
  const bool isDeclaration = !module.isInFunction(index);
  if (isDeclaration ? !module.wasUsed(value.result) || value.is(Op::OpVariable)
                    : !isComputedValue(module, index)) {
    return {};
  }
  Words found;
  for (; index != 0 && !module.all[index - 1].is(Op::OpFunction); --index) {
    const Instruction& other = module.all[index - 1];
    if (mayStandIn(other, value)) found.push_back(other.result);
  }
  if (found.size() > kNearest + kFurthest) {
    found.erase(found.begin() + kNearest, found.end() - kFurthest);
  }
  return found;
}

void dropLastMember(Module& module, std::size_t index, std::size_t /*choice*/) {
  const Id type = module.all[index].result;
  const std::size_t last = module.all[index].operands.size() - 1;
  module.all[index].dropOperands(last, 1);
  for (Instruction& user : module.all) {
    if (user.is(Op::OpMemberDecorate) || user.is(Op::OpMemberName)) {
      user.erased = user.operands.at(0) == type && user.operands.at(1) == last;
    } else if (user.type == type &&
               (user.is(Op::OpCompositeConstruct) || user.is(Op::OpConstantComposite))) {
      user.dropOperands(last, 1);
    }
  }
}

void dropParameter(Module& module, std::size_t index, std::size_t /*choice*/) {
  const std::size_t start = module.enclosing(index, Op::OpFunction);
  Instruction& function = module.all[start];
  Instruction type = module.definition(function.operands.at(1));
  type.dropOperands(index - start, 1);
  function.operands[1] = module.declare(std::move(type));
  for (Instruction& call : module.all) {
    if (call.is(Op::OpFunctionCall) && call.operands.at(0) == function.result) {
      call.dropOperands(index - start, 1);
    }
  }
  module.replace(index, 0);
}

} // namespace

bool isLocalSize(const Instruction& mode) {
  return mode.is(Op::OpExecutionMode) && mode.operands.size() == 5 &&
         mode.operands[1] == static_cast<std::uint32_t>(spv::ExecutionMode::LocalSize);
}

/// To one invocation, or two. With one, nothing has to be kept for fear of a race.
const Transformation kShrinkWorkgroup = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return isLocalSize(module.all[index]) ? 2 : 0;
    },
    .apply =
        [](Module& module, std::size_t index, std::size_t choice) {
          Words& operands = module.all[index].operands;
          operands = {operands[0], operands[1], choice == 0 ? 1U : 2U, 1, 1};
        }};

const Transformation kDeleteDebugInfo = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return isDebugInfo(module.all[index]) ? 1 : 0;
    },
    .apply = eraseAt,
    .inBulk = true};

const Transformation kDeleteUnused = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      const Instruction& value = module.all[index];
      return value.result != 0 && !module.wasUsed(value.result) && !isStructural(value) ? 1 : 0;
    },
    .apply = eraseAt,
    .inBulk = true};

/// Stores, barriers and the like.
const Transformation kDeleteEffect = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      const Instruction& effect = module.all[index];
      return module.isInFunction(index) && effect.result == 0 && !isStructural(effect) ? 1 : 0;
    },
    .apply = eraseAt,
    .inBulk = true};

/// Capabilities, extensions, entry points, modes and decorations.
const Transformation kDeleteSetting = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return !module.isInFunction(index) && module.all[index].result == 0 ? 1 : 0;
    },
    .apply = eraseAt};

const Transformation kZeroValue = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return isComputedValue(module, index) && module.hasConstants(module.all[index].type) ? 1 : 0;
    },
    .apply =
        [](Module& module, std::size_t index, std::size_t) {
          if (!dividesAnything(module, module.all[index].result)) module.replace(index, 0);
        },
    .inBulk = true};

const Transformation kOneValue = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      const bool isValue = isComputedValue(module, index) || module.all[index].is(Op::OpConstant);
      return isValue && module.isScalar(module.all[index].type) ? 1 : 0;
    },
    .apply =
        [](Module& module, std::size_t index, std::size_t) {
          const Id one = module.constant(module.all[index].type, true);
          if (one != module.all[index].result) module.replace(index, one);
        }};

const Transformation kForwardOperand = {
    .offers = [](const Module& module,
                 std::size_t index) { return sourcesOf(module, index).size(); },
    .apply = [](Module& module, std::size_t index,
                std::size_t choice) { module.replace(index, sourcesOf(module, index)[choice]); }};

const Transformation kReuseValue = {
    .offers = [](const Module& module,
                 std::size_t index) { return likeValuesBefore(module, index).size(); },
    .apply =
        [](Module& module, std::size_t index, std::size_t choice) {
          module.replace(index, likeValuesBefore(module, index)[choice]);
        }};

const Transformation kZeroOperand = {
    .offers =
        [](const Module& module, std::size_t index) {
          const bool holdsValues =
              module.isInFunction(index) || module.all[index].is(Op::OpConstantComposite);
          return holdsValues ? module.all[index].idSlots.size() : 0;
        },
    .apply =
        [](Module& module, std::size_t index, std::size_t choice) {
          Instruction& user = module.all[index];
          const std::size_t slot = user.idSlots[choice];
          const Instruction& operand = module.definition(user.operands[slot]);
          if (module.hasConstants(operand.type) && !operand.is(Op::OpFunction) &&
              !isDivisor(user, slot)) {
            user.operands[slot] = module.constant(operand.type, false);
          }
        }};

const Transformation kDropMember = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return module.all[index].is(Op::OpTypeStruct) && module.all[index].operands.size() > 1 ? 1
                                                                                             : 0;
    },
    .apply = dropLastMember};

const Transformation kDropHint = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return module.all[index].hint() != nullptr && *module.all[index].hint() != 0 ? 1 : 0;
    },
    .apply =
        [](Module& module, std::size_t index, std::size_t) {
          Instruction& hinted = module.all[index];
          hinted.operands[hinted.hint() - hinted.operands.data()] = 0;
        }};

const Transformation kDropParameter = {
    .offers = [](const Module& module, std::size_t index) -> std::size_t {
      return module.all[index].is(Op::OpFunctionParameter) ? 1 : 0;
    },
    .apply = dropParameter};

} // namespace passproof::fuzz::spirv_edits
