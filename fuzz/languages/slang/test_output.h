#pragma once

#include <optional>

#include "passproof/fuzz/languages/program.h"
#include "passproof/fuzz/languages/slang/test_input.h"
#include "passproof/oracle/verdict.h"

namespace passproof::fuzz::slang {

/// Runs a test's dispatch, and compares what the runner would print with the test's `CHECK` lines
/// or its `.expected.txt`. Unset if it has none, or cannot be run from its comments alone. Other
/// values are a `mismatch` only if the module `isExact` and has no floats.
std::optional<oracle::Judgement> holdToTest(const Program& source, const ir::Module& module,
                                            const Bindings& bindings, bool isExact);

} // namespace passproof::fuzz::slang
