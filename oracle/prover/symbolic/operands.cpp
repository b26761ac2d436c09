// Reading operands, and telling apart the tables, types and functions that they may be.

#include <algorithm>
#include <set>
#include <utility>

#include "passproof/ir/op_groups.h"
#include "passproof/oracle/prover/symbolic/machine.h"

namespace passproof::oracle::prover {

using ir::Op;

const Type& Machine::typeOf(const Site& site, const Inst& value) {
  const Type* type = statics_.typeOfValue(value, site.environment);
  if (type == nullptr) throw Trap();
  return *type;
}

const Type& Machine::operandType(const Site& site, std::size_t index) {
  return typeOf(site, *site.inst.operand(index));
}

const Value& Machine::variantOf(const Variants& variants, const Static* tag) {
  const auto found = std::ranges::find(variants, tag, &Variant::tag);
  if (found == variants.end())
    throw GiveUp(Reason::Unsupported, "a value of another type at run time");
  graph_.spend(found->value.size() / 16);
  return found->value;
}

Value Machine::valueOf(const Site& site, const Inst& value) {
  if (isRuntimeValue(value)) {
    return variantOf(site.frame->slots[plans_.placeOf(value)], typeOf(site, value).identity);
  }
  const Static* known = statics_.evaluate(value, site.environment);
  if (known == nullptr) throw Trap();
  return materialise(*known);
}

Value Machine::operand(const Site& site, std::size_t index) {
  return valueOf(site, *site.inst.operand(index));
}

Scalar Machine::scalarOperand(const Site& site, std::size_t index) {
  return exposed(graph_, narrowed(graph_, path_, operand(site, index).at(0)));
}

void Machine::define(const Site& site, Value value) {
  boxes_.assign(site.frame->slots[plans_.placeOf(site.inst)], path_,
                {typeOf(site, site.inst).identity, std::move(value)});
}

Scalar Machine::handleOf(const Static* value) {
  return definedScalar(graph_, graph_.constant(kHandleWidth, value != nullptr ? value->index : 0));
}

Value Machine::filled(const Type& type, bool undefined) {
  graph_.spend(type.leafCount / 4);
  Value value;
  for (const Leaf& leaf : naturalLeaves(type)) {
    const unsigned width = leaf.type->isScalar() ? leaf.type->width : kHandleWidth;
    value.push_back(undefined ? undefinedScalar(graph_, width)
                              : definedScalar(graph_, graph_.zero(width)));
  }
  return value;
}

Value Machine::specConstant(const Site& site) {
  Value value = operand(site, 0);
  const std::string key = keyOf(site.inst);
  if (key.empty()) return value;
  const std::uint32_t port = inputs_.portOf(key);
  const Term isGiven = inputs_.isGiven(port);
  return boxes_.choose(isGiven, inputs_.valueOf(port, typeOf(site, site.inst)), value);
}

Value Machine::materialise(const Static& value) {
  if (value.is(Op::Const)) {
    const unsigned width = statics_.shapeOf(*value.operands[0]).width;
    return {definedScalar(graph_, graph_.constant(width, value.bits))};
  }
  if (value.definition == nullptr) return {handleOf(&value)};
  const Site site{nullptr, *value.definition, value.environment};
  switch (static_cast<ir::ConstantOp>(value.op)) {
  case ir::ConstantOp::Zero:
  case ir::ConstantOp::Undef: return filled(typeOf(site, site.inst), value.is(Op::Undef));
  case ir::ConstantOp::Composite: return construct(site);
  case ir::ConstantOp::Const:
  case ir::ConstantOp::String: break;
  }
  if (value.is(Op::SpecConst)) return specConstant(site);
  if (value.is(Op::Global)) return pointerToGlobal(site.inst);
  if (!ir::has(value.op, ir::Pure)) return {handleOf(&value)};
  // Such instructions can nest without end, through generics or tables.
  if (depth_ > 200) throw GiveUp(Reason::Recursion, "a constant nests too deeply");
  graph_.spend(1);
  ++depth_;
  Value result = compute(site);
  --depth_;
  return result;
}

/// The constants at the leaves of a choice.
std::vector<std::uint64_t> Machine::possibleValues(Term term) {
  std::vector<std::uint64_t> values;
  std::set<Term> seen;
  for (std::vector<Term> pending = {term}; !pending.empty();) {
    const Node node = graph_[pending.back()];
    const bool isNew = seen.insert(pending.back()).second;
    pending.pop_back();
    if (!isNew) continue;
    graph_.spend(1);
    if (node.kind == Kind::Const) {
      values.push_back(node.payload);
    } else if (node.kind == Kind::Branch || node.kind == Kind::Select) {
      pending.insert(pending.end(), {node.operands[1], node.operands[2]});
    } else {
      throw GiveUp(Reason::Unsupported,
                   "a type or table depends on a value with no short list of cases");
    }
  }
  return values;
}

std::vector<Machine::Meaning> Machine::tablesOf(Term id, const Static& interface) {
  std::vector<Meaning> meanings;
  Term unmatched = kTrue;
  for (const auto& [number, table] : statics_.tablesById(interface)) {
    const Term matches = number > UINT32_MAX ? kFalse : graph_.binaryWith(Kind::Eq, id, number);
    meanings.push_back({graph_.both(matches, unmatched), table});
    unmatched = graph_.without(unmatched, matches);
  }
  meanings.push_back({unmatched, nullptr});
  return meanings;
}

std::vector<Machine::Meaning> Machine::meaningsOf(Scalar leaf, const Type& type) {
  leaf = exposed(graph_, narrowed(graph_, path_, leaf));
  hazard(graph_.nonZero(leaf.undefined));
  if (type.is(Op::IdType)) return tablesOf(leaf.bits, *type.identity->operands[0]);
  if (type.isComposite()) throw GiveUp(Reason::Unsupported, "a type depends on a composite value");
  std::vector<Meaning> meanings;
  for (const std::uint64_t bits : possibleValues(leaf.bits)) {
    meanings.push_back({graph_.binaryWith(Kind::Eq, leaf.bits, bits),
                        type.isScalar() ? statics_.scalar(type, bits)
                                        : statics_.byIndex(static_cast<std::uint32_t>(bits))});
  }
  return meanings;
}

void Machine::split(const std::vector<Meaning>& meanings,
                    const std::function<void(const Static&)>& action) {
  const Term whole = path_;
  Term survivors = kFalse;
  bool allSurvive = true;
  for (const Meaning& meaning : meanings) {
    const Term part = graph_.both(meaning.guard, whole);
    if (part == kFalse) continue;
    path_ = part;
    if (meaning.value != nullptr) {
      action(*meaning.value);
    } else {
      hazard(kTrue);
      path_ = kFalse;
    }
    allSurvive = allSurvive && path_ == part;
    survivors = graph_.either(survivors, path_);
  }
  path_ = allSurvive ? whole : survivors;
}

} // namespace passproof::oracle::prover
