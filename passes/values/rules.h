#pragma once

#include <cstdint>
#include <optional>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include "passproof/passes/fold.h"

// The rules of `peephole`. Each gives a value that can stand for an instruction, or null. It may
// add instructions in front, but only if it gives a value.

namespace passproof::passes {

/// An instruction as a rule sees it. A commutative one has its constant, if any, on the right.
struct Site {
  explicit Site(ir::Inst* subject);

  /// Of the result's type. It has no flags unless given: a wrap flag need not hold for a new form.
  [[nodiscard]] ir::Inst* make(ir::Op newOp, ir::InstSpan operands, ir::Flags flags = 0) const {
    return ir::Builder(ir::before(inst)).emit(newOp, type, operands, flags);
  }
  /// `value` in the result's type, which may differ from an operand's in signedness.
  [[nodiscard]] ir::Inst* same(ir::Inst* value) const {
    return ir::Builder(ir::before(inst)).bitcast(type, value);
  }
  [[nodiscard]] ir::Inst* literal(std::uint64_t bits) const { return ir::literal(type, bits); }
  [[nodiscard]] std::uint64_t allOnes() const { return ir::lowMask(width); }

  ir::Inst* inst;
  ir::Op op;
  ir::Inst* type;
  ir::Inst* left;
  /// Null if there is only one operand.
  ir::Inst* right;
  /// The bits of `right`, if it is the same literal in every lane.
  std::optional<std::uint64_t> constant;
  /// Of `left`'s lanes.
  unsigned width;
};

/// A view of `value` if it has this opcode.
inline std::optional<Site> match(ir::Inst* value, ir::Op op) {
  return value->is(op) ? std::optional(Site(value)) : std::nullopt;
}

ir::Inst* rewriteArithmetic(const Site& site);
ir::Inst* rewriteBits(const Site& site);
ir::Inst* rewriteComparison(const Site& site);
ir::Inst* rewriteFloat(const Site& site);
ir::Inst* rewriteConversion(const Site& site);
ir::Inst* rewriteComposite(const Site& site);

} // namespace passproof::passes
