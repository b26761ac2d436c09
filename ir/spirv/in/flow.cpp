#include "passproof/ir/spirv/in/flow.h"

#include <set>
#include <utility>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

struct SourceBlock {
  Id label = 0;
  std::vector<const Instruction*> phis;
  std::vector<const Instruction*> body;
  const Instruction* merge = nullptr;
  const Instruction* terminator = nullptr;

  enum class Search : std::uint8_t { Unseen, Open, Done };
  Search search = Search::Unseen;
  /// Whether a construct that can run names it as its merge block or continue target.
  bool isExit = false;

  /// Where forward edges go, and where the instructions go. They differ in a loop header.
  Inst* entry = nullptr;
  Inst* main = nullptr;
  /// Where the back edge goes: a continue block of our own, if the header is its own target.
  Inst* again = nullptr;

  [[nodiscard]] bool canRun() const { return search != Search::Unseen; }
  [[nodiscard]] bool isLoopHeader() const {
    return merge != nullptr && merge->is(spv::Op::OpLoopMerge);
  }
};

class FlowImporter {
public:
  FlowImporter(BodyImporter& body, Inst* func) : body_(body), locals_(body.locals()), func_(func) {}
  void run(std::span<const Instruction> instructions);

private:
  void split(std::span<const Instruction> instructions);
  SourceBlock& blockAt(Id label);
  std::vector<std::pair<std::uint64_t, Id>> switchArms(const Instruction& source);
  std::vector<Id> targetsOf(const SourceBlock& block);
  void search();
  Inst* newBlock(const SourceBlock* phisOf);
  void declare(SourceBlock& block);
  void enterLoop(SourceBlock& header);
  void fill(SourceBlock& block);
  Inst* mergeBlock(Id label);
  Inst* destination(const SourceBlock& from, Id to);
  void jump(Builder builder, const SourceBlock& from, Id to);
  Inst* edgeBlock(const SourceBlock& from, Id to);
  Inst* plainTarget(const SourceBlock& from, Id to);
  void conditional(const SourceBlock& block);
  void multiway(const SourceBlock& block);

  BodyImporter& body_;
  Locals& locals_;
  Inst* func_;
  std::vector<SourceBlock> blocks_;
  std::unordered_map<Id, std::size_t> positions_;
  /// The result type of each local id, for the width of a switch's literals.
  std::unordered_map<Id, Id> types_;
  std::set<std::pair<Id, Id>> backEdges_;
};

void FlowImporter::split(std::span<const Instruction> instructions) {
  const Index& index = locals_.index();
  for (const Instruction& source : instructions) {
    if (source.type() != 0) types_.emplace(source.result(), source.type());
    if (source.is(spv::Op::OpLabel)) {
      if (!positions_.emplace(source.result(), blocks_.size()).second)
        refuse(source, "a second definition of one id");
      blocks_.push_back({.label = source.result()});
    } else if (blocks_.empty() || index.isDebug(source)) {
      continue;
    } else if (source.is(spv::Op::OpPhi)) {
      blocks_.back().phis.push_back(&source);
    } else if (source.is(spv::Op::OpLoopMerge) || source.is(spv::Op::OpSelectionMerge)) {
      blocks_.back().merge = &source;
    } else {
      SourceBlock& block = blocks_.back();
      if (block.terminator != nullptr) block.body.push_back(block.terminator);
      block.terminator = &source;
    }
  }
  if (blocks_.empty()) refuse(instructions.front(), "a function with no body");
}

SourceBlock& FlowImporter::blockAt(Id label) {
  const auto found = positions_.find(label);
  if (found == positions_.end())
    throw Unsupported(fmt::format("%{} is no block of its function", label));
  return blocks_[found->second];
}

std::vector<std::pair<std::uint64_t, Id>> FlowImporter::switchArms(const Instruction& source) {
  Definitions& definitions = locals_.definitions();
  const auto local = types_.find(source[0]);
  Inst* type = local != types_.end() ? definitions.type(local->second)
                                     : definitions.value(source[0])->type();
  const std::size_t width = bitWidth(type) > 32 ? 2 : 1;
  std::vector<std::pair<std::uint64_t, Id>> arms;
  for (std::size_t position = 2; position < source.size(); position += width + 1) {
    arms.emplace_back(literalAt(source, position, type), source[position + width]);
  }
  return arms;
}

std::vector<Id> FlowImporter::targetsOf(const SourceBlock& block) {
  if (block.terminator == nullptr)
    throw Unsupported(fmt::format("block %{} is empty", block.label));
  const Instruction& source = *block.terminator;
  if (source.is(spv::Op::OpBranch)) return {source[0]};
  if (source.is(spv::Op::OpBranchConditional)) return {source[1], source[2]};
  if (!source.is(spv::Op::OpSwitch)) return {};
  std::vector<Id> targets{source[1]};
  for (const auto& arm : switchArms(source)) targets.push_back(arm.second);
  return targets;
}

/// Finds the blocks that can run, and the back edges.
void FlowImporter::search() {
  std::vector<std::pair<SourceBlock*, std::vector<Id>>> stack;
  const auto open = [&](SourceBlock& block) {
    block.search = SourceBlock::Search::Open;
    if (block.merge != nullptr) blockAt((*block.merge)[0]).isExit = true;
    if (block.isLoopHeader() && (*block.merge)[1] != block.label)
      blockAt((*block.merge)[1]).isExit = true;
    stack.emplace_back(&block, targetsOf(block));
  };
  open(blocks_.front());
  while (!stack.empty()) {
    auto& [block, pending] = stack.back();
    if (pending.empty()) {
      block->search = SourceBlock::Search::Done;
      stack.pop_back();
      continue;
    }
    SourceBlock& next = blockAt(pending.back());
    pending.pop_back();
    if (next.search == SourceBlock::Search::Open) {
      if (!next.isLoopHeader()) refuse(*block->terminator, "a cycle that is no loop");
      backEdges_.emplace(block->label, next.label);
    } else if (next.search == SourceBlock::Search::Unseen) {
      open(next);
    }
  }
}

Inst* FlowImporter::newBlock(const SourceBlock* phisOf) {
  Inst* block = makeBlock(atEnd(func_));
  if (phisOf == nullptr) return block;
  for (const Instruction* phi : phisOf->phis)
    addParam(block, locals_.definitions().type(phi->type()));
  return block;
}

void FlowImporter::declare(SourceBlock& block) {
  const Index& index = locals_.index();
  if (&block == &blocks_.front()) {
    if (!block.phis.empty()) refuse(*block.phis.front());
    block.entry = func_->firstChild();
  } else {
    block.entry = newBlock(block.canRun() ? &block : nullptr);
  }
  block.main = block.canRun() && block.isLoopHeader() ? newBlock(&block) : block.entry;
  block.main->setName(index.name(block.label));
  index.allowOnly(block.label, {});
}

Inst* FlowImporter::mergeBlock(Id label) {
  SourceBlock& block = blockAt(label);
  if (!block.canRun() && block.entry->lastChild() == nullptr)
    Builder(atEnd(block.entry)).unreachable();
  return block.entry;
}

void FlowImporter::enterLoop(SourceBlock& header) {
  constexpr auto kUnroll = static_cast<std::uint32_t>(spv::LoopControlMask::Unroll);
  // The rest are promises about the trip count, whose breach is undefined behaviour.
  constexpr std::uint32_t kHints = 0x18f;
  const Instruction& merge = *header.merge;
  if (const std::uint32_t other = merge[2] & ~kHints)
    refuse(merge, fmt::format("loop control {:#x}", other));

  header.again = header.main;
  Inst* continueBlock = blockAt(merge[1]).entry;
  if (merge[1] == header.label) {
    continueBlock = header.again = newBlock(&header);
    Builder(atEnd(continueBlock)).br(header.main, continueBlock->params().toVector());
  } else if (!blockAt(merge[1]).canRun()) {
    std::vector<Inst*> arguments;
    for (const Inst* param : header.main->params()) arguments.push_back(undefConst(param->type()));
    Builder(atEnd(continueBlock)).br(header.main, arguments);
  }
  std::vector<Inst*> arguments;
  if (!header.phis.empty()) arguments = header.entry->params().toVector();
  Inst* loop = Builder(atEnd(header.entry))
                   .loop(header.main, mergeBlock(merge[0]), continueBlock, arguments);
  if ((merge[2] & kUnroll) != 0) loop->decorate(Op::Unroll);
}

Inst* FlowImporter::destination(const SourceBlock& from, Id to) {
  const SourceBlock& target = blockAt(to);
  Inst* block = backEdges_.contains({from.label, to}) ? target.again : target.entry;
  if (block == nullptr) refuse(*from.terminator, "a back edge ahead of its loop");
  return block;
}

void FlowImporter::jump(Builder builder, const SourceBlock& from, Id to) {
  std::vector<Inst*> arguments;
  for (const Instruction* phi : blockAt(to).phis) {
    std::size_t position = 0;
    while ((*phi)[position + 1] != from.label) position += 2;
    arguments.push_back(locals_.value((*phi)[position]));
  }
  builder.br(destination(from, to), arguments);
}

Inst* FlowImporter::edgeBlock(const SourceBlock& from, Id to) {
  Inst* block = makeBlock(after(from.main));
  jump(Builder(atEnd(block)), from, to);
  return block;
}

/// A block without parameters that leads to `to`.
Inst* FlowImporter::plainTarget(const SourceBlock& from, Id to) {
  return blockAt(to).phis.empty() ? destination(from, to) : edgeBlock(from, to);
}

void FlowImporter::conditional(const SourceBlock& block) {
  const Instruction& source = *block.terminator;
  Inst* condition = locals_.value(source[0]);
  const Id first = source[1];
  const Id second = source[2];
  const auto leaves = [&](Id to) {
    return blockAt(to).isExit && !backEdges_.contains({block.label, to});
  };

  Inst* merge = nullptr;
  Inst* ifTrue = nullptr;
  Inst* ifFalse = nullptr;
  if (block.merge != nullptr && !block.isLoopHeader()) {
    merge = mergeBlock((*block.merge)[0]);
  } else if (first == second) {
    merge = ifTrue = ifFalse = edgeBlock(block, first);
  } else if (leaves(second)) {
    merge = ifTrue = edgeBlock(block, first);
  } else if (leaves(first)) {
    merge = ifFalse = edgeBlock(block, second);
  } else {
    // A loop header may choose between two ways, which meet only at the loop's exits.
    merge = newBlock(nullptr);
    Builder(atEnd(merge)).unreachable();
  }
  if (ifTrue == nullptr) ifTrue = plainTarget(block, first);
  if (ifFalse == nullptr) ifFalse = first == second ? ifTrue : plainTarget(block, second);
  locals_.builder().ifElse(condition, ifTrue, ifFalse, merge);
}

void FlowImporter::multiway(const SourceBlock& block) {
  const Instruction& source = *block.terminator;
  if (block.merge == nullptr || block.isLoopHeader()) refuse(source, "no OpSelectionMerge");
  Inst* selector = locals_.value(source[0]);
  if (!selector->type()->is(Op::IntType)) refuse(source, "a selector that is no integer");
  std::unordered_map<Id, Inst*> targets;
  const auto target = [&](Id label) {
    Inst*& known = targets[label];
    if (known == nullptr) known = plainTarget(block, label);
    return known;
  };
  Inst* defaultBlock = target(source[1]);
  std::vector<Case> cases;
  for (const auto& [bits, label] : switchArms(source)) {
    cases.push_back({literal(selector->type(), bits), target(label)});
  }
  locals_.builder().switchOn(selector, mergeBlock((*block.merge)[0]), defaultBlock, cases);
}

/// Says of the instructions at the end of a block, which have no position yet, where they are from.
void placeNewest(const Inst& block, const Instruction& source) {
  for (Inst* inst = block.lastChild(); inst != nullptr && inst->position().column == 0;
       inst = inst->previous())
    inst->setPosition({.column = static_cast<std::uint32_t>(source.offset())});
}

void FlowImporter::fill(SourceBlock& block) {
  using enum spv::Op;
  if (block.isLoopHeader()) enterLoop(block);
  Builder& builder = locals_.builder();
  builder.moveTo(atEnd(block.main));
  Inst* param = block.main->firstChild();
  for (const Instruction* phi : block.phis)
    locals_.bindParam(*phi, std::exchange(param, param->next()));
  for (const Instruction* source : block.body) {
    body_.translate(*source);
    placeNewest(*block.main, *source);
  }

  const Instruction& source = *block.terminator;
  const bool selects = source.is(OpBranchConditional) || source.is(OpSwitch);
  if (block.merge != nullptr && !selects && !(block.isLoopHeader() && source.is(OpBranch))) {
    refuse(source, "a misplaced merge instruction");
  }
  switch (source.opcode()) {
  case OpBranch: jump(builder, block, source[0]); break;
  case OpBranchConditional: conditional(block); break;
  case OpSwitch: multiway(block); break;
  case OpReturn: builder.ret(); break;
  case OpReturnValue: builder.ret(locals_.value(source[0])); break;
  case OpUnreachable: builder.unreachable(); break;
  case OpIgnoreIntersectionKHR:
  case OpTerminateRayKHR:
  case OpEmitMeshTasksEXT:
  case OpKill:
  case OpTerminateInvocation: {
    Inst* result = resultOf(func_->type());
    if (!translateHandover(locals_, source)) builder.emit(Op::Discard, nullptr, {});
    builder.ret(result->is(Op::VoidType) ? nullptr : undefConst(result));
    break;
  }
  default: refuse(source);
  }
  placeNewest(*block.main, source);
}

void FlowImporter::run(std::span<const Instruction> instructions) {
  split(instructions);
  search();
  for (SourceBlock& block : blocks_) {
    if (block.canRun() || block.isExit) declare(block);
  }
  locals_.builder().moveTo(atEnd(func_->firstChild()));
  const std::vector<Inst*> params = func_->params().toVector();
  std::size_t position = 0;
  for (const Instruction& source : instructions) {
    if (source.is(spv::Op::OpFunctionParameter)) locals_.bindParam(source, params.at(position++));
  }
  // SPIR-V lists each block after its dominators, so each value is known before it is used.
  for (SourceBlock& block : blocks_) {
    if (block.canRun()) fill(block);
  }
}

} // namespace

void importFunction(BodyImporter& body, std::span<const Instruction> instructions, Inst* func) {
  FlowImporter(body, func).run(instructions);
}

} // namespace passproof::ir::spirv
