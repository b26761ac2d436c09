#pragma once

#include <vector>

#include "passproof/ir/slang/in/program.h"

namespace passproof::ir::slang::in {

/// Translates the blocks of the function or initialiser whose `Scope` this is, and gives the
/// handles of its result. A branch that is known not to be taken is left out: core functions test
/// their generic arguments, and their other arms are ill-typed.
const Term* importCode(Program& program, const Term* scope, const Instance& instance,
                       const std::vector<Value>& parameters);

} // namespace passproof::ir::slang::in
