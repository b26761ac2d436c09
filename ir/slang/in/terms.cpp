#include "passproof/ir/slang/in/terms.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "passproof/ir/scalar.h"

namespace passproof::ir::slang::in {
namespace {

constexpr auto kScalars = std::to_array<std::pair<std::string_view, Scalar>>({
    {"UInt", {32}},
    {"Int", {32, true}},
    {"Bool", {1}},
    {"Float", {32, false, true}},
    {"UInt64", {64}},
    {"Int64", {64, true}},
    {"UInt16", {16}},
    {"Int16", {16, true}},
    {"UInt8", {8}},
    {"Int8", {8, true}},
    {"Half", {16, false, true}},
    {"Double", {64, false, true}},
    {"UIntPtr", {64}},
    {"IntPtr", {64, true}},
    {"SetTagType", {32}},
});

} // namespace

const Term* Term::operator[](std::size_t index) const {
  if (index >= args.size()) throw Unsupported("too few operands of " + describe());
  return args[index];
}

std::string Term::describe() const {
  if (kind == Kind::Choice) return "a type that is chosen at run time";
  if (kind == Kind::Integer) return std::to_string(bits);
  return std::string(node != nullptr ? node->op : op);
}

std::optional<Scalar> scalarNamed(const Term* type) {
  while (type->is("Enum")) type = (*type)[0];
  for (const auto& [name, scalar] : kScalars) {
    if (type->is(name)) return scalar;
  }
  return std::nullopt;
}

const Term* withoutQualifiers(const Term* type) {
  while (type->is("Atomic") || type->is("unorm") || type->is("snorm")) type = (*type)[0];
  return type;
}

std::uint64_t extendedBits(const Term* integer) {
  const Scalar scalar = *scalarNamed((*integer)[0]);
  return scalar.isSigned ? static_cast<std::uint64_t>(signExtend(integer->bits, scalar.width))
                         : integer->bits;
}

std::size_t Terms::Hash::operator()(const Term& term) const {
  std::size_t hash = std::hash<std::string_view>()(term.op) + term.bits;
  const auto mix = [&hash](const void* part) {
    hash = (hash ^ std::hash<const void*>()(part)) * 0x9e3779b97f4a7c15U;
  };
  mix(term.node);
  mix(term.scope);
  for (const Term* arg : term.args) mix(arg);
  return hash;
}

const Term* Terms::intern(Term term) {
  budget_->spend(term.args.size());
  const bool inherits = term.scope != nullptr && term.kind != Term::Kind::Choice;
  term.isOpen = term.kind == Term::Kind::Choice || (inherits && term.scope->isOpen);
  term.holdsEnum = term.is("Enum") || (inherits && term.scope->holdsEnum);
  for (const Term* arg : term.args) {
    term.isOpen = term.isOpen || arg->isOpen;
    term.holdsEnum = term.holdsEnum || arg->holdsEnum;
  }
  // As a generic's argument, a constant has the type that its parameter gives it.
  if (term.kind == Term::Kind::Integer) term.holdsEnum = false;
  return &*terms_.insert(std::move(term)).first;
}

const Term* Terms::builtin(std::string_view op, std::vector<const Term*> args) {
  return intern({.op = op, .args = std::move(args)});
}

const Term* Terms::integer(const Term* type, std::uint64_t bits) {
  const std::optional<Scalar> scalar = scalarNamed(type);
  if (!scalar || scalar->isFloat) throw Unsupported("an integer of type " + type->describe());
  bits = scalar->width == 1 ? std::uint64_t{bits != 0} : bits & lowMask(scalar->width);
  return intern({.kind = Term::Kind::Integer, .bits = bits, .args = {type}});
}

const Term* Terms::definition(const Node& node, const Term* scope) {
  return intern({.kind = Term::Kind::Definition, .node = &node, .scope = scope});
}

const Term* Terms::choice(const Term* existential, std::vector<const Term*> alternatives) {
  const auto isFirst = [&](const Term* other) { return other == alternatives.front(); };
  if (!alternatives.empty() && std::ranges::all_of(alternatives, isFirst)) {
    return alternatives.front();
  }
  return intern(
      {.kind = Term::Kind::Choice, .scope = existential, .args = std::move(alternatives)});
}

const Term* Terms::firstChoice(const Term* term) {
  while (term->kind != Term::Kind::Choice) {
    const auto open = std::ranges::find_if(term->args, &Term::isOpen);
    term = open != term->args.end() ? *open : term->scope;
  }
  return term;
}

const Term* Terms::pin(const Term* term, const Term* existential, std::size_t index) {
  if (term == nullptr || !term->isOpen) return term;
  const Budget::Step step(*budget_);
  const bool isChoice = term->kind == Term::Kind::Choice;
  if (isChoice && term->scope == existential) return pin((*term)[index], existential, index);
  Term pinned = *term;
  for (const Term*& arg : pinned.args) arg = pin(arg, existential, index);
  if (isChoice) return choice(term->scope, std::move(pinned.args));
  pinned.scope = pin(term->scope, existential, index);
  return intern(std::move(pinned));
}

const Term* Terms::split(const Term* term, const std::function<const Term*(const Term*)>& compute) {
  if (!term->isOpen) return compute(term);
  const Budget::Step step(*budget_);
  const Term* first = firstChoice(term);
  std::vector<const Term*> results(first->args.size());
  for (std::size_t index = 0; index < results.size(); ++index) {
    results[index] = split(pin(term, first->scope, index), compute);
  }
  return choice(first->scope, std::move(results));
}

} // namespace passproof::ir::slang::in
