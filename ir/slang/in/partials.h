#pragma once

#include <unordered_set>

#include "passproof/ir/builder.h"

namespace passproof::ir::slang::in {

/// The derivative of each float operation, and the points at which a derivative says nothing.
class Partials {
public:
  /// `spoiled` points to a bool, which is set at such a point. The instructions that test for one
  /// are added to `tests`, so that a higher derivative passes them by.
  Partials(Builder& builder, Inst* spoiled, std::unordered_set<const Inst*>& tests)
      : builder_(builder), spoiled_(spoiled), tests_(tests) {}

  /// The tangent of a lanewise operation, from those of its operands. Null stands for zero.
  Inst* tangentOf(Inst& operation, const std::vector<Inst*>& tangents);
  /// Spoils the derivative if a factor is so large that some order of the chain rule's
  /// products could overflow.
  void requireModerate(Inst* value);

  void requireZero(Inst* value);

  // In these, null stands for zero too.
  Inst* sum(Inst* left, Inst* right);
  Inst* product(Inst* left, Inst* right);
  Inst* difference(Inst* left, Inst* right);

private:
  Inst* apply(Op op, InstSpan operands) { return builder_.compute(op, operands, kVulkanFloat); }
  Inst* quotient(Inst* left, Inst* right);
  Inst* math(std::string_view name, Inst* operand);
  Inst* test(Op op, InstSpan operands);
  void spoilIf(Inst* condition);
  void requireFraction(Inst* value);
  void checkFactors(const Inst& operation);
  Inst* ofChoice(Inst* picksSecond, Inst* first, Inst* second, Inst* type);
  Inst* ofMath(Inst& operation, const std::vector<Inst*>& tangents);
  Inst* slopeOf(Inst& operation);

  Builder& builder_;
  Inst* spoiled_;
  std::unordered_set<const Inst*>& tests_;
};

} // namespace passproof::ir::slang::in
