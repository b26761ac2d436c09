#include "passproof/fuzz/languages/spirv/edits/alignment.h"

#include <algorithm>
#include <string>

#include <dtl/dtl.hpp>
#include <fmt/format.h>

namespace passproof::fuzz::spirv_edits {
namespace {

/// What each instruction says, with a declaration in place of its id, and without the other ids.
class Texts {
public:
  explicit Texts(const Module& module) : module_(module) {
    for (std::size_t index = 0; index < module.all.size(); ++index) {
      const Instruction& instruction = module.all[index];
      const std::size_t hash = hashOf(instruction);
      if (instruction.result != 0 && !module.isInFunction(index))
        declared_[instruction.result] = hash;
      if (instruction.is(spv::Op::OpLine) || instruction.is(spv::Op::OpNoLine)) continue;
      hashes.push_back(hash);
      indices.push_back(index);
    }
  }

  std::vector<std::size_t> hashes;
  std::vector<std::size_t> indices;

  [[nodiscard]] bool isLocal(Id id) const {
    return !declared_.contains(id) || module_.definition(id).is(spv::Op::OpVariable);
  }

private:
  [[nodiscard]] std::size_t hashOf(const Instruction& instruction) const {
    const auto ofId = [this](Id id) { return declared_.contains(id) ? declared_.at(id) : 0; };
    std::string text =
        fmt::format("{} {}", static_cast<unsigned>(instruction.op), ofId(instruction.type));
    for (std::size_t slot = 0; slot < instruction.operands.size(); ++slot) {
      const std::uint32_t word = instruction.operands[slot];
      text += fmt::format(" {}",
                          std::ranges::count(instruction.idSlots, slot) != 0 ? ofId(word) : word);
    }
    return std::hash<std::string>()(text);
  }

  const Module& module_;
  std::unordered_map<Id, std::size_t> declared_;
};

std::size_t countInFunctions(const Module& module, const Texts& texts) {
  return std::ranges::count_if(texts.indices,
                               [&](std::size_t index) { return module.isInFunction(index); });
}

} // namespace

Alignment align(const Module& before, const Module& after) {
  const Texts old(before);
  const Texts fresh(after);
  dtl::Diff<std::size_t> diff(old.hashes, fresh.hashes);
  diff.compose();
  Alignment alignment{.difference = countInFunctions(before, old) + countInFunctions(after, fresh)};
  std::unordered_map<Id, Id> ids;
  std::size_t left = 0;
  std::size_t right = 0;
  for (const auto& [hash, edit] : diff.getSes().getSequence()) {
    if (edit.type == dtl::SES_COMMON) {
      alignment.counterparts[old.indices.at(left)] = fresh.indices.at(right);
      ids[before.all[old.indices[left]].result] = after.all[fresh.indices[right]].result;
    }
    left += edit.type != dtl::SES_ADD ? 1 : 0;
    right += edit.type != dtl::SES_DELETE ? 1 : 0;
  }
  // A value with no counterpart is counted already.
  const auto areAlike = [&](Id one, Id other) {
    return !old.isLocal(one) || !ids.contains(one) || ids.at(one) == other;
  };
  for (const auto& [one, other] : alignment.counterparts) {
    if (before.isInFunction(one) &&
        std::ranges::equal(before.all[one].ids(), after.all[other].ids(), areAlike))
      alignment.difference -= 2;
  }
  return alignment;
}

} // namespace passproof::fuzz::spirv_edits
