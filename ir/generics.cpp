#include "passproof/ir/generics.h"

#include <algorithm>

#include "passproof/ir/types.h"

namespace passproof::ir {
namespace {

/// `value` over changed operands and type; null if `change` gives null for any of them.
template <typename Change> Inst* rebuild(Inst* value, const Change& change) {
  Inst* type = value->storedType() != nullptr ? change(value->storedType()) : nullptr;
  if (type == nullptr && value->storedType() != nullptr) return nullptr;
  std::vector<Inst*> operands; // Stays empty while nothing has changed.
  for (std::size_t index = 0; index < value->operandCount(); ++index) {
    Inst* operand = change(value->operand(index));
    if (operand == nullptr) return nullptr;
    if (operand == value->operand(index)) continue;
    if (operands.empty()) operands = value->operands();
    operands[index] = operand;
  }
  if (operands.empty() && type == value->storedType()) return value;
  return value->module().intern(value->op(), operands.empty() ? value->operands() : operands, type,
                                value->bits());
}

/// Whether there is nothing to resolve or substitute in this value.
bool isAtom(const Inst& value) {
  return !value.has(Hoistable) || value.is(Op::Const) ||
         (value.operandCount() == 0 && value.storedType() == nullptr);
}

/// Aliases and table entries can refer to each other without end, so all work is counted.
class Resolver {
public:
  Inst* resolve(Inst* value) {
    if (isAtom(*value)) return value;
    const Step step(*this);
    value = rebuild(value, [&](Inst* operand) { return resolve(operand); });
    Inst* target = nullptr;
    if (value->is(Op::Specialize)) target = instanceOf(value).self;
    if (value->is(Op::Lookup)) target = entryFor(*value);
    return target == nullptr || target == value ? value : resolve(target);
  }

  Instance instanceOf(Inst* value) {
    if (!value->is(Op::Specialize)) return {.definition = value, .self = value};
    const Step step(*this);
    Instance instance = instanceOf(resolve(value->operand(0)));
    Inst* generic = instance.definition;
    if (generic == nullptr || !generic->is(Op::Generic)) return {};

    std::size_t index = 1;
    for (Inst* param : generic->params()) {
      if (index == value->operandCount()) return {};
      instance.bindings.emplace_back(param, value->operand(index++));
    }
    Inst* yielded = generic->operand(0);
    if (index != value->operandCount() || yielded == nullptr) return {};
    instance.entered.push_back(generic);

    if (yielded->parent() != generic || yielded->has(Hoistable) || yielded->is(Op::Param)) {
      Inst* aliased = instance.substitute(yielded);
      return aliased != nullptr ? instanceOf(resolve(aliased)) : Instance{};
    }
    instance.bindings.emplace_back(yielded, value);
    instance.definition = yielded;
    instance.self = value;
    return instance;
  }

private:
  static constexpr unsigned kMaxDepth = 512;
  static constexpr unsigned kMaxSteps = 1U << 20U;

  class Step {
  public:
    explicit Step(Resolver& resolver) : resolver_(&resolver) {
      if (++resolver.depth_ > kMaxDepth || ++resolver.steps_ > kMaxSteps) {
        throw Error("a type or table entry is defined in terms of itself, or is nested too deeply");
      }
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --resolver_->depth_; }

  private:
    Resolver* resolver_;
  };

  Inst* entryFor(const Inst& lookup) {
    const Instance table = instanceOf(lookup.operand(0));
    if (table.definition == nullptr || !table.definition->is(Op::Table)) return nullptr;
    Inst* entry = findEntry(*table.definition, lookup.operand(1));
    if (entry == &lookup) throw Error("a table entry is defined in terms of itself");
    return entry != nullptr ? table.substitute(entry) : nullptr;
  }

  unsigned depth_ = 0;
  unsigned steps_ = 0;
};

Inst* interfaceOfExistential(const Inst& value) {
  const Inst* type = resolve(value.type());
  return type != nullptr && type->is(Op::AnyType) ? type->operand(0) : nullptr;
}

} // namespace

Inst* specialize(Inst* generic, InstSpan arguments) {
  std::vector<Inst*> operands{generic};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  return generic->module().intern(Op::Specialize, operands);
}

Inst* lookup(Inst* table, Inst* key) {
  return table->module().intern(Op::Lookup, {table, key});
}

Inst* typeOf(Inst* existential) {
  return existential->module().intern(Op::TypeOf, {existential});
}

Inst* tableOf(Inst* existential) {
  return existential->module().intern(Op::TableOf, {existential});
}

Inst* Instance::substitute(Inst* inner) const {
  if (inner == nullptr || entered.empty() || inner->parent() == inner->module().root())
    return inner;
  if (inner->has(Hoistable)) return rebuild(inner, [&](Inst* part) { return substitute(part); });
  for (const auto& [name, value] : bindings) {
    if (name == inner) return value;
  }
  const bool isPrivate = std::any_of(entered.begin(), entered.end(), [&](const Inst* scope) {
    return inner != scope && inner->isInside(*scope);
  });
  return isPrivate ? nullptr : inner;
}

Instance instanceOf(Inst* value) {
  return value != nullptr ? Resolver().instanceOf(value) : Instance{};
}

Instance interfaceThrough(Inst* table) {
  const Inst* type = resolve(table->type());
  if (type == nullptr || (!type->is(Op::TableType) && !type->is(Op::IdType))) return {};
  Instance instance = instanceOf(type->operand(0));
  if (instance.definition == nullptr || !instance.definition->is(Op::Interface)) return {};
  Inst* selfType = instance.definition->firstChild();
  Inst* conforming = type->is(Op::IdType) ? voidType(table->module()) : type->operand(1);
  instance.entered.push_back(instance.definition);
  instance.bindings.emplace_back(selfType, conforming);
  instance.bindings.emplace_back(selfType->next(), table);
  return instance;
}

Inst* resolve(Inst* value) {
  return value != nullptr ? Resolver().resolve(value) : nullptr;
}

bool sameType(Inst* left, Inst* right) {
  return left != nullptr && (left == right || resolve(left) == resolve(right));
}

Inst* expressionType(const Inst& expression) {
  Module& module = expression.module();
  Inst* subject = expression.operand(0);
  if (expression.is(Op::Specialize)) {
    const Instance instance = instanceOf(module.byId(expression.id()));
    if (instance.definition == nullptr) return nullptr;
    return instance.substitute(instance.definition->type());
  }
  if (expression.is(Op::Lookup)) {
    const Instance interface = interfaceThrough(subject);
    const Inst* requirement = findRequirement(interface.definition, expression.operand(1));
    return requirement != nullptr ? interface.substitute(requirement->operand(1)) : nullptr;
  }
  Inst* interface = interfaceOfExistential(*subject);
  if (interface == nullptr) return nullptr;
  return expression.is(Op::TypeOf) ? typeKind(module) : tableType(interface, typeOf(subject));
}

} // namespace passproof::ir
