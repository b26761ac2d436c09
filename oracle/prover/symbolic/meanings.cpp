#include "passproof/oracle/prover/symbolic/meanings.h"

#include <set>

#include "passproof/ir/constants.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

/// The constants at the leaves of a choice.
std::vector<std::uint64_t> possibleValues(Graph& graph, Term term) {
  std::vector<std::uint64_t> values;
  std::set<Term> seen;
  for (std::vector<Term> pending = {term}; !pending.empty();) {
    const Node node = graph[pending.back()];
    const bool isNew = seen.insert(pending.back()).second;
    pending.pop_back();
    if (!isNew) continue;
    graph.spend(1);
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

} // namespace

std::vector<Meaning> Meanings::of(Scalar leaf, const Type& type) {
  leaf = exposed(graph_, path_.narrow(leaf));
  path_.hazard(graph_.nonZero(leaf.undefined));
  if (type.is(ir::Op::IdType)) return tablesOf(leaf.bits, *type.identity->operands[0]);
  if (type.isComposite()) throw GiveUp(Reason::Unsupported, "a type depends on a composite value");
  std::vector<Meaning> meanings;
  for (const std::uint64_t bits : possibleValues(graph_, leaf.bits)) {
    meanings.push_back({graph_.binaryWith(Kind::Eq, leaf.bits, bits),
                        type.isScalar() ? statics_.scalar(type, bits)
                                        : statics_.byIndex(static_cast<std::uint32_t>(bits))});
  }
  return meanings;
}

std::vector<Meaning> Meanings::tablesOf(Term id, const Static& interface) {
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

Scalar Meanings::idOf(Scalar table) {
  Term id = graph_.zero(32);
  for (const std::uint64_t handle : possibleValues(graph_, table.bits)) {
    const Static* known = statics_.byIndex(static_cast<std::uint32_t>(handle));
    if (known == nullptr) continue;
    const ir::Inst* number = known->definition->decoration(ir::Op::SequentialId);
    if (number == nullptr || known->environment != nullptr) {
      throw GiveUp(Reason::Unsupported, "a packed table that has no id");
    }
    const Term matches = graph_.binaryWith(Kind::Eq, table.bits, handle);
    id = graph_.choose(matches, graph_.constant(32, ir::knownBits(*number->operand(0))), id);
  }
  return {id, table.undefined};
}

void Meanings::split(const std::vector<Meaning>& meanings,
                     const std::function<void(const Static&)>& action) {
  const Term whole = path_.condition();
  Term survivors = kFalse;
  bool allSurvive = true;
  for (const Meaning& meaning : meanings) {
    const Term part = graph_.both(meaning.guard, whole);
    if (part == kFalse) continue;
    path_.moveTo(part);
    if (meaning.value != nullptr) {
      action(*meaning.value);
    } else {
      path_.trap();
    }
    allSurvive = allSurvive && path_.condition() == part;
    survivors = graph_.either(survivors, path_.condition());
  }
  path_.moveTo(allSurvive ? whole : survivors);
}

} // namespace passproof::oracle::prover
