#include "passproof/ir/slang/in/spirv_operations.h"

#include <array>
#include <utility>

#include "passproof/ir/spirv/in/operation.h"

namespace passproof::ir::slang::in {
namespace {

constexpr spirv::Id kTypeId = 1;
constexpr spirv::Id kResultId = 2;
constexpr spirv::Id kPreciseResultId = 3;
constexpr spirv::Id kGlslId = 4;
constexpr spirv::Id kFirstValueId = 16;
constexpr std::size_t kMostOperands = 64;

constexpr std::uint32_t firstWord(spv::Op opcode, std::size_t length = 0) {
  return static_cast<std::uint32_t>(length << 16U) | static_cast<std::uint32_t>(opcode);
}

/// A module that imports GLSL.std.450, and has one id with `NoContraction`.
constexpr auto kSurroundings = std::to_array<std::uint32_t>(
    {spv::MagicNumber, 0x10000, 0, kFirstValueId + kMostOperands, 0,                         //
     firstWord(spv::Op::OpExtInstImport, 6), kGlslId, 0x4c534c47, 0x6474732e, 0x3035342e, 0, //
     firstWord(spv::Op::OpDecorate, 3), kPreciseResultId,
     static_cast<std::uint32_t>(spv::Decoration::NoContraction)});

} // namespace

SpirvOperations::SpirvOperations(const ImportOptions& options)
    : index_(kSurroundings), rules_(options.strictFloats), isPrecise_(options.preciseFloats) {}

Inst* SpirvOperations::arithmetic(Builder& builder, spv::Op opcode, Inst* type,
                                  InstSpan values) const {
  using enum spv::Op;
  const bool contracts = opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul ||
                         opcode == OpFDiv || opcode == OpFRem || opcode == OpFNegate;
  const spirv::Id result = (isPrecise_ || isMarked_) && contracts ? kPreciseResultId : kResultId;
  return translate(builder, {firstWord(opcode), kTypeId, result}, type, values, {});
}

Inst* SpirvOperations::plain(Builder& builder, spv::Op opcode, Inst* type, InstSpan values,
                             std::span<const std::uint32_t> literals) const {
  return translate(builder, {firstWord(opcode), kTypeId, kResultId}, type, values, literals);
}

Inst* SpirvOperations::extended(Builder& builder, std::uint32_t number, Inst* type,
                                InstSpan values) const {
  return translate(builder, {firstWord(spv::Op::OpExtInst), kTypeId, kResultId, kGlslId, number},
                   type, values, {});
}

Inst* SpirvOperations::translate(Builder& builder, std::vector<std::uint32_t> words, Inst* type,
                                 InstSpan values, std::span<const std::uint32_t> literals) const {
  if (values.size() + literals.size() > kMostOperands || words.front() > UINT16_MAX) {
    throw Unsupported("a malformed SPIR-V instruction");
  }
  for (std::uint32_t index = 0; index < values.size(); ++index) {
    words.push_back(kFirstValueId + index);
  }
  words.insert(words.end(), literals.begin(), literals.end());
  words.front() |= static_cast<std::uint32_t>(words.size() << 16U);
  const auto value = [&values](spirv::Id id) {
    if (id - kFirstValueId >= values.size()) throw Unsupported("a literal in place of a value");
    return values[id - kFirstValueId];
  };
  return spirv::translateOperation(
      {.index = index_,
       .rules = rules_,
       .builder = builder,
       .value = value,
       .type = [type](spirv::Id /*id*/) { return type; },
       .store = [](spirv::Id, Inst*) { throw Unsupported("a result through a pointer"); }},
      spirv::Instruction(words, 0));
}

} // namespace passproof::ir::slang::in
