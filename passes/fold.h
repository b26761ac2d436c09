#pragma once

#include <cstdint>
#include <optional>

#include "passproof/ir/module.h"

// Constant folding for every pass. It is written apart from the interpreter, which checks it.

namespace passproof::passes {

/// The constant that `op` gives on these operands. Null if one of them is not known, if the
/// operation is undefined on them, or if it has no one right result (`math`).
ir::Inst* fold(ir::Op op, ir::Inst* type, ir::InstSpan operands);
ir::Inst* fold(const ir::Inst& inst);

/// Which field or element of `type` a key or index names; nothing if unknown or out of range.
std::optional<std::uint64_t> memberIndex(ir::Inst* type, const ir::Inst& step);

/// A field or element of a composite constant, `zero` or `undef`. `index` must be in range.
ir::Inst* constantMember(ir::Inst* constant, std::uint64_t index);

/// The bits of a scalar literal, or of a constant vector whose lanes are all the same literal.
std::optional<std::uint64_t> uniformBits(ir::Inst* value);

} // namespace passproof::passes
