#pragma once

#include <cstdint>
#include <optional>

#include "passproof/ir/module.h"

namespace passproof::ir {

/// A bool, integer or float with these bits, cut to its width. For a vector type, in every lane.
Inst* literal(Inst* type, std::uint64_t bits);
Inst* u32Const(Module& module, std::uint32_t value);
Inst* boolConst(Module& module, bool value);
/// The nearest float of this type; for a vector type, in every lane.
Inst* floatConst(Inst* type, double value);
/// One constant for each field or element.
Inst* compositeConst(Inst* type, InstSpan members);
Inst* zeroConst(Inst* type);
Inst* undefConst(Inst* type);

/// The zero-extended bits of a scalar literal or scalar `zero`.
std::optional<std::uint64_t> literalBits(const Inst& value);
/// The same, for a value that the verifier requires to be a literal.
std::uint64_t knownBits(const Inst& value);

} // namespace passproof::ir
