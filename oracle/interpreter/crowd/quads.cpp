// Derivatives, and the samples that need them.

#include <algorithm>

#include <spirv/unified1/spirv.hpp11>

#include "passproof/oracle/interpreter/arithmetic.h"
#include "passproof/oracle/interpreter/crowd/tangle.h"
#include "passproof/oracle/interpreter/named_values.h"

namespace passproof::oracle {
namespace {

/// The change of one float within a whole quad, across it or down it.
class QuadStep {
public:
  QuadStep(Tangle quad, std::uint32_t cell, const Type& type)
      : quad_(quad), cell_(cell), type_(type) {}

  /// Along the lane's own row or column.
  [[nodiscard]] Cell fine(std::uint32_t lane, bool isDown) const {
    const std::uint32_t bit = isDown ? 2 : 1;
    return computeScalar(*quad_[lane], ir::Op::FSub, type_, quad_[lane | bit]->cells[cell_],
                         quad_[lane & ~bit]->cells[cell_]);
  }

  /// Along either. `after` gets the first, as a device may.
  [[nodiscard]] Cell coarse(std::uint32_t lane, bool isDown) const {
    InvocationState& state = *quad_[lane];
    const Cell first = fine(0, isDown);
    const Cell last = fine(3, isDown);
    if (first == last || state.settings().role == Role::After || state.settings().nearestFloats)
      return first;
    if (first.undefinedBits(type_.width) != 0 || last.undefinedBits(type_.width) != 0)
      return Cell::undefined(first.bits);
    const Interval one = intervalOf(state.observation(), first, type_.width);
    const Interval other = intervalOf(state.observation(), last, type_.width);
    return floatWithin(state, first.bits,
                       {std::min(one.low, other.low), std::max(one.high, other.high)});
  }

private:
  Tangle quad_;
  std::uint32_t cell_;
  const Type& type_;
};

Cell derivativeOf(Tangle quad, std::uint32_t lane, spv::Op opcode, std::uint32_t cell,
                  const Type& type) {
  using enum spv::Op;
  const QuadStep step(quad, cell, type);
  const bool isFine = opcode == OpDPdxFine || opcode == OpDPdyFine || opcode == OpFwidthFine;
  const auto along = [&](bool isDown) {
    return isFine ? step.fine(lane, isDown) : step.coarse(lane, isDown);
  };
  if (opcode != OpFwidth && opcode != OpFwidthFine && opcode != OpFwidthCoarse) {
    return along(opcode == OpDPdy || opcode == OpDPdyFine || opcode == OpDPdyCoarse);
  }
  InvocationState& state = *quad[lane];
  const Cell across = computeScalar(state, ir::Op::FAbs, type, along(false));
  return computeScalar(state, ir::Op::FAdd, type, across,
                       computeScalar(state, ir::Op::FAbs, type, along(true)));
}

/// The same for the whole quad: every step that any of its lanes may see.
Gradients gradientsOf(Tangle quad, const NamedStep& named) {
  const TypedCells place = named.image[ir::outside::ImageRole::At];
  const Type& type = place.type->lane();
  Gradients gradients;
  for (std::uint32_t axis = 0;
       type.is(ir::Op::FloatType) && axis < std::min(place.type->leafCount, 3U); ++axis) {
    const std::uint32_t cell = place.at + axis;
    const bool isLevel = std::ranges::all_of(quad, [&](const InvocationState* lane) {
      return lane->cells[cell] == quad[0]->cells[cell] && lane->cells[cell].doubt == 0;
    });
    for (const bool isDown : {false, true}) {
      const Cell step = isLevel ? Cell{} : QuadStep(quad, cell, type).coarse(0, isDown);
      const bool isOpen = step.undefinedBits(type.width) != 0;
      gradients.at(isDown ? 1 : 0).at(axis) =
          isOpen ? Interval() : intervalOf(quad[0]->observation(), step, type.width);
    }
  }
  return gradients;
}

void performInQuad(Tangle quad, const NamedStep& named) {
  const Type& type = named.result.type->lane();
  const bool isWhole = quad.size() == kQuadSize;
  const auto* derivative = std::get_if<ir::outside::Derivative>(&named.operation);
  if (isWhole && derivative == nullptr) {
    const Gradients gradients = gradientsOf(quad, named);
    for (InvocationState* state : quad) evaluateNamed(*state, named, gradients);
    return;
  }
  for (std::uint32_t lane = 0; lane < quad.size(); ++lane) {
    for (std::uint32_t leaf = 0; leaf < named.result.type->leafCount; ++leaf) {
      quad[lane]->cells[named.result.at + leaf] =
          isWhole ? derivativeOf(quad, lane, derivative->opcode, named.operands[0].at + leaf, type)
                  : arbitraryScalar(*quad[lane], type.width);
    }
  }
}

} // namespace

void performQuadOperation(Tangle tangle, const NamedStep& named) {
  const auto quadOf = [](const InvocationState* state) {
    return state->number % state->shared.launch.groupSize() / kQuadSize;
  };
  for (auto first = tangle.begin(); first != tangle.end();) {
    const auto end = std::find_if(first, tangle.end(), [&](const InvocationState* other) {
      return quadOf(other) != quadOf(*first);
    });
    performInQuad({first, end}, named);
    first = end;
  }
}

} // namespace passproof::oracle
