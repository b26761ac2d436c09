#pragma once

#include <algorithm>
#include <string_view>

#include "passproof/ir/module.h"

namespace passproof::ir::outside {

/// In the note of a `quiet` effect: the operation has only some of the fast-math bits that one of
/// its flags stands for.
inline constexpr std::string_view kPartialFastMath = " FPFastMathMode(";

/// Starts the note that names the float modes of an entry point.
inline constexpr std::string_view kFloatModes = "float modes";

/// Takes a `quiet` effect.
inline bool namesFloatModes(const Inst& note) {
  return note.operand(0)->name().find(kFloatModes) != std::string::npos;
}

/// Whether `reassoc` or `finite` says more, anywhere in the module, than a device may do.
inline bool flagsAllowTooMuch(const Module& module) {
  const Chain<Inst> values = module.root()->hoisted();
  return std::any_of(values.begin(), values.end(), [](const Inst* value) {
    return value->is(Op::String) && value->name().find(kPartialFastMath) != std::string::npos;
  });
}

/// Whether it asks if a float is equal throughout a subgroup. Its name does not say that it is a
/// float, though +0 then equals -0.
bool comparesFloats(const Inst& inst);

} // namespace passproof::ir::outside
