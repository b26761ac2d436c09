#pragma once

#include <functional>

#include "passproof/fuzz/generator/aimed/types.h"

namespace passproof::fuzz::aimed {

/// A place in a function, in front of a terminator.
///
/// What a function computes shows in its running sum, which goes into its result. `main` also gives
/// values a buffer each, which takes one instruction and hides none of their bits.
struct Writer : Context {
  Inst* func;
  ir::Builder builder;
  /// The sum, unless it lives in `sumVariable`.
  Inst* sum = nullptr;
  Inst* sumVariable = nullptr;
  /// In `main`, a word that can have any bits.
  Inst* input = nullptr;
  bool isInLoop = false;
  bool mayRecurse = false;
  /// It writes only to its own variables, so a call of it may be merged or dropped.
  bool isReader = false;

  [[nodiscard]] bool isMain() const { return func->decoration(Op::EntryPoint) != nullptr; }
  Inst* currentSum() { return sumVariable != nullptr ? builder.load(sumVariable) : sum; }
  /// Notes an instruction as one to repeat, and offers its result if it has one.
  Inst* keep(Inst* inst);
};

// Operands (operands.cpp).

/// A value of any type but a function's: one in scope, a constant, or a new one.
Inst* operandOf(Writer& at, Inst* type);
/// A new one that is no constant, where the type allows that.
Inst* freshValue(Writer& at, Inst* type);
/// A `u32` that is not known before the program runs.
Inst* unknownWord(Writer& at);
/// A bool that is not.
Inst* unknownCondition(Writer& at);
/// Any bool.
Inst* anyCondition(Writer& at);
/// One of two values of a type, by a condition.
Inst* eitherOf(Writer& at, Inst* type);
Inst* scalarFromWord(Writer& at, Inst* type, Inst* word);
/// Steps into a composite, one or more and all in range. `whole` is a value or a pointer.
std::vector<Inst*> pathInto(Writer& at, Inst* whole, unsigned onwardPercent);

// Results (results.cpp).

/// Makes an output depend on a value of data.
void observe(Writer& at, Inst* value);
/// A value of a type of data that depends on the sum, where the type allows that.
Inst* carrierOfSum(Writer& at, Inst* type);
/// `if condition { inside }`. What `inside` offers is gone afterwards.
void guarded(Writer& at, Inst* condition, const std::function<void()>& inside);

} // namespace passproof::fuzz::aimed
