#include "passproof/ir/spirv/module.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include <spirv-tools/libspirv.h>

#include "passproof/ir/error.h"

namespace passproof::ir::spirv::editing {
namespace {

using spv::Op;
constexpr std::size_t kBoundWord = 3;

void appendWords(Words& words, const Instruction& instruction) {
  const std::size_t start = words.size();
  words.push_back(static_cast<std::uint32_t>(instruction.op));
  if (instruction.type != 0) words.push_back(instruction.type);
  if (instruction.result != 0) words.push_back(instruction.result);
  words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
  words[start] |= static_cast<std::uint32_t>(words.size() - start) << 16U;
}

/// The instructions that the grammar is being asked about, and how many it has answered for.
struct Parsing {
  std::vector<Instruction*> instructions;
  std::size_t done = 0;
};

spv_result_t noteIdSlots(void* state, const spv_parsed_instruction_t* parsed) {
  auto& parsing = *static_cast<Parsing*>(state);
  Instruction& instruction = *parsing.instructions.at(parsing.done++);
  const std::size_t leading = parsed->num_words - instruction.operands.size();
  instruction.idSlots.clear();
  for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
    const bool isId = operand.type == SPV_OPERAND_TYPE_ID ||
                      operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
                      operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
    if (isId && operand.offset >= leading) instruction.idSlots.push_back(operand.offset - leading);
  }
  return SPV_SUCCESS;
}

/// The linked parser stops at what it does not know, so that is left out and it starts again.
void findIdSlots(Words header, std::deque<Instruction>& all) {
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
  header.at(1) = 0x10600;
  for (bool parsed = false; !parsed;) {
    Words words = header;
    Parsing parsing;
    for (Instruction& instruction : all) {
      if (instruction.opaque) continue;
      appendWords(words, instruction);
      parsing.instructions.push_back(&instruction);
    }
    spvBinaryParse(context.get(), &parsing, words.data(), words.size(), nullptr, noteIdSlots,
                   nullptr);
    parsed = parsing.done == parsing.instructions.size();
    if (!parsed) parsing.instructions[parsing.done]->opaque = true;
  }
}

} // namespace

Instruction Instruction::over(Op op, Id type, Id result, Words ids) {
  Instruction instruction{.op = op, .type = type, .result = result, .operands = std::move(ids)};
  instruction.idSlots.resize(instruction.operands.size());
  std::iota(instruction.idSlots.begin(), instruction.idSlots.end(), 0);
  return instruction;
}

Words Instruction::ids() const {
  Words found;
  for (const std::size_t slot : idSlots) found.push_back(operands[slot]);
  return found;
}

bool Instruction::isAnnotation() const {
  return op == Op::OpName || op == Op::OpMemberName || op == Op::OpDecorate ||
         op == Op::OpMemberDecorate || op == Op::OpDecorateId || op == Op::OpDecorateString ||
         op == Op::OpMemberDecorateString || op == Op::OpExecutionMode ||
         op == Op::OpExecutionModeId;
}

bool Instruction::isTerminator() const {
  return (op >= Op::OpBranch && op <= Op::OpUnreachable) || op == Op::OpTerminateInvocation ||
         op == Op::OpIgnoreIntersectionKHR || op == Op::OpTerminateRayKHR;
}

const std::uint32_t* Instruction::hint() const {
  if (is(Op::OpFunction)) return &operands.at(0);
  if (is(Op::OpSelectionMerge)) return &operands.at(1);
  return is(Op::OpLoopMerge) && operands.size() == 3 ? &operands[2] : nullptr;
}

void Instruction::dropOperands(std::size_t first, std::size_t count) {
  if (first + count > operands.size()) throw ir::Error("there is no such operand");
  const auto start = operands.begin() + static_cast<std::ptrdiff_t>(first);
  operands.erase(start, start + static_cast<std::ptrdiff_t>(count));
  std::erase_if(idSlots, [&](std::size_t slot) { return slot >= first && slot < first + count; });
  for (std::size_t& slot : idSlots) slot -= slot >= first ? count : 0;
}

Module::Module(std::span<const std::uint32_t> words) {
  for (const ir::spirv::Instruction& read : ir::spirv::readInstructions(words)) {
    if (read.result() != 0) definitions_[read.result()] = all.size();
    const std::span<const std::uint32_t> operands = read.from(0);
    all.push_back({read.opcode(), read.type(), read.result(), {operands.begin(), operands.end()}});
  }
  header_.assign(words.begin(), words.begin() + ir::spirv::kHeaderWords);
  findIdSlots(header_, all);
  firstAdded_ = all.size();
  while (firstFunction_ < all.size() && !all[firstFunction_].is(Op::OpFunction)) ++firstFunction_;
  for (const Instruction& instruction : all) {
    for (const Id id : needsOf(instruction)) used_.insert(id);
  }
}

Words Module::needsOf(const Instruction& instruction) const {
  Words needs = instruction.opaque ? instruction.operands : instruction.ids();
  if (instruction.isAnnotation() && !needs.empty()) needs.erase(needs.begin());
  if (instruction.is(Op::OpEntryPoint) && !instruction.opaque) needs.resize(1);
  needs.push_back(instruction.type);
  std::erase_if(needs, [&](Id id) { return !definitions_.contains(id); });
  return needs;
}

const Instruction& Module::definition(Id id) const {
  const auto found = definitions_.find(id);
  return found != definitions_.end() ? all[found->second] : none_;
}

std::size_t Module::indexOf(Id id) const {
  if (!definitions_.contains(id)) throw ir::Error("an id has no known definition");
  return definitions_.at(id);
}

std::size_t Module::enclosing(std::size_t index, Op op) const {
  while (index != 0 && !all[index].is(op)) --index;
  return index;
}

Id Module::newId() {
  return header_[kBoundWord]++;
}

std::size_t Module::keep(Instruction instruction) {
  if (instruction.result != 0) definitions_[instruction.result] = all.size();
  all.push_back(std::move(instruction));
  return all.size() - 1;
}

Id Module::append(Instruction declaration) {
  if (declaration.result == 0) declaration.result = newId();
  appended_.push_back(keep(std::move(declaration)));
  return all.back().result;
}

void Module::insert(std::size_t place, Instruction instruction) {
  inserted_[place].push_back(keep(std::move(instruction)));
}

void Module::insertFirst(std::size_t place, Instruction instruction) {
  inserted_[place].push_front(keep(std::move(instruction)));
}

Id Module::declare(Instruction declaration) {
  for (const Instruction& other : all) {
    if (other.is(declaration.op) && other.type == declaration.type &&
        other.operands == declaration.operands) {
      return other.result;
    }
  }
  declaration.result = 0;
  return append(std::move(declaration));
}

bool Module::isScalar(Id type) const {
  const Op op = definition(type).op;
  return op == Op::OpTypeBool || op == Op::OpTypeInt || op == Op::OpTypeFloat;
}

bool Module::hasConstants(Id type) const {
  const Op op = definition(type).op;
  return isScalar(type) || op == Op::OpTypeVector || op == Op::OpTypeMatrix ||
         op == Op::OpTypeArray || op == Op::OpTypeStruct;
}

Id Module::constant(Id type, bool isOne) {
  const Instruction& scalar = definition(type);
  if (!isScalar(type)) return declare({.op = Op::OpConstantNull, .type = type});
  if (scalar.op == Op::OpTypeBool) {
    return declare({.op = isOne ? Op::OpConstantTrue : Op::OpConstantFalse, .type = type});
  }
  const std::uint32_t width = scalar.operands.at(0);
  Words bits(width > 32 ? 2 : 1);
  if (isOne && scalar.op == Op::OpTypeInt) bits.front() = 1;
  if (isOne && scalar.op == Op::OpTypeFloat) {
    bits.back() = width == 32 ? 0x3F800000 : 0x3FF00000;
    if (width == 16) bits.back() = 0x3C00;
  }
  return declare({.op = Op::OpConstant, .type = type, .operands = std::move(bits)});
}

void Module::replace(std::size_t index, Id replacement) {
  all[index].erased = true;
  if (all[index].result != 0) replacements_[all[index].result] = replacement;
}

void Module::moveBack(std::size_t first, std::size_t end, std::size_t place) {
  const auto at = [&](std::size_t index) {
    return all.begin() + static_cast<std::ptrdiff_t>(index);
  };
  std::rotate(at(place), at(first), at(end));
  for (std::size_t index = place; index < end; ++index) {
    if (all[index].result != 0) definitions_[all[index].result] = index;
  }
}

void Module::applyReplacements() {
  const auto standIn = [&](Id id) {
    for (std::size_t hops = 0; replacements_.contains(id) && hops <= replacements_.size(); ++hops) {
      if (replacements_.at(id) == 0) return constant(definition(id).type, false);
      id = replacements_.at(id);
    }
    return id;
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t index = 0; index < all.size(); ++index) {
    Instruction& user = all[index];
    if (user.erased || user.isAnnotation() || user.is(Op::OpEntryPoint)) continue;
    user.type = standIn(user.type);
    for (const std::size_t slot : user.idSlots) user.operands[slot] = standIn(user.operands[slot]);
  }
}

void Module::sweep() {
  std::vector<bool> live(all.size());
  std::vector<std::size_t> pending;
  const auto need = [&](std::size_t index) {
    if (!live[index] && !all[index].erased) pending.push_back(index);
    live[index] = true;
  };
  const auto staysAnyway = [&](std::size_t index) {
    const Instruction& instruction = all[index];
    return index < firstAdded_ &&
           (!wasUsed(instruction.result) || instruction.is(Op::OpLabel) ||
            instruction.is(Op::OpFunctionParameter) || instruction.is(Op::OpFunctionCall));
  };
  for (std::size_t index = 0; index < firstAdded_; ++index) {
    if ((!isInFunction(index) || all[index].is(Op::OpFunction)) && staysAnyway(index)) need(index);
  }
  while (!pending.empty()) {
    std::size_t index = pending.back();
    pending.pop_back();
    for (const Id id : needsOf(all[index])) need(indexOf(id));
    if (!all[index].is(Op::OpFunction)) continue;
    while (!all[index].is(Op::OpFunctionEnd) && index + 1 < firstAdded_) {
      ++index;
      if (staysAnyway(index)) need(index);
    }
  }
  for (std::size_t index = 0; index < all.size(); ++index) all[index].erased |= !live[index];
}

void Module::dropStaleMentions() {
  std::unordered_set<Id> entries;
  for (Instruction& instruction : all) {
    if (instruction.is(Op::OpEntryPoint)) {
      entries.insert(instruction.operands.at(1));
      for (std::size_t index = instruction.idSlots.size(); index > 1; --index) {
        const std::size_t slot = instruction.idSlots[index - 1];
        if (definition(instruction.operands[slot]).erased) instruction.dropOperands(slot, 1);
      }
    } else if (instruction.is(Op::OpExecutionMode) || instruction.is(Op::OpExecutionModeId)) {
      instruction.erased = !entries.contains(instruction.operands.at(0));
    } else if (instruction.isAnnotation()) {
      instruction.erased |= definition(instruction.operands.at(0)).erased;
    }
  }
}

void Module::finish(bool sweeps) {
  applyReplacements();
  if (sweeps) sweep();
  dropStaleMentions();
}

void Module::renumber() {
  std::unordered_map<Id, Id> numbers = {{0, 0}};
  for (const Instruction& instruction : all) {
    if (instruction.erased) continue;
    if (instruction.opaque) return;
    numbers.try_emplace(instruction.result, static_cast<Id>(numbers.size()));
  }
  header_[kBoundWord] = static_cast<Id>(numbers.size());
  for (Instruction& instruction : all) {
    instruction.type = numbers[instruction.type];
    instruction.result = numbers[instruction.result];
    for (const std::size_t slot : instruction.idSlots) {
      instruction.operands[slot] = numbers[instruction.operands[slot]];
    }
  }
}

Words Module::words() const {
  Words words = header_;
  const auto appendOne = [&](std::size_t index) {
    if (!all[index].erased) appendWords(words, all[index]);
  };
  const auto appendRange = [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      if (inserted_.contains(index)) std::ranges::for_each(inserted_.at(index), appendOne);
      appendOne(index);
    }
  };
  appendRange(0, firstFunction_);
  std::ranges::for_each(appended_, appendOne);
  appendRange(firstFunction_, firstAdded_);
  return words;
}

} // namespace passproof::ir::spirv::editing
