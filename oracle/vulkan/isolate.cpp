#include "passproof/oracle/vulkan/isolate.h"

#include <unordered_map>

#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::oracle::vulkan {
namespace {

using ir::spirv::Id;
using ir::spirv::Instruction;
using ir::spirv::word;

class Isolator {
public:
  Isolator(std::span<const std::uint32_t> words, const Input& input)
      : words_(words), input_(input), instructions_(ir::spirv::readInstructions(words)),
        out_(words.begin(), words.begin() + ir::spirv::kHeaderWords) {}
  ir::spirv::Words run();

private:
  static constexpr std::size_t kBoundAt = 3;

  void add(spv::Op opcode, const ir::spirv::Words& operands) {
    ir::spirv::append(out_, opcode, operands);
  }
  Id constant(Id type, std::span<const std::uint32_t>& values);
  void rewriteEntryPoint(const Instruction& source);
  bool rewrite(const Instruction& source);

  std::span<const std::uint32_t> words_;
  const Input& input_;
  std::vector<Instruction> instructions_;
  ir::spirv::Words out_;
  std::unordered_map<Id, const Instruction*> definitions_;
  std::unordered_map<Id, spv::BuiltIn> builtIns_;
  /// The entry points that are still to get their workgroup size.
  std::vector<Id> entries_;
};

/// Takes its words from the front of `values`, and zeros when they run out.
Id Isolator::constant(Id type, std::span<const std::uint32_t>& values) {
  const Instruction& definition = *definitions_.at(type);
  const Id id = out_[kBoundAt]++;
  ir::spirv::Words operands{type, id};
  if (definition.is(spv::Op::OpTypeVector)) {
    for (std::uint32_t lane = 0; lane < definition[1]; ++lane)
      operands.push_back(constant(definition[0], values));
    add(spv::Op::OpConstantComposite, operands);
    return id;
  }
  if (!definition.is(spv::Op::OpTypeInt) || definition[0] != 32) {
    throw ir::Unsupported("a built-in input that is not made of 32-bit integers, on a device");
  }
  operands.push_back(values.empty() ? 0 : values.front());
  values = values.subspan(values.empty() ? 0 : 1);
  add(spv::Op::OpConstant, operands);
  return id;
}

/// Before SPIR-V 1.4, an entry point lists only its inputs, and now there are none.
void Isolator::rewriteEntryPoint(const Instruction& source) {
  ir::spirv::Words operands = ir::spirv::withString({source[0], source[1]}, source.string(2));
  if (ir::spirv::versionOf(words_).minor >= 4)
    operands.assign(source.from(0).begin(), source.from(0).end());
  add(spv::Op::OpEntryPoint, operands);
}

/// False for an instruction that stays as it is.
bool Isolator::rewrite(const Instruction& source) {
  using enum spv::Op;
  constexpr std::uint32_t kInput = word(spv::StorageClass::Input);
  constexpr std::uint32_t kPrivate = word(spv::StorageClass::Private);
  switch (source.opcode()) {
  case OpEntryPoint:
    rewriteEntryPoint(source);
    entries_.push_back(source[1]);
    return true;
  case OpExecutionMode:
  case OpExecutionModeId:
    return source[1] == word(spv::ExecutionMode::LocalSize) ||
           source[1] == word(spv::ExecutionMode::LocalSizeId);
  case OpDecorate:
    if (source[1] != word(spv::Decoration::BuiltIn)) return false;
    builtIns_.emplace(source[0], static_cast<spv::BuiltIn>(source[2]));
    return true;
  case OpTypePointer:
    if (source[0] != kInput) return false;
    add(OpTypePointer, {source.result(), kPrivate, source[1]});
    return true;
  case OpVariable: {
    if (source[0] != kInput) return false;
    std::span<const std::uint32_t> values;
    if (const auto builtIn = builtIns_.find(source.result()); builtIn != builtIns_.end()) {
      const auto given = input_.find("builtin." + ir::spirv::nameOf(builtIn->second));
      if (given != input_.end()) values = given->second;
    }
    const Id first = constant((*definitions_.at(source.type()))[1], values);
    add(OpVariable, {source.type(), source.result(), kPrivate, first});
    return true;
  }
  default: return false;
  }
}

ir::spirv::Words Isolator::run() {
  for (const Instruction& source : instructions_) {
    if (!source.is(spv::Op::OpEntryPoint)) {
      for (const Id entry : entries_)
        add(spv::Op::OpExecutionMode, {entry, word(spv::ExecutionMode::LocalSize), 1, 1, 1});
      entries_.clear();
    }
    definitions_.emplace(source.result(), &source);
    if (rewrite(source)) continue;
    const auto original =
        words_.subspan(source.offset(), words_[source.offset()] >> spv::WordCountShift);
    out_.insert(out_.end(), original.begin(), original.end());
  }
  return out_;
}

} // namespace

std::vector<std::uint32_t> isolateInvocation(std::span<const std::uint32_t> words,
                                             const Input& input) {
  return Isolator(words, input).run();
}

} // namespace passproof::oracle::vulkan
