#pragma once

namespace passproof::oracle {

/// How `Counterexample::afterUb` starts for this undefined behaviour. Findings store it.
inline constexpr const char* kUndefinedBranch = "a branch on an undefined value";

} // namespace passproof::oracle
