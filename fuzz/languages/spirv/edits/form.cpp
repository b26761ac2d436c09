#include "passproof/fuzz/languages/spirv/edits/form.h"

#include <algorithm>
#include <array>
#include <bit>

#include "passproof/fuzz/languages/spirv/edits/transformations.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace spirv_edits {
namespace {

/// Offered at the first instruction.
const Transformation kRenumber = {
    .offers = [](const Module&, std::size_t index) -> std::size_t { return index == 0 ? 1 : 0; },
    .apply = [](Module& module, std::size_t, std::size_t) { module.renumber(); }};

constexpr std::array kTransformations = {
    &kDeleteDebugInfo, &kShrinkWorkgroup, &kDeleteUnused,  &kDeleteEffect,   &kSkipConstruct,
    &kZeroValue,       &kTakeBranch,      &kJoinBlocks,    &kForwardOperand, &kReturnEarly,
    &kOneValue,        &kReuseValue,      &kDropParameter, &kDropMember,     &kDropCase,
    &kZeroOperand,     &kDeleteSetting,   &kDropHint,      &kRenumber,
};

struct Edit {
  std::size_t index = 0;
  std::size_t choice = 0;
};

/// Users come before what they use, which then often goes with them.
std::vector<Edit> editsIn(const Module& module, const Transformation& transformation) {
  std::vector<Edit> edits;
  for (std::size_t index = module.all.size(); index-- != 0;) {
    const std::size_t offered = transformation.offers(module, index);
    for (std::size_t choice = 0; choice < offered; ++choice) edits.push_back({index, choice});
  }
  return edits;
}

/// An operation weighs more than a constant, and a large constant or id more than a small one.
Size sizeOf(const Module& module) {
  constexpr std::size_t kWord = 64;
  Size size;
  Id largest = 0;
  for (std::size_t index = 0; index < module.all.size(); ++index) {
    const Instruction& instruction = module.all[index];
    if (instruction.erased) continue;
    ++size.instructions;
    size.weight += kWord * (instruction.operands.size() + (module.isInFunction(index) ? 4 : 0));
    if (instruction.is(spv::Op::OpConstant))
      size.weight += std::size_t{2} * std::bit_width(instruction.operands[0]);
    if (instruction.hint() != nullptr && *instruction.hint() != 0) ++size.weight;
    if (isLocalSize(instruction)) {
      for (const std::uint32_t side : std::span(instruction.operands).last(3))
        size.weight += std::bit_width(side);
    }
    largest = std::max(largest, instruction.result);
  }
  size.weight += largest;
  return size;
}

class SpirvForm final : public TabledForm<kTransformations> {
public:
  explicit SpirvForm(const std::string& bytes)
      : module_(ir::spirv::wordsFromBytes(bytes)), size_(sizeOf(module_)) {}

  [[nodiscard]] Size size() const override { return size_; }
  [[nodiscard]] std::size_t editCount(std::size_t transformation) const override {
    return editsIn(module_, *kTransformations.at(transformation)).size();
  }

  [[nodiscard]] Candidate edited(const EditRange& range) const override {
    const Transformation& transformation = *kTransformations.at(range.transformation);
    const std::vector<Edit> edits = editsIn(module_, transformation);
    Module copy = module_;
    for (const auto& [index, choice] : range.within(edits)) {
      // An earlier edit may have changed or erased it.
      if (!copy.all[index].erased && choice < transformation.offers(copy, index)) {
        transformation.apply(copy, index, choice);
      }
    }
    if (&transformation != &kRenumber) copy.finish(range.sweeps);
    return {{Format::Spirv, ir::spirv::bytesFromWords(copy.words())}, sizeOf(copy)};
  }

private:
  Module module_;
  Size size_;
};

} // namespace
} // namespace spirv_edits

std::unique_ptr<Form> makeSpirvForm(const Program& program) {
  return std::make_unique<spirv_edits::SpirvForm>(program.bytes);
}

} // namespace passproof::fuzz
