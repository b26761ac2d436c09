#include "passproof/ir/spirv/limits.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "passproof/ir/limits.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/reader.h"
#include "passproof/ir/spirv/statements.h"

namespace passproof::ir::spirv {
namespace {

/// The opcodes that make something nest.
constexpr auto kNestingOpcodes = [] {
  using enum spv::Op;
  return std::array{
      OpTypeVector,  OpTypeMatrix,     OpTypeArray,      OpTypeRuntimeArray, OpTypeStruct,
      OpTypePointer, OpTypeFunction,   OpSpecConstantOp, OpFunction,         OpFunctionCall,
      OpLabel,       OpSelectionMerge, OpLoopMerge,      OpBranch,           OpBranchConditional,
      OpSwitch};
}();

/// Takes a module's instructions in order.
class LimitGauge {
public:
  /// `operands` leave out the result type.
  void add(spv::Op opcode, Id result, std::span<const Id> operands, Position position) {
    position_ = position;
    hold(++instructions_, kMostInstructions, "instructions");
    const auto at = [&](std::size_t index) {
      return index < operands.size() ? operands[index] : 0;
    };
    using enum spv::Op;
    switch (opcode) {
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeArray:
    case OpTypeRuntimeArray: return addType(result, std::array{at(0)});
    case OpTypePointer: return addType(result, std::array{at(1)});
    case OpTypeStruct:
    case OpTypeFunction: return addType(result, operands);
    case OpSpecConstantOp: return addConstant(result, std::array{at(1), at(2), at(3)});
    case OpFunction: return beginFunction(result);
    case OpFunctionCall: return calls_.push_back({.caller = function_, .callee = at(0)});
    case OpLabel: return beginBlock(result);
    case OpSelectionMerge:
    case OpLoopMerge: return openConstruct(at(0));
    case OpBranch: return reach(at(0));
    case OpBranchConditional: reach(at(1)); return reach(at(2));
    case OpSwitch:
      for (std::size_t index = 1; index < operands.size(); index += 2) reach(operands[index]);
      return;
    default: return;
    }
  }

  /// Callers are taken before their callees. That never reaches a cycle, which is invalid anyway.
  void finish() {
    struct Function {
      std::vector<Id> callees;
      std::size_t callersLeft = 0;
      std::size_t depth = 0;
    };
    position_ = {};
    std::unordered_map<Id, Function> functions;
    for (const Call& call : calls_) {
      functions[call.caller].callees.push_back(call.callee);
      ++functions[call.callee].callersLeft;
    }
    std::vector<const Function*> ready;
    for (const auto& [id, function] : functions) {
      if (function.callersLeft == 0) ready.push_back(&function);
    }
    while (!ready.empty()) {
      const Function& caller = *ready.back();
      ready.pop_back();
      hold(caller.depth, kDeepestCalls, "levels of nested calls");
      for (const Id id : caller.callees) {
        Function& callee = functions.at(id);
        callee.depth = std::max(callee.depth, caller.depth + 1);
        if (--callee.callersLeft == 0) ready.push_back(&callee);
      }
    }
  }

private:
  struct Extent {
    std::size_t depth = 0;
    std::size_t parts = 1;
  };
  struct Call {
    Id caller;
    Id callee;
  };

  void hold(std::size_t amount, std::size_t limit, std::string_view what) const {
    if (amount > limit) throw PastLimit(limit, what, position_);
  }

  [[nodiscard]] Extent extentOver(std::span<const Id> members) const {
    Extent whole;
    for (const Id id : members) {
      const auto found = extents_.find(id);
      const Extent member = found != extents_.end() ? found->second : Extent();
      whole.depth = std::max(whole.depth, member.depth + 1);
      whole.parts += member.parts;
    }
    return whole;
  }

  void addType(Id id, std::span<const Id> members) {
    const Extent extent = extentOver(members);
    hold(extent.depth, kDeepestNesting, "levels of nested types");
    hold(extent.parts, kMostTypeParts, "parts in one type");
    extents_[id] = extent;
  }

  void addConstant(Id id, std::span<const Id> operands) {
    const std::size_t depth = extentOver(operands).depth;
    hold(depth, kDeepestNesting, "levels of nested constants");
    extents_[id] = {.depth = depth};
  }

  void beginFunction(Id id) {
    function_ = id;
    blocks_ = depth_ = 0;
  }

  void beginBlock(Id label) {
    hold(++blocks_, kMostBlocks, "blocks in one function");
    depth_ = blockDepths_.try_emplace(label, depth_).first->second;
  }

  void openConstruct(Id merge) {
    reach(merge);
    hold(++depth_, kDeepestControlFlow, "levels of nested control flow");
  }

  /// A block comes after those that dominate it, so its first mention gives its depth.
  void reach(Id label) { blockDepths_.try_emplace(label, depth_); }

  Position position_;
  std::size_t instructions_ = 0;
  std::unordered_map<Id, Extent> extents_;
  std::vector<Call> calls_;
  Id function_ = 0;
  std::size_t blocks_ = 0;
  std::size_t depth_ = 0;
  std::unordered_map<Id, std::size_t> blockDepths_;
};

} // namespace

void requireWithinLimits(std::span<const std::uint32_t> words) {
  constexpr std::size_t kBoundWord = 3;
  const std::vector<Instruction> instructions = readInstructions(words);
  if (words[kBoundWord] > kLargestIdBound) throw PastLimit(kLargestIdBound, "ids in its bound");
  LimitGauge gauge;
  for (const Instruction& instruction : instructions) {
    gauge.add(instruction.opcode(), instruction.result(), instruction.from(0), {});
  }
  gauge.finish();
}

void requireWithinLimits(std::string_view assembly) {
  std::unordered_map<std::string_view, Id> ids;
  const auto idOf = [&ids](std::string_view word) -> Id {
    return word.starts_with('%') ? ids.try_emplace(word, ids.size() + 1).first->second : 0;
  };
  LimitGauge gauge;
  Statements statements(assembly);
  std::vector<Id> operands;
  while (const Statement* statement = statements.next()) {
    const spv::Op opcode = findOpcode(statement->opcode).value_or(spv::Op::OpNop);
    if (std::ranges::count(kNestingOpcodes, opcode) == 0) {
      gauge.add(spv::Op::OpNop, 0, {}, statement->position);
      continue;
    }
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(opcode, &hasResult, &hasType);
    operands.clear();
    for (std::size_t index = hasType ? 1 : 0; index < statement->operands.size(); ++index) {
      operands.push_back(idOf(statement->operands[index]));
    }
    if (ids.size() > kLargestIdBound) throw PastLimit(kLargestIdBound, "ids", statement->position);
    gauge.add(opcode, idOf(statement->result), operands, statement->position);
  }
  gauge.finish();
}

} // namespace passproof::ir::spirv
