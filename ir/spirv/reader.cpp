#include "passproof/ir/spirv/reader.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/limits.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/newer.h"

namespace passproof::ir::spirv {
namespace {

spv::Op opcodeIn(std::uint32_t word) {
  return static_cast<spv::Op>(word & spv::OpCodeMask);
}

} // namespace

Instruction::Instruction(std::span<const std::uint32_t> words, std::size_t offset)
    : opcode_(opcodeIn(words.front())), offset_(offset), operands_(words.subspan(1)) {
  bool hasResult = false;
  bool hasType = false;
  spv::HasResultAndType(opcode_, &hasResult, &hasType);
  if (!hasResult) {
    hasType = std::ranges::count(kNewerValues, opcode_) != 0;
    hasResult = hasType || opcode_ == kTypeCooperativeMatrix;
  }
  const std::size_t leading = (hasType ? 1 : 0) + (hasResult ? 1 : 0);
  if (operands_.size() < leading) throw Error(fmt::format("{} has no result id", describe()));
  if (hasType) type_ = operands_.front();
  if (hasResult) result_ = operands_[leading - 1];
  operands_ = operands_.subspan(leading);
}

std::uint32_t Instruction::operator[](std::size_t index) const {
  if (index >= operands_.size()) throw Unsupported("too few operands in " + describe());
  return operands_[index];
}

std::span<const std::uint32_t> Instruction::from(std::size_t first) const {
  return first < operands_.size() ? operands_.subspan(first) : std::span<const std::uint32_t>();
}

std::string Instruction::string(std::size_t first) const {
  std::string text;
  for (const std::uint32_t word : from(first)) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      const auto byte = static_cast<char>(word >> shift);
      if (byte == '\0') return text;
      text += byte;
    }
  }
  throw Unsupported("a string with no end in " + describe());
}

Instruction Instruction::embedded() const {
  Instruction inner = *this;
  inner.opcode_ = opcodeIn((*this)[0]);
  inner.operands_ = from(1);
  return inner;
}

std::string Instruction::describe() const {
  if (result_ != 0) return fmt::format("{} %{}", nameOf(opcode_), result_);
  return fmt::format("{} at word {}", nameOf(opcode_), offset_);
}

std::vector<Instruction> readInstructions(std::span<const std::uint32_t> words) {
  if (!words.empty() && words.front() != spv::MagicNumber) {
    throw Error(fmt::format("word 0: {:#010x} is not SPIR-V's magic number", words.front()));
  }
  if (words.size() < kHeaderWords) {
    throw Error(fmt::format("truncated at word {}, inside the SPIR-V header", words.size()));
  }
  std::vector<Instruction> instructions;
  instructions.reserve(std::min(words.size() / 4, kMostInstructions));
  for (std::size_t offset = kHeaderWords; offset < words.size();) {
    const std::size_t length = words[offset] >> spv::WordCountShift;
    if (length == 0) throw Error(fmt::format("word {}: an instruction of no words", offset));
    if (length > words.size() - offset) {
      throw Error(fmt::format("truncated at word {}: {} at word {} needs {} words", words.size(),
                              nameOf(opcodeIn(words[offset])), offset, length));
    }
    if (instructions.size() == kMostInstructions)
      throw PastLimit(kMostInstructions, "instructions");
    instructions.emplace_back(words.subspan(offset, length), offset);
    offset += length;
  }
  return instructions;
}

} // namespace passproof::ir::spirv
