#pragma once

#include <string_view>

#include "passproof/ir/slang/in/context.h"

namespace passproof::ir::slang::in {

/// The constant of a scalar float type that a printed float stands for, as far as that is known.
/// Notes it among the caveats, under the opcode that uses it.
Inst* printedFloat(Context& context, std::string_view text, Inst* type, std::string_view user);

} // namespace passproof::ir::slang::in
