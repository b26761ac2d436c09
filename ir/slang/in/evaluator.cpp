#include "passproof/ir/slang/in/evaluator.h"

#include <algorithm>
#include <array>
#include <string>

#include <fmt/core.h>

#include "passproof/ir/slang/in/folding.h"

namespace passproof::ir::slang::in {
namespace {

/// Statements that mean what they would if they were printed in place.
constexpr auto kStructuralOpcodes = std::to_array<std::string_view>(
    {"TypeSet", "WitnessTableSet", "NoneTypeElement", "NoneWitnessTableElement", "MakeWitnessPack",
     "makeValuePack", "TypeEqualityWitness", "builtinRequirementKey", "GetSequentialID"});

constexpr auto kTypeTests = std::to_array<std::string_view>(
    {"IsInt", "IsBool", "IsFloat", "IsHalf", "IsUnsignedInt", "IsSignedInt", "IsVector"});

constexpr auto kOtherStaticOpcodes = std::to_array<std::string_view>(
    {"specialize", "lookupWitness", "extractExistentialType", "extractExistentialWitnessTable",
     "globalConstant", "FunctionCopy", "IsType", "TypeEquals", "countOf"});

template <std::size_t N>
bool isAmong(const std::array<std::string_view, N>& opcodes, std::string_view op) {
  return std::ranges::find(opcodes, op) != opcodes.end();
}

bool isPointerOpcode(std::string_view op) {
  return op == "Ptr" || op == "OutParam" || op == "BorrowInOutParam" || op == "BorrowInParam" ||
         op == "RefParam";
}

/// Slang's number for the address space of a `T*`.
constexpr std::uint64_t kUserPointerSpace = 0x100000001;

bool isKind(const Node& type) {
  return type.is("Type") || type.is("type_t") || type.is("_") || type.is("TypeParameterPack");
}

bool passesTest(std::string_view test, const Term* type) {
  type = withoutQualifiers(type);
  if (test == "IsVector") return type->is("Vec");
  if (type->is("Vec") || type->is("Mat")) type = withoutQualifiers((*type)[0]);
  const std::optional<Scalar> scalar = type->is("Enum") ? std::nullopt : scalarNamed(type);
  if (!scalar) return false;
  if (test == "IsBool") return scalar->width == 1;
  if (test == "IsFloat") return scalar->isFloat;
  if (test == "IsHalf") return scalar->isFloat && scalar->width == 16;
  if (scalar->isFloat || scalar->width == 1) return false;
  return test == "IsInt" || scalar->isSigned == (test == "IsSignedInt");
}

/// Whether the type may stand for the one that a value has at run time.
bool standsForOthers(const Term* type) {
  return type->defines("interface") || type->is("UntaggedUnionType") || type->is("AnyValueType") ||
         type->is("TaggedUnionType");
}

/// No later pass can make such a union equal to a plain type: the test has lost sight of the tag.
bool isUnionOfSeveral(const Term* type) {
  return type->is("UntaggedUnionType") && (*type)[0]->args.size() > 1;
}

bool areSameButForMatrixOrder(const Term* one, const Term* other, Budget& budget) {
  if (one == other) return true;
  if (one == nullptr || other == nullptr || one->kind != other->kind || one->op != other->op ||
      one->node != other->node || one->bits != other->bits ||
      one->args.size() != other->args.size()) {
    return false;
  }
  const Budget::Step step(budget);
  constexpr std::size_t kOrder = 3;
  for (std::size_t index = 0; index < one->args.size(); ++index) {
    if (one->is("Mat") && index == kOrder) continue;
    if (!areSameButForMatrixOrder(one->args[index], other->args[index], budget)) return false;
  }
  return areSameButForMatrixOrder(one->scope, other->scope, budget);
}

std::vector<const Term*> withPacksOpened(const std::vector<const Term*>& args) {
  std::vector<const Term*> flat;
  for (const Term* arg : args) {
    if (arg->is("TypePack")) {
      flat.insert(flat.end(), arg->args.begin(), arg->args.end());
    } else if (!arg->is("TupleName")) {
      flat.push_back(arg);
    }
  }
  return flat;
}

/// What a generic or an `Expand` gives.
const Node& yieldOf(const Node& node) {
  const Node* found = nullptr;
  for (const Node* block : node.children) {
    const Node* last = block->children.empty() ? block : block->children.back();
    if (!last->is("yield") && !last->is("return_val")) continue;
    if (found != nullptr) refuse(node, std::string(node.op) + " with several results");
    found = last;
  }
  if (found == nullptr) refuse(node, std::string(node.op) + " with no result");
  return (*found)[0];
}

} // namespace

const Term* scopeOf(const Node& statement, const Term* scope) {
  if (statement.owner == nullptr) return nullptr;
  while (scope != nullptr && scope->node != statement.owner) scope = scope->scope;
  if (scope == nullptr) {
    refuse(statement, "a use of %" + std::string(statement.name) + " outside its definition");
  }
  return scope;
}

bool Evaluator::isStatic(std::string_view op) {
  return isAmong(kOtherStaticOpcodes, op) || isAmong(kTypeTests, op) ||
         isAmong(kStructuralOpcodes, op);
}

const Term* Evaluator::evaluate(const Node& node, const Term* scope) {
  if (node.kind == Node::Kind::Statement) scope = scopeOf(node, scope);
  if (const auto found = known_.find({&node, scope}); found != known_.end()) return found->second;
  const Budget::Step step(budget_);
  const Term* term = compute(node, scope);
  known_.emplace(Key(&node, scope), term);
  return term;
}

const Term* Evaluator::compute(const Node& node, const Term* scope) {
  if (node.kind == Node::Kind::Number) return number(node, scope);
  if (node.kind == Node::Kind::Text) {
    return terms_.intern({.kind = Term::Kind::Text, .op = node.op});
  }
  if (isStatic(node.op)) return computeStatic(node, scope);
  if (node.kind == Node::Kind::Expression) return builtin(node, scope);
  const Term* term = nullptr;
  if (node.is("param")) term = parameter(node, scope);
  if (node.is("getTupleElement")) term = packElement(node, scope);
  if (node.is("Expand")) term = expand(node, scope);
  if (mayFold(ordinaryOpcode(node.op))) term = fold(node, scope);
  return term != nullptr ? term : terms_.definition(node, scope);
}

const Term* Evaluator::computeStatic(const Node& node, const Term* scope) {
  if (isAmong(kStructuralOpcodes, node.op)) return builtin(node, scope);
  if (node.is("extractExistentialWitnessTable")) return tableIn(node[0], scope);
  if (node.is("extractExistentialType")) {
    return terms_.split(tableIn(node[0], scope),
                        [this](const Term* table) { return conformingType(table); });
  }
  if (node.is("IsType") || node.is("TypeEquals") || isAmong(kTypeTests, node.op)) {
    return testType(node, scope);
  }
  const Term* first = evaluate(node[0], scope);
  if (node.is("specialize")) return specialize(first, operandsOf(node, scope, 1));
  if (node.is("lookupWitness")) return lookUp(first, evaluate(node[1], scope));
  if (node.is("globalConstant") || node.is("FunctionCopy")) return first;
  const Term* counted = first->kind == Term::Kind::Builtin ? first : typeOf(node[0], scope);
  if (counted->is("Array") || counted->is("Vec")) return (*counted)[1];
  if (!counted->is("TypePack") && !counted->is("tuple_type")) {
    refuse(node, "countOf " + counted->describe());
  }
  return terms_.integer(typeOf(node, scope), counted->args.size());
}

std::vector<const Term*> Evaluator::operandsOf(const Node& node, const Term* scope,
                                               std::size_t first) {
  std::vector<const Term*> operands;
  for (std::size_t index = first; index < node.size(); ++index) {
    operands.push_back(evaluate(node[index], scope));
  }
  return operands;
}

const Term* Evaluator::number(const Node& node, const Term* scope) {
  const Term* type = typeOf(node, scope);
  const std::optional<Scalar> scalar = scalarNamed(type);
  if (scalar && !scalar->isFloat) {
    return terms_.integer(type, static_cast<std::uint64_t>(node.integer()));
  }
  return terms_.intern({.kind = Term::Kind::Real, .op = node.op, .args = {type}});
}

const Term* Evaluator::builtin(const Node& node, const Term* scope) {
  const std::string_view op = node.op;
  if (op == "true" || op == "false") return terms_.boolean(op == "true");
  if (op == "Atomic") return terms_.builtin(op, {evaluate(node[0], scope)});
  if (op == "Attributed") {
    const Term* type = evaluate(node[0], scope);
    const bool isNormalised = node.size() > 1 && (node[1].is("unorm") || node[1].is("snorm"));
    return isNormalised ? terms_.builtin(node[1].op, {type}) : type;
  }
  if (op == "RateQualified") return evaluate(node[1], scope);
  if (op == "Ptr" && node.size() > 2 && evaluate(node[2], scope)->bits == kUserPointerSpace) {
    return terms_.builtin(
        "Address", {evaluate(node[0], scope),
                    node.size() > 3 ? evaluate(node[3], scope) : terms_.builtin("DefaultLayout")});
  }
  // What follows the pointee differs all the time, and says nothing that the pointer does not.
  if (isPointerOpcode(op)) return terms_.builtin(op, {evaluate(node[0], scope)});
  // These are never looked into, and may mention much that is not handled.
  if (op == "Func" || op == "witness_table_t" || op == "SetTagType") return terms_.builtin(op);

  std::vector<const Term*> args = operandsOf(node, scope);
  if (op == "MakeWitnessPack" || op == "makeValuePack" || op == "TypePack") {
    return terms_.builtin("TypePack", withPacksOpened(args));
  }
  if (op == "tuple_type") return terms_.builtin(op, withPacksOpened(args));
  if (op == "Vec" || op == "Mat" || op == "Array") { // The type of a length says nothing.
    for (const Term*& arg : args) {
      if (arg->kind == Term::Kind::Integer) {
        arg = terms_.integer(terms_.builtin("Int64"), extendedBits(arg));
      }
    }
  }
  return terms_.builtin(op, std::move(args));
}

const Term* Evaluator::parameter(const Node& node, const Term* scope) {
  if (scope == nullptr || node.parent->index != 0) return nullptr;
  if (!node.owner->is("generic") && !node.owner->is("Expand")) return nullptr;
  return (*scope)[node.index];
}

const Term* Evaluator::fold(const Node& node, const Term* scope) {
  std::vector<const Term*> operands;
  for (std::size_t index = 0; index < node.size(); ++index) {
    operands.push_back(evaluate(node[index], scope));
    if (operands.back()->is("GetSequentialID")) return testOptionalWitness(node, scope);
    if (operands.back()->kind != Term::Kind::Integer) return nullptr;
  }
  return foldIntegers(terms_, ordinaryOpcode(node.op), typeOf(node, scope), operands);
}

/// An optional constraint is tested by comparing its table's id with all ones. Other ids are not
/// known yet.
const Term* Evaluator::testOptionalWitness(const Node& node, const Term* scope) {
  const Term* id = evaluate(node[0], scope);
  const Term* other = evaluate(node[1], scope);
  if (id->is("GetSequentialID") == other->is("GetSequentialID")) return nullptr;
  if (other->is("GetSequentialID")) std::swap(id, other);
  if ((!node.is("cmpEQ") && !node.is("cmpNE")) || other->kind != Term::Kind::Integer ||
      other->bits != UINT32_MAX || (*id)[0]->isOpen) {
    return nullptr;
  }
  return terms_.boolean(conformingType((*id)[0])->is("Void") == node.is("cmpEQ"));
}

const Term* Evaluator::specialize(const Term* generic, std::vector<const Term*> args) {
  const Budget::Step step(budget_);
  if (generic->kind == Term::Kind::Choice) {
    std::vector<const Term*> results = generic->args;
    for (std::size_t index = 0; index < results.size(); ++index) {
      std::vector<const Term*> pinned = args;
      for (const Term*& arg : pinned) arg = terms_.pin(arg, generic->scope, index);
      results[index] = specialize(results[index], std::move(pinned));
    }
    return terms_.choice(generic->scope, std::move(results));
  }
  if (!generic->defines("generic")) throw Unsupported("specialize of " + generic->describe());
  const Node& yielded = yieldOf(*generic->node);
  const Node& block = *generic->node->children.front();
  for (std::size_t index = 0; index < std::min(args.size(), block.children.size()); ++index) {
    const Node& param = *block.children[index];
    if (args[index]->kind != Term::Kind::Integer || !param.is("param")) continue;
    // So that `3 : Int` and `3 : UInt` give one instance.
    const Node& declared = param.type();
    if (declared.kind != Node::Kind::Expression || declared.size() != 0) continue;
    const Term* type = terms_.builtin(declared.op);
    if (const std::optional<Scalar> scalar = scalarNamed(type); scalar && !scalar->isFloat) {
      args[index] = terms_.integer(type, extendedBits(args[index]));
    }
  }
  const Term* scope = terms_.intern({.kind = Term::Kind::Scope,
                                     .node = generic->node,
                                     .scope = generic->scope,
                                     .args = std::move(args)});
  return evaluate(yielded, scope);
}

const Term* Evaluator::lookUp(const Term* table, const Term* key) {
  const Budget::Step step(budget_);
  if (table->kind == Term::Kind::Choice) {
    std::vector<const Term*> results = table->args;
    for (const Term*& result : results) result = lookUp(result, key);
    return terms_.choice(table->scope, std::move(results));
  }
  if (table->defines("SynthesizedForwardDerivativeWitnessTable") &&
      key->is("builtinRequirementKey") &&
      (*key)[0]->bits == static_cast<std::uint64_t>(CoreKey::ForwardDerivative)) {
    return terms_.builtin("ForwardDifferentiate", {evaluate((*table->node)[0], table->scope)});
  }
  if (!table->defines("witness_table")) throw Unsupported("lookupWitness in " + table->describe());
  budget_.spend(table->node->children.size() / 8);
  const Node* found = nullptr;
  for (const Node* entry : table->node->children) {
    if (!entry->is("witness_table_entry") || evaluate((*entry)[0], table->scope) != key) continue;
    if (found != nullptr &&
        evaluate((*found)[1], table->scope) != evaluate((*entry)[1], table->scope)) {
      throw InvalidSnapshot("a witness table has two different entries for " +
                                (*entry)[0].sourceName(),
                            {.line = entry->line});
    }
    found = entry;
  }
  if (found == nullptr) refuse(*table->node, "a witness table that lacks an entry");
  return evaluate((*found)[1], table->scope);
}

const Term* Evaluator::resultTypeOf(const Node& func, const Term* scope) {
  const Node& type = func.type();
  if (!type.is("Func")) refuse(func, "a function whose type is " + std::string(type.op));
  return evaluate(type[0], scope);
}

const Term* Evaluator::lookUp(const Term* table, CoreKey key) {
  return lookUp(table, terms_.builtin("builtinRequirementKey",
                                      {terms_.integer(terms_.builtin("Int"),
                                                      static_cast<std::uint64_t>(key))}));
}

const Term* Evaluator::annotationOn(Syntax& syntax, std::string_view use, std::int64_t kind,
                                    const Term* scope) {
  const std::string start = fmt::format("Annotation({}, {} :", use, kind);
  for (const Term* around = scope; around != nullptr; around = around->scope) {
    for (const Node* block : around->node->children) {
      budget_.spend(block->children.size() / 64);
      for (const Node* statement : block->children) {
        if (statement->text.starts_with(start)) return evaluate((*statement)[2], around);
      }
    }
  }
  const std::vector<const Node*> found = syntax.statementsStarting(start);
  return found.empty() ? nullptr : evaluate((*found.front())[2], nullptr);
}

const Term* Evaluator::conformingType(const Term* table) {
  if (!table->defines("witness_table")) throw Unsupported("the witness " + table->describe());
  return evaluate((*table->node)[0], table->scope);
}

const Term* Evaluator::tableIn(const Node& existential, const Term* scope) {
  const Term* interface = typeOf(existential, scope);
  if (!interface->defines("interface") || interface->isOpen) {
    refuse(existential, "an existential of type " + interface->describe());
  }
  return terms_.choice(evaluate(existential, scope), conformances_.tablesOf(interface));
}

const Term* Evaluator::sameType(const Term* one, const Term* other) {
  return terms_.split(terms_.builtin("pair", {one, other}), [this](const Term* pair) {
    const bool areBothUnknown = std::ranges::all_of(pair->args, standsForOthers);
    for (const Term* type : pair->args) {
      if (standsForOthers(type) && (!isUnionOfSeveral(type) || areBothUnknown)) {
        throw Unsupported("a type test on " + type->describe());
      }
    }
    const bool isSame = (*pair)[0] == (*pair)[1];
    // Slang answers either way, by whether it has filled in the default order yet.
    if (!isSame && areSameButForMatrixOrder((*pair)[0], (*pair)[1], budget_)) {
      throw Unsupported("a type test on matrices that differ only in their order");
    }
    if (isSame && pair->holdsEnum) caveats_.enumsLookAlike = true;
    return terms_.boolean(isSame);
  });
}

const Term* Evaluator::testType(const Node& node, const Term* scope) {
  const auto typeNamedBy = [&](const Node& operand) {
    if (operand.is("true") || operand.is("false")) return terms_.builtin("Bool");
    const bool isType = operand.typeSlot == nullptr || isKind(operand.type());
    return isType ? evaluate(operand, scope) : typeOf(operand, scope);
  };
  const Term* first = typeNamedBy(node[0]);
  if (node.is("IsType")) return sameType(first, evaluate(node[2], scope));
  if (node.is("TypeEquals")) return sameType(first, typeNamedBy(node[1]));
  return terms_.split(first,
                      [&](const Term* type) { return terms_.boolean(passesTest(node.op, type)); });
}

const Term* Evaluator::packElement(const Node& node, const Term* scope) {
  const Term* pack = evaluate(node[0], scope);
  if (!pack->is("TypePack")) return nullptr;
  const Term* index = evaluate(node[1], scope);
  return index->kind == Term::Kind::Integer ? (*pack)[index->bits] : nullptr;
}

/// The packs that an `Expand` runs over are not printed. They all have one length, so any that its
/// body indexes will do, and so will those of the generics around it, if they agree.
std::size_t Evaluator::iterationCount(const Node& expand, const Term* scope) {
  for (const Node* block : expand.children) {
    for (const Node* statement : block->children) {
      if (!statement->is("getTupleElement")) continue;
      const Node& index = (*statement)[1];
      const Node& indexed = (*statement)[0];
      if (!index.is("param") || index.owner != &expand || indexed.owner == &expand) continue;
      const Term* pack = evaluate(indexed, scope);
      return (pack->is("TypePack") ? pack : typeOf(indexed, scope))->args.size();
    }
  }
  std::optional<std::size_t> count;
  for (; scope != nullptr; scope = scope->scope) {
    for (const Term* arg : scope->args) {
      if (!arg->is("TypePack")) continue;
      if (count && *count != arg->args.size()) refuse(expand, "Expand over an unknown pack");
      count = arg->args.size();
    }
  }
  if (!count) refuse(expand, "Expand over an unknown pack");
  return *count;
}

std::vector<const Term*> Evaluator::iterationsOf(const Node& expand, const Term* scope) {
  std::vector<const Term*> scopes(iterationCount(expand, scope));
  for (std::size_t index = 0; index < scopes.size(); ++index) {
    scopes[index] = terms_.intern({.kind = Term::Kind::Scope,
                                   .node = &expand,
                                   .scope = scope,
                                   .args = {terms_.integer(terms_.builtin("Int"), index)}});
  }
  return scopes;
}

const Term* Evaluator::expand(const Node& node, const Term* scope) {
  std::vector<const Term*> elements = iterationsOf(node, scope);
  const Node& yielded = yieldOf(node);
  for (const Term*& element : elements) element = evaluate(yielded, element);
  return terms_.builtin("TypePack", std::move(elements));
}

} // namespace passproof::ir::slang::in
