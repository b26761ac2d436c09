// Rules for conversions, selects and composite values.

#include <algorithm>

#include "passproof/ir/generics.h"
#include "passproof/passes/analysis/aliases.h"
#include "passproof/passes/values/rules.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Rebuilding a larger composite for each insert would cost more than it saves.
constexpr std::size_t kMaxRebuiltMembers = 16;

bool hasResultType(const Site& site, const Inst& value) {
  return ir::sameType(site.type, value.type());
}

Inst* convertInteger(const Site& site, Op op, Inst* value) {
  const bool keepsWidth = ir::bitWidth(value->type()) == ir::bitWidth(site.type);
  return keepsWidth ? site.same(value) : site.make(op, {value});
}

Inst* rewriteIntegerConversion(const Site& site) {
  const unsigned width = ir::bitWidth(site.type);
  if (width == site.width) return site.same(site.left);
  if (!site.left->is(Op::UConvert) && !site.left->is(Op::SConvert)) return nullptr;
  const Site inner(site.left);
  // A value that was extended with zeros has no sign to extend.
  const bool extendsAlike =
      inner.width < site.width && (inner.op == site.op || inner.op == Op::UConvert);
  return width < site.width || extendsAlike ? convertInteger(site, inner.op, inner.left) : nullptr;
}

/// The value that `inverse` was applied to, if it has the type that is wanted back.
Inst* undo(const Site& site, Op inverse) {
  if (!site.left->is(inverse) || !hasResultType(site, *site.left->operand(0))) return nullptr;
  return site.left->operand(0);
}

Inst* selectToMinMax(const Site& site, const Inst* ifTrue, const Inst* ifFalse) {
  if (!site.left->is(Op::ULt) && !site.left->is(Op::SLt)) return nullptr;
  const Site less(site.left);
  const bool isSigned = less.op == Op::SLt;
  if (ifTrue == less.left && ifFalse == less.right) {
    return site.make(isSigned ? Op::SMin : Op::UMin, {less.left, less.right});
  }
  if (ifTrue != less.right || ifFalse != less.left) return nullptr;
  return site.make(isSigned ? Op::SMax : Op::UMax, {less.left, less.right});
}

Inst* rewriteSelect(const Site& site) {
  Inst* condition = site.left;
  Inst* ifTrue = site.right;
  Inst* ifFalse = site.inst->operand(2);
  if (const auto known = uniformBits(condition)) return *known != 0 ? ifTrue : ifFalse;
  if (ifTrue == ifFalse) return ifTrue;
  if (condition->is(Op::Not))
    return site.make(Op::Select, {condition->operand(0), ifFalse, ifTrue});
  if (ifTrue->is(Op::Select) && ifTrue->operand(0) == condition) {
    return site.make(Op::Select, {condition, ifTrue->operand(1), ifFalse});
  }
  if (hasResultType(site, *condition)) {
    if (uniformBits(ifFalse) == 0) return site.make(Op::And, {condition, ifTrue});
    if (uniformBits(ifTrue) == 1) return site.make(Op::Or, {condition, ifFalse});
  }
  return selectToMinMax(site, ifTrue, ifFalse);
}

bool isPrefix(ir::InstSpan prefix, ir::InstSpan path) {
  return prefix.size() <= path.size() && std::ranges::equal(prefix, path.first(prefix.size()));
}

Inst* extractFrom(const Site& site, Inst* composite, ir::InstSpan path) {
  return path.empty() ? composite : ir::Builder(ir::before(site.inst)).extract(composite, path);
}

/// Two steps down, by `extract` or by `address`, are one longer path.
Inst* joinPaths(const Site& site) {
  if (!site.left->is(site.op)) return nullptr;
  std::vector<Inst*> operands = site.left->operands();
  for (Inst* step : site.inst->operands(1)) operands.push_back(step);
  return site.make(site.op, operands);
}

Inst* rewriteExtract(const Site& site) {
  Inst* source = site.left;
  const std::vector<Inst*> steps = site.inst->operands(1);
  const ir::InstSpan path(steps);
  if (source->is(Op::Splat)) return extractFrom(site, source->operand(0), path.subspan(1));
  if (source->is(Op::Construct)) {
    const auto index = memberIndex(source->type(), *path.front());
    return index ? extractFrom(site, source->operand(*index), path.subspan(1)) : nullptr;
  }
  if (!source->is(Op::Insert)) return joinPaths(site);
  const std::vector<Inst*> written = source->operands(2);
  if (pathsAreDisjoint(written, path)) return extractFrom(site, source->operand(0), path);
  if (!isPrefix(written, path)) return nullptr;
  return extractFrom(site, source->operand(1), path.subspan(written.size()));
}

Inst* rewriteInsert(const Site& site) {
  Inst* base = site.left;
  Inst* value = site.right;
  const std::vector<Inst*> path = site.inst->operands(2);
  if (value->is(Op::Extract) && value->operand(0) == base && value->operands(1) == path)
    return base;
  if (base->is(Op::Insert) && isPrefix(path, base->operands(2))) {
    return ir::Builder(ir::before(site.inst)).insert(base->operand(0), value, path);
  }
  if (!base->is(Op::Construct) || base->operandCount() > kMaxRebuiltMembers) return nullptr;
  const auto index = memberIndex(site.type, *path.front());
  if (!index || path.size() != 1) return nullptr;
  std::vector<Inst*> members = base->operands();
  members.at(*index) = value;
  return site.make(Op::Construct, members);
}

/// Taking a value apart and putting it together in order gives that value.
Inst* rewriteConstruct(const Site& site) {
  Inst* source = undo(site, Op::Extract);
  if (source == nullptr) return nullptr;
  for (std::size_t index = 0; index < site.inst->operandCount(); ++index) {
    const Inst* member = site.inst->operand(index);
    const bool isInPlace = member->is(Op::Extract) && member->operandCount() == 2 &&
                           member->operand(0) == source &&
                           memberIndex(site.type, *member->operand(1)) == index;
    if (!isInPlace) return nullptr;
  }
  return source;
}

} // namespace

Inst* rewriteConversion(const Site& site) {
  switch (site.op) {
  case Op::UConvert:
  case Op::SConvert: return rewriteIntegerConversion(site);
  case Op::FConvert: return ir::bitWidth(site.type) < site.width ? undo(site, site.op) : nullptr;
  case Op::Bitcast:
    if (site.left->is(Op::Bitcast)) return site.same(site.left->operand(0));
    return hasResultType(site, *site.left) ? site.left : nullptr;
  case Op::Relayout: return hasResultType(site, *site.left) ? site.left : undo(site, site.op);
  case Op::AssumeType: return hasResultType(site, *site.left) ? site.left : nullptr;
  case Op::Unpack: return undo(site, Op::Pack);
  default: return nullptr;
  }
}

Inst* rewriteComposite(const Site& site) {
  switch (site.op) {
  case Op::Select: return rewriteSelect(site);
  case Op::Construct: return rewriteConstruct(site);
  case Op::Extract: return rewriteExtract(site);
  case Op::Insert: return rewriteInsert(site);
  case Op::Address: return joinPaths(site);
  case Op::Length:
    return site.left->is(Op::Unsize) ? site.make(site.op, site.left->operands()) : nullptr;
  default: return nullptr;
  }
}

} // namespace passproof::passes
