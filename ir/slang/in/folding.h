#pragma once

#include <span>
#include <string_view>

#include "passproof/ir/slang/in/terms.h"

namespace passproof::ir::slang::in {

/// The ordinary opcode that one of Slang's `constexpr` opcodes stands for; any other itself.
std::string_view ordinaryOpcode(std::string_view op);

/// Whether `foldIntegers` knows this ordinary opcode.
bool mayFold(std::string_view op);

/// Computes on `Integer` terms, as array lengths and the tests in core functions need. Gives null
/// where the result is not defined, so that the run decides.
const Term* foldIntegers(Terms& terms, std::string_view op, const Term* type,
                         std::span<const Term* const> operands);

} // namespace passproof::ir::slang::in
