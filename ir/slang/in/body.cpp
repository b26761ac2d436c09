#include "passproof/ir/slang/in/body.h"

#include <string>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/slang/in/floats.h"
#include "passproof/ir/slang/in/folding.h"
#include "passproof/ir/slang/in/images.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

const Rule* ruleFor(std::string_view op) {
  static const auto rules = [] {
    std::unordered_map<std::string_view, const Rule*> all;
    for (const auto group :
         {arithmeticRules(), compositeRules(), memoryRules(), dispatchRules(), assemblyRules(),
          atomicRules(), imageRules(), pairRules(), stageRules()}) {
      for (const Rule& rule : group) all.emplace(rule.op, &rule);
    }
    return all;
  }();
  const auto found = rules.find(ordinaryOpcode(op));
  return found != rules.end() ? found->second : nullptr;
}

/// These only guide the compiler or a debugger.
bool hasNoMeaning(std::string_view op) {
  return op.starts_with("Debug") || op.starts_with("Require") || op.starts_with("liveRange") ||
         op == "StaticAssert" || op == "Annotation" || op == "WeakUse" || op == "nop" ||
         op == "LateRequireCapability" || op == "FuncTypeOf" || op == "thisTypeWitness" ||
         op == "Printf" || op == "unmodified" || op == "Aligned" ||
         op == "MakeIDifferentiableWitness";
}

/// A definition that a function may hold, and that does nothing where it stands.
bool isDeclaration(std::string_view op) {
  return op == "func" || op == "generic" || op == "struct" || op == "witness_table" ||
         op == "key" || op == "interface" || Derivatives::isDeclaredBy(op);
}

} // namespace

std::vector<Value> Operation::operands(std::size_t first) const {
  std::vector<Value> all;
  for (std::size_t operand = first; operand < size(); ++operand) all.push_back((*this)[operand]);
  return all;
}

Value Operation::pointer(const Value& value) const {
  if (value.type->shape == Type::Shape::Address) return values.follow(value);
  if (value.type->shape != Type::Shape::Handle) return value;
  return body.program().parameters().open(values, value);
}

Value Operation::detached(const Value& value) const {
  Program& program = body.program();
  return program.tracking() == Tracking::Annotated ? program.derivatives().detach(values, value)
                                                   : value;
}

std::uint32_t Operation::index(std::size_t operand) const {
  const std::uint64_t known = literalBits(*(*this)[operand].inst).value_or(UINT64_MAX);
  if (known > INT32_MAX) throw Unsupported("an index that is not known");
  return static_cast<std::uint32_t>(known);
}

std::uint32_t Operation::field(std::size_t operand, const Type& base) const {
  if (const auto position = base.indexOf(term(operand))) return *position;
  const std::string what =
      "the field " + node[operand].sourceName() + " of " + base.term->describe();
  if (base.term->is("UntaggedUnionType") || base.term->is("AnyValueType")) {
    throw MistypedSnapshot(std::string(node.op) + " takes " + what + ", which has no fields",
                           {.line = node.line});
  }
  throw Unsupported(what);
}

void Body::enter(const Node& block, const Node* dominator, Inst* target) {
  dominators_[&block] = dominator;
  borrowed_.clear();
  user_ = {};
  values_.builder().moveTo(atEnd(target));
}

void Body::define(const Node& node, const Term* scope, const Value& value) {
  const bool isCut = program_.tracking() == Tracking::Annotated && node.typeSlot != nullptr &&
                     isDetached(node.type());
  locals_[context_.terms.definition(node, scope)] =
      isCut ? program_.derivatives().detach(values_, value) : value;
}

void Body::run(const Node& statement, const Term* scope) {
  const std::string_view op = statement.op;
  if (Evaluator::isStatic(op) || hasNoMeaning(op) || isDeclaration(op) || isTexel(statement))
    return;
  // In order, so that a long chain of constants never becomes a deep recursion.
  const Term* known = context_.evaluator.evaluate(statement, scope);
  if (known->kind == Term::Kind::Definition && known->node == &statement) {
    define(statement, known->scope, translate(statement, scope));
  }
}

Value Body::translate(const Node& statement, const Term* scope) {
  const Rule* rule = ruleFor(statement.op);
  if (rule == nullptr) refuse(statement, "the instruction " + std::string(statement.op));
  context_.budget.spend(statement.size());
  if (context_.module.idBound() > kMostInstructions) {
    refuse(statement, "a program that is too large once its generics are evaluated");
  }
  const std::string_view outer = std::exchange(user_, statement.op);
  try {
    const Value value =
        rule->translate({.body = *this, .values = values_, .node = statement, .scope = scope});
    user_ = outer;
    return value;
  } catch (const Unsupported& error) {
    if (error.position().line != 0) throw;
    refuse(statement, error.what() + (" in " + std::string(statement.op)));
  }
}

Value Body::valueOf(const Node& node, const Term* scope) {
  const Term* term = context_.evaluator.evaluate(node, scope);
  if (term->kind == Term::Kind::Choice && term->args.empty()) {
    return values_.undefined(context_.typeOf(node, scope));
  }
  return valueOf(term);
}

Value Body::handleOf(const Term* term) {
  const Type& type = context_.types.named("Func");
  return {&type, literal(type.ir, 0), term};
}

Value Body::valueOf(const Term* term) {
  if (const auto local = locals_.find(term); local != locals_.end()) return local->second;
  const Budget::Step step(context_.budget);
  if (term->kind == Term::Kind::Integer) {
    const Type& type = context_.types.of((*term)[0]);
    return {&type, literal(type.ir, term->bits)};
  }
  if (term->kind == Term::Kind::Real) { // Also an integer that stands for a whole vector.
    const Type& type = context_.types.of((*term)[0]);
    const Type* lane = &type;
    while (lane->isList()) lane = lane->element;
    if (lane->shape != Type::Shape::Scalar) throw Unsupported("a literal " + type.term->describe());
    if (isFloatLike(lane->ir)) {
      return values_.fill(type, {lane, printedFloat(context_, term->op, lane->ir, user_)});
    }
    const Node digits{.kind = Node::Kind::Number, .op = term->op};
    return values_.fill(type, valueOf(context_.terms.integer(lane->term, digits.integer())));
  }
  if (term->kind == Term::Kind::Definition) return definitionValue(term);
  if (term->kind == Term::Kind::Choice) return chosenValue(term);
  if (term->is("void_constant")) return values_.nothing();
  if (term->is("<ptr>")) { // Only a null pointer can be written.
    Terms& terms = context_.terms;
    return values_.zero(context_.types.of(
        terms.builtin("Address", {terms.builtin("Void"), terms.builtin("DefaultLayout")})));
  }
  if (!term->is("TypePack")) return handleOf(term);
  std::vector<Value> members;
  std::vector<const Term*> types;
  for (const Term* member : term->args) {
    members.push_back(valueOf(member));
    types.push_back(members.back().type->term);
  }
  return values_.assemble(context_.types.of(context_.terms.builtin("TypePack", types)), members);
}

Value Body::definitionValue(const Term* term) {
  const Node& node = *term->node;
  if (node.is("global_var")) return program_.variable(term);
  if (isDeclaration(node.op)) return handleOf(term);
  if (const auto found = borrowed_.find(term); found != borrowed_.end()) return found->second;
  if (isTexel(node)) refuse(node, "a texel that is passed by reference");
  for (const Node* owner = node.owner; owner != nullptr; owner = owner->owner) {
    if (owner->is("func") || owner->is("global_var")) {
      refuse(node, "a use of %" + std::string(node.name) + " that it does not dominate");
    }
  }
  const Value value =
      node.is("global_param") ? program_.parameter(values_, node) : translate(node, term->scope);
  return borrowed_[term] = value;
}

Value Body::tagDeciding(const Term* choice) {
  const Value existential = valueOf(choice->scope);
  if (!existential.type->term->defines("interface")) {
    throw Unsupported("an existential held as " + existential.type->term->describe());
  }
  return values_.member(existential, 0);
}

/// Never a branch, since Slang may hoist this above the test that the existential holds anything.
Value Body::chosenValue(const Term* choice) {
  if (choice->args.empty()) throw Unsupported("an existential that never holds a value");
  Inst* tag = tagDeciding(choice).inst;
  Value chosen = valueOf(choice->args.back());
  for (auto index = static_cast<std::uint32_t>(choice->args.size() - 1); index-- > 0;) {
    Inst* isThis = values_.builder().compute(Op::Eq, {tag, values_.word(index + 1).inst});
    chosen = values_.select({&context_.types.named("Bool"), isThis}, valueOf(choice->args[index]),
                            chosen);
  }
  return chosen;
}

std::vector<const Node*> Body::dominatorsOf(const Node& statement) {
  std::vector<const Node*> found;
  const Node* block = statement.parent;
  for (std::size_t end = statement.index; block != nullptr;) {
    context_.budget.spend(1 + (end / 16));
    while (end > 0) found.push_back(block->children[--end]);
    if (const auto above = dominators_.find(block); above != dominators_.end() && above->second) {
      block = above->second;
      end = block->children.size();
    } else { // Out to the generic or `Expand` around it.
      const Node* owner = block->parent;
      block = owner != nullptr ? owner->parent : nullptr;
      end = owner != nullptr ? owner->index : 0;
    }
  }
  return found;
}

} // namespace passproof::ir::slang::in
