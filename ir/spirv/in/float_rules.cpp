#include "passproof/ir/spirv/in/float_rules.h"

#include "passproof/ir/outside/float_notes.h"
#include <fmt/core.h>

namespace passproof::ir::spirv {
namespace {

// The bits of an FPFastMathMode.
constexpr std::uint32_t kAssumesNoSpecials = 0x7; // NotNaN, NotInf, NSZ
constexpr std::uint32_t kTransforms = 0x70008;    // AllowRecip, -Contract, -Reassoc, -Transform
constexpr std::uint32_t kFast = 0x10;

std::size_t slotFor(const Instruction& instruction, unsigned width) {
  if (width != 16 && width != 32 && width != 64) {
    refuse(instruction, fmt::format("a float of {} bits", width));
  }
  return width / 32;
}

/// Any bit of a group gives its flag.
Flags fastMathFlags(std::uint32_t mask) {
  Flags flags = 0;
  if ((mask & (kFast | kAssumesNoSpecials)) != 0) flags |= NoSpecials;
  if ((mask & (kFast | kTransforms)) != 0) flags |= Reassociate;
  return flags;
}

bool hasWholeGroups(std::uint32_t mask) {
  return (mask & kFast) != 0 || mask == 0 || mask == kAssumesNoSpecials || mask == kTransforms ||
         mask == (kAssumesNoSpecials | kTransforms);
}

bool isToEven(std::uint32_t rounding) {
  return static_cast<spv::FPRoundingMode>(rounding) == spv::FPRoundingMode::RTE;
}

/// Whether a rounding mode leaves this operation one right result.
bool isCorrectlyRounded(Op op) {
  return op != Op::FDiv && op != Op::Fma && op != Op::Math;
}

bool rounds(Op op) {
  return op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FConvert ||
         op == Op::UToF || op == Op::SToF || !isCorrectlyRounded(op);
}

} // namespace

bool FloatRules::addMode(spv::ExecutionMode mode, const Instruction& instruction) {
  using enum spv::ExecutionMode;
  const auto modes = [&]() -> Modes& { return modes_.at(slotFor(instruction, instruction[2])); };
  switch (mode) {
  case DenormPreserve: modes().keepsDenorms = true; return true;
  case DenormFlushToZero: modes().flushesDenorms = true; return true;
  case SignedZeroInfNanPreserve: modes().keepsSpecials = true; return true;
  case RoundingModeRTE: modes().roundsToEven = true; return true;
  case RoundingModeRTZ: modes().roundsToZero = true; return true;
  default: return false;
  }
}

void FloatRules::addFastMathDefault(const Instruction& instruction, unsigned width,
                                    std::uint32_t mask) {
  // Once one type has a default, the others have none of Vulkan's.
  hasFastMathDefault_ = true;
  modes_.at(slotFor(instruction, width)).fastMath = mask;
}

std::optional<std::uint32_t> FloatRules::fastMathOf(const Index& index, const Instruction& source,
                                                    const Modes& modes) const {
  const auto mask = index.find(source.result(), spv::Decoration::FPFastMathMode);
  return mask || !hasFastMathDefault_ ? mask : modes.fastMath;
}

Flags FloatRules::flagsFor(const Index& index, const Instruction& source, Op op,
                           unsigned width) const {
  const Modes& modes = modes_.at(slotFor(source, width));
  if (strict_) return 0;

  const auto rounding = index.find(source.result(), spv::Decoration::FPRoundingMode);
  const bool roundsToEven = rounding ? isToEven(*rounding) : modes.roundsToEven;
  Flags flags = 0;
  // Vulkan does not hold divisions and functions to DenormPreserve.
  if (!modes.keepsDenorms || op == Op::FDiv || op == Op::Math) flags |= FlushDenorms;
  if (!roundsToEven || !isCorrectlyRounded(op)) flags |= Inexact;
  if (const auto mask = fastMathOf(index, source, modes)) {
    flags |= fastMathFlags(*mask);
  } else {
    flags |= modes.keepsSpecials ? Reassociate : Reassociate | NoSpecials;
  }
  if (index.has(source.result(), spv::Decoration::NoContraction)) flags &= ~Reassociate;
  return flags;
}

std::string FloatRules::demandsOn(const Index& index, const Instruction& source, Op op,
                                  unsigned width) const {
  const Modes& modes = modes_.at(slotFor(source, width));
  std::string demands = modes.flushesDenorms ? " DenormFlushToZero" : "";
  if (const auto rounding = index.find(source.result(), spv::Decoration::FPRoundingMode)) {
    if (!isToEven(*rounding)) demands += fmt::format(" FPRoundingMode({})", *rounding);
  } else if (modes.roundsToZero && rounds(op)) {
    demands += " RoundingModeRTZ";
  }
  if (strict_ && !demands.empty()) refuse(source, "strict floats with" + demands);
  if (const auto mask = fastMathOf(index, source, modes); mask && !hasWholeGroups(*mask)) {
    demands += fmt::format("{}{:#x})", outside::kPartialFastMath, *mask);
  }
  return demands;
}

bool FloatRules::roundsToZero(const Index& index, const Instruction& source, unsigned width) const {
  const auto rounding = index.find(source.result(), spv::Decoration::FPRoundingMode);
  if (!rounding) return modes_.at(slotFor(source, width)).roundsToZero;
  return static_cast<spv::FPRoundingMode>(*rounding) == spv::FPRoundingMode::RTZ;
}

std::string FloatRules::describe() const {
  std::string text;
  for (std::size_t slot = 0; slot < modes_.size() && !strict_; ++slot) {
    const Modes& modes = modes_.at(slot);
    std::string names = modes.keepsDenorms ? " DenormPreserve" : "";
    if (modes.flushesDenorms) names += " DenormFlushToZero";
    if (modes.keepsSpecials) names += " SignedZeroInfNanPreserve";
    if (modes.roundsToEven) names += " RoundingModeRTE";
    if (modes.roundsToZero) names += " RoundingModeRTZ";
    if (hasFastMathDefault_) names += fmt::format(" FPFastMathDefault({:#x})", modes.fastMath);
    if (!names.empty()) text += fmt::format(" f{}{}", 16U << slot, names);
  }
  return text.empty() ? text : std::string(outside::kFloatModes) + text;
}

} // namespace passproof::ir::spirv
