#pragma once

#include "passproof/ir/module.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

/// Some defaults are placeholders, under which an array has no elements and nothing can run. This
/// gives `spec.ID` keys with powers of two that mend that, for constants whose default the two
/// modules share. It is empty if the defaults will do, or if no such values were found.
Input usableSpecs(const ir::Module& before, const ir::Module& after);
/// A copy in which those are the defaults.
ir::Module withDefaults(const ir::Module& module, const Input& specs);

} // namespace passproof::oracle
