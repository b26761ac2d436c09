#include "passproof/ir/spirv/in/float_rules.h"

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

Flags fastMathFlags(const Instruction& source, std::uint32_t mask) {
  if ((mask & kFast) != 0) return NoSpecials | Reassociate;
  Flags flags = 0;
  std::uint32_t rest = mask;
  for (const auto& [bits, flag] :
       {std::pair(kAssumesNoSpecials, NoSpecials), {kTransforms, Reassociate}}) {
    if ((mask & bits) != bits) continue;
    flags |= flag;
    rest &= ~bits;
  }
  if (rest != 0) refuse(source, fmt::format("the partial FPFastMathMode {:#x}", mask));
  return flags;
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

Flags FloatRules::flagsFor(const Index& index, const Instruction& source, Op op,
                           unsigned width) const {
  const Modes& modes = modes_.at(slotFor(source, width));
  if (modes.flushesDenorms) refuse(source, "execution mode DenormFlushToZero");
  bool roundsToEven = modes.roundsToEven;
  if (const auto rounding = index.find(source.result(), spv::Decoration::FPRoundingMode)) {
    roundsToEven = static_cast<spv::FPRoundingMode>(*rounding) == spv::FPRoundingMode::RTE;
    if (!roundsToEven) refuse(source, "an FPRoundingMode other than RTE");
  } else if (modes.roundsToZero && rounds(op)) {
    refuse(source, "execution mode RoundingModeRTZ");
  }
  if (strict_) return 0;

  Flags flags = 0;
  if (!modes.keepsDenorms) flags |= FlushDenorms;
  if (!roundsToEven || !isCorrectlyRounded(op)) flags |= Inexact;
  if (const auto mask = index.find(source.result(), spv::Decoration::FPFastMathMode)) {
    flags |= fastMathFlags(source, *mask);
  } else if (hasFastMathDefault_) {
    flags |= fastMathFlags(source, modes.fastMath);
  } else {
    flags |= modes.keepsSpecials ? Reassociate : Reassociate | NoSpecials;
  }
  if (index.has(source.result(), spv::Decoration::NoContraction)) flags &= ~Reassociate;
  return flags;
}

} // namespace passproof::ir::spirv
