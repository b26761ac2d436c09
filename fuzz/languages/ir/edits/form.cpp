#include "passproof/fuzz/languages/ir/edits/form.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "passproof/fuzz/languages/ir/edits/transformations.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/text.h"
#include <bit>

namespace passproof::fuzz {
namespace ir_edits {
namespace {

constexpr std::array kTransformations = {
    &kDropRoot,       &kShrinkWorkgroup, &kDeleteUnused, &kEmptyFunction,  &kDeleteEffect,
    &kSkipConstruct,  &kZeroCall,        &kZeroValue,    &kTakeBranch,     &kJoinBlocks,
    &kForwardOperand, &kReturnEarly,     &kOneValue,     &kReuseValue,     &kDropParam,
    &kDropResult,     &kDropMember,      &kDropCase,     &kInlineCall,     &kUnwrapType,
    &kZeroOperand,    &kDropDecoration,  &kOneOperand,   &kPlainOperation,
};

struct Edit {
  ir::Ref inst;
  std::size_t choice = 0;
};

/// Users come before what they use, which then often goes with them. The order is the same in a
/// copy of the module.
std::vector<Edit> editsIn(const ir::Module& module, const Transformation& transformation) {
  std::vector<ir::Inst*> insts = ir::descendants(*module.root());
  std::vector<Edit> edits;
  for (ir::Inst* inst : std::views::reverse(insts)) {
    const std::size_t offered = transformation.offers(*inst);
    for (std::size_t choice = 0; choice < offered; ++choice) edits.push_back({inst, choice});
  }
  return edits;
}

/// Shorter text is lighter, and so are `add`, 0 and 1.
Size sizeOf(const ir::Module& module, const std::string& text) {
  Size size{.weight = 2 * text.size()};
  for (const ir::Inst* inst : ir::descendants(*module.root())) {
    if (inst->is(ir::Op::Block) || inst->is(ir::Op::Param) || inst->is(ir::Op::Key)) continue;
    ++size.instructions;
    if (!inst->is(ir::Op::Add)) size.weight += 4;
    if (const ir::Inst* entry = inst->decoration(ir::Op::EntryPoint)) {
      for (const ir::Inst* side : entry->operands()) size.weight += std::bit_width(side->bits());
    }
    for (const ir::Use& use : inst->operandUses()) {
      if (use.value()->is(ir::Op::Const))
        size.weight += std::min<std::uint64_t>(use.value()->bits(), 2);
    }
  }
  return size;
}

class IrForm final : public TabledForm<kTransformations> {
public:
  explicit IrForm(const std::string& text)
      : module_(ir::parse(text)), size_(sizeOf(module_, ir::print(module_))) {}

  [[nodiscard]] Size size() const override { return size_; }
  [[nodiscard]] std::size_t editCount(std::size_t transformation) const override {
    return editsIn(module_, *kTransformations.at(transformation)).size();
  }

  [[nodiscard]] Candidate edited(const EditRange& range) const override {
    const Transformation& transformation = *kTransformations.at(range.transformation);
    ir::Module copy = ir::cloneModule(module_);
    const std::vector<bool> spared = findUnused(copy);
    const std::vector<Edit> edits = editsIn(copy, transformation);
    for (const auto& [place, choice] : range.within(edits)) {
      // An earlier edit may have changed or erased it.
      ir::Inst* inst = place.get();
      if (inst != nullptr && choice < transformation.offers(*inst)) {
        transformation.apply(*inst, choice);
      }
    }
    if (range.sweeps) sweep(copy, spared);
    std::string text = ir::print(copy);
    const Size size = sizeOf(copy, text);
    return {{Format::Ir, std::move(text)}, size};
  }

private:
  ir::Module module_;
  Size size_;
};

} // namespace
} // namespace ir_edits

std::unique_ptr<Form> makeIrForm(const Program& program) {
  return std::make_unique<ir_edits::IrForm>(program.bytes);
}

} // namespace passproof::fuzz
