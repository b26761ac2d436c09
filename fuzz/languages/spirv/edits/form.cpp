#include "passproof/fuzz/languages/spirv/edits/form.h"

#include <algorithm>
#include <array>
#include <bit>

#include "passproof/fuzz/languages/spirv/edits/alignment.h"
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

struct SpirvPair::State {
  /// Names and lines stay, since they say where the fault is.
  [[nodiscard]] std::vector<spirv_edits::Edit> editsOf(std::size_t number) const {
    using namespace spirv_edits;
    const Transformation* transformation = kTransformations.at(number);
    if (transformation == &kDeleteDebugInfo || transformation == &kRenumber) return {};
    std::vector<Edit> edits = editsIn(modules[0], *transformation);
    std::erase_if(edits, [this](const Edit& edit) {
      const spirv_edits::Instruction& at = modules[0].all[edit.index];
      return !alignment.counterparts.contains(edit.index) || at.is(spv::Op::OpName) ||
             at.is(spv::Op::OpMemberName);
    });
    return edits;
  }

  std::array<spirv_edits::Module, 2> modules;
  spirv_edits::Alignment alignment = spirv_edits::align(modules[0], modules[1]);
};

SpirvPair::SpirvPair(const std::array<Program, 2>& programs)
    : state_(std::make_unique<State>(
          std::array{spirv_edits::Module(ir::spirv::wordsFromBytes(programs[0].bytes)),
                     spirv_edits::Module(ir::spirv::wordsFromBytes(programs[1].bytes))})) {}
SpirvPair::~SpirvPair() = default;

Size SpirvPair::size() const {
  const Size before = spirv_edits::sizeOf(state_->modules[0]);
  const Size after = spirv_edits::sizeOf(state_->modules[1]);
  return {before.instructions + after.instructions, before.weight + after.weight};
}

std::size_t SpirvPair::difference() const {
  return state_->alignment.difference;
}

std::size_t SpirvPair::transformationCount() {
  return spirv_edits::kTransformations.size();
}

std::size_t SpirvPair::editCount(std::size_t transformation) const {
  return state_->editsOf(transformation).size();
}

std::array<Program, 2> SpirvPair::edited(const EditRange& range) const {
  const spirv_edits::Transformation& transformation =
      *spirv_edits::kTransformations.at(range.transformation);
  const std::vector<spirv_edits::Edit> edits = state_->editsOf(range.transformation);
  auto [before, after] = state_->modules;
  const auto offers = [&](const spirv_edits::Module& module, std::size_t index) {
    return module.all[index].erased ? 0 : transformation.offers(module, index);
  };
  for (const auto& [index, choice] : range.within(edits)) {
    const std::size_t other = state_->alignment.counterparts.at(index);
    if (choice >= std::min(offers(before, index), offers(after, other))) continue;
    transformation.apply(before, index, choice);
    transformation.apply(after, other, choice);
  }
  const auto finished = [&](spirv_edits::Module& module) {
    module.finish(range.sweeps);
    return Program{Format::Spirv, ir::spirv::bytesFromWords(module.words())};
  };
  return {finished(before), finished(after)};
}

} // namespace passproof::fuzz
