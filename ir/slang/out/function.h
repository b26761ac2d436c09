#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/slang/out/speller.h"
#include "passproof/ir/slang/out/statement.h"

namespace passproof::ir::slang::out {

/// Turns one function into statements and nested expressions.
///
/// A value that is used once, in its own block, waits to become part of its user's expression.
/// Slang does not say in which order operands are evaluated, so a waiting value is given a variable
/// as soon as anything comes whose order against it matters.
class FunctionWriter {
public:
  /// With `isMethod`, the first parameter is `this`.
  FunctionWriter(Speller& speller, const EffectFinder& effects, const Inst& func, bool isMethod);

  [[nodiscard]] const std::vector<std::string>& paramNames() const { return paramNames_; }
  std::vector<Passage> body();

private:
  struct Waiting {
    const Inst* value;
    Expression expression;
  };
  /// What a path leads to. An enum's number is no place in Slang, so there it is the enum.
  struct Place {
    Expression expression;
    Inst* type;
    bool isEnumNumber = false;
  };

  // Names, and values that wait (function.cpp).
  void noteUses(const Inst& user);
  void noteUse(const Inst& user, Inst* value);
  std::string freshName(bool isCounter = false);
  const std::string& variableFor(const Inst& value, bool isCounter = false);
  void assign(const std::string& target, Expression value);
  void define(const Inst& value, Expression expression);
  void settle(const Inst* value);
  void settleConflicts(const Effects& effects);
  void settleAll();
  Expression take(Inst* value);
  Expression takeTyped(Inst* value);
  Expression withTakenEffects(Expression expression);

  // Instructions (instructions.cpp).
  void write(const Inst& inst);
  Expression expressionFor(const Inst& inst);
  Place follow(Place place, const Inst& access, std::size_t firstStep);
  Place placeOf(Inst* pointer);
  Expression read(const Place& place);
  void store(const Place& place, Inst* value);
  void writeVariable(const Inst& var);
  void writeInsert(const Inst& insert);
  void writeSplat(const Inst& splat);
  void writeSelect(const Inst& select);
  Expression memberOwner(Inst* table);
  Expression call(const Inst& call);
  Expression typeTest(const Inst& test);
  Expression assumption(const Inst& assume);

  // Control flow (flow.cpp).
  template <typename Write> Statements collect(const Write& write);
  void writeFrom(const Inst* block);
  const Inst* writeTerminator(const Inst& terminator);
  void writeEdge(const Inst* target);
  const Inst* continueAt(const Inst* target);
  void passArguments(const Inst& terminator);
  void writeReturn(const Inst& terminator);
  void writeIf(const Inst& branch);
  bool writeAsChoice(const Statement& branch);
  void writeSwitch(const Inst& branch);
  void writeLoop(const Inst& loop);
  void shareCounterVariables(const Inst& loop);

  Speller& speller_;
  const EffectFinder& effects_;
  const Inst& func_;
  Dominators dominators_;
  Structure structure_;

  /// By a value's id, the instructions whose text has it, once for each time.
  std::map<std::uint32_t, std::vector<const Inst*>> users_;
  std::map<std::uint32_t, std::string> names_;
  std::vector<std::string> paramNames_;
  std::vector<Variable> variables_;
  std::size_t nameCount_ = 0;
  std::size_t counterCount_ = 0;
  /// No two of these conflict.
  std::vector<Waiting> waiting_;
  /// Of the operands taken for the instruction being written.
  Effects taken_;
  Statements statements_;
  /// The first blocks of the cases of the switches around this place.
  std::vector<const Inst*> cases_;
};

/// Whether `?:` takes two values of this type. It opens existentials, and then finds two types.
bool isSelectable(const Speller& speller, Inst* type);
/// What a call invokes, as a `lookup` if that is written as a method.
Inst* calleeOf(const Inst& call);

} // namespace passproof::ir::slang::out
