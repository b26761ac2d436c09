#include <array>
#include <utility>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/pass.h"
#include "passproof/passes/values/rules.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// One rewrite can lead to the next, as along a chain of inserts. A limit keeps the pass linear.
constexpr int kMaxRewrites = 16;

constexpr std::array kRules = {rewriteArithmetic, rewriteBits,       rewriteComparison,
                               rewriteFloat,      rewriteConversion, rewriteComposite};

Inst* findReplacement(Inst* inst) {
  if (Inst* constant = fold(*inst)) return constant;
  if (inst->operandCount() == 0) return nullptr;
  const Site site(inst);
  for (const auto rule : kRules) {
    if (Inst* replacement = rule(site)) return replacement;
  }
  return nullptr;
}

Changed rewrite(Inst* inst) {
  ir::Module& module = inst->module();
  Changed changed = Changed::No;
  for (int step = 0; step < kMaxRewrites && inst->has(ir::Pure); ++step) {
    const std::uint32_t firstNewId = module.idBound();
    Inst* replacement = findReplacement(inst);
    if (replacement == nullptr) break;
    changed = Changed::Yes;
    const bool isNew = replacement->id() >= firstNewId;
    if (isNew) replacement->setName(inst->name());
    module.replace(inst, replacement);
    if (!isNew) break;
    inst = replacement;
  }
  return changed;
}

/// Hands the parts of a `make_any` to whatever opens it. They all change at once, because the types
/// of the value and of the table are given in terms of `type_of`.
Changed forwardExistential(const Inst& made) {
  ir::Module& module = made.module();
  Changed changed = Changed::No;
  for (Inst* user : ir::snapshot(made.users())) {
    if (user->is(Op::TypeOf) || user->is(Op::TableOf)) {
      changed |= changedIf(user->isUsed());
      module.replace(user, user->is(Op::TypeOf) ? made.operand(0)->type() : made.operand(1));
    } else if (user->is(Op::ValueOf) || user->is(Op::HasValue)) {
      changed = Changed::Yes;
      module.replace(user, user->is(Op::ValueOf) ? made.operand(0) : ir::boolConst(module, true));
    }
  }
  return changed;
}

} // namespace

Site::Site(Inst* subject)
    : inst(subject), op(subject->op()), type(subject->type()), left(subject->operand(0)),
      right(subject->operandCount() > 1 ? subject->operand(1) : nullptr),
      width(ir::bitWidth(left->type())) {
  if (right == nullptr) return;
  if (subject->has(ir::Commutative) && left->has(ir::IsConstant)) std::swap(left, right);
  constant = uniformBits(right);
}

/// Folds constants, and rewrites small patterns into cheaper ones. Each rule gives the same bits
/// wherever the old form was defined, for floats too: signed zeros and NaNs are respected. New
/// instructions get no wrap flags. What falls out of use is left for `dce`.
Changed rewritePeepholes(ir::Module& module) {
  Changed changed = Changed::No;
  for (const Inst* func : module.funcs()) {
    // Operands come before their users, so each rule sees operands that are already simplified.
    for (const Inst* block : ir::reachableBlocks(*func)) {
      for (Inst* inst : ir::snapshot(block->body())) {
        const bool opens = inst->is(Op::MakeAny) && !ir::isCom(inst->type());
        changed |= opens ? forwardExistential(*inst) : rewrite(inst);
      }
    }
  }
  return changed;
}

} // namespace passproof::passes
