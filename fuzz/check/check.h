#pragma once

#include <functional>
#include <optional>
#include <string>

#include "passproof/fuzz/check/expectation.h"
#include "passproof/fuzz/compilers/adapter.h"
#include "passproof/fuzz/languages/reader.h"
#include "passproof/oracle/oracle.h"

namespace passproof::fuzz {

/// How one program is checked.
struct CheckPolicy {
  /// For the result and its messages.
  std::string name;
  /// Its options say whether to prove, and which inputs to try. Reuse one, since it keeps the
  /// prover warm. If null, the defaults hold.
  oracle::Oracle* oracle = nullptr;
  Limits limits;
  /// The rules that the user has set for spirv-val.
  oracle::ValidatorSettings validator;
  /// If set, these read SPIR-V in place of the toolchain's.
  const SpirvTools* tools = nullptr;
  /// If set, it takes the place of those two. It has read a program that this one was made from, so
  /// this one is in the compiler's form already, and is held to the same rules.
  const Reader* rules = nullptr;
  std::optional<Expectation> expected;
  /// Whether it is an error if the program lacks a constant that `--spec` names.
  bool needsEachSpec = false;
  /// Judge only the compiler's last module, as one step.
  bool endsOnly = false;
  /// Judge its last module of IR first, and the steps before that one only if something is amiss.
  /// It is for a compiler that `isQuick`.
  bool endsFirst = false;
  /// A hang counts only if it passes four times the limit too, and an end from outside only if it
  /// happens again.
  bool isPatient = true;
  /// If set, these see the valid program before it is compiled, and the compilation before it is
  /// judged. Where one says no, the result has no steps, and the reason `not-run`.
  std::function<bool(const Reading&)> admits;
  std::function<bool(const Compilation&)> isWorthJudging;
};

/// Validates a program, puts it in the form that the compiler takes, runs the passes, and judges
/// each step. Commands, the reducer, replay, engines and matchers all check through this. A bad
/// program is a result. Throws `UsageError`, `Interrupted`, and `ir::OutOfTime` if no step was
/// reached.
Result check(Toolchain& toolchain, const Program& program, const PassList& passes,
             const CheckPolicy& policy);

/// Compiles, and does so again where `CheckPolicy::isPatient` would.
Compilation compilePatiently(Compiler& compiler, const Program& program, const PassList& passes,
                             const Limits& limits);

/// Whether a compiler that takes `taken` is given a program of this format with no lowering, import
/// or translation.
bool isTakenAsItIs(Format format, Format taken);

} // namespace passproof::fuzz
