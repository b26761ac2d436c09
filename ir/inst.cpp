#include "passproof/ir/inst.h"

#include <algorithm>
#include <unordered_set>

#include "passproof/ir/generics.h"
#include "passproof/ir/module.h"
#include "passproof/ir/walk.h"

namespace passproof::ir {

Use::Use(Use&& other) noexcept
    : value_(other.value_), user_(other.user_), next_(other.next_), link_(other.link_) {
  if (link_ != nullptr) *link_ = this;
  if (next_ != nullptr) next_->link_ = &next_;
}

bool Use::isType() const {
  return this == &user_->type_;
}

std::size_t Use::index() const {
  PASSPROOF_ASSERT(!isType());
  return static_cast<std::size_t>(this - user_->operands_.data());
}

void Use::set(Inst* value) {
  if (value_ != nullptr) {
    *link_ = next_;
    if (next_ != nullptr) next_->link_ = link_;
  }
  value_ = value;
  next_ = nullptr;
  link_ = nullptr;
  if (value == nullptr) return;
  PASSPROOF_ASSERT(value->module_ == user_->module_);
  next_ = value->firstUse_;
  link_ = &value->firstUse_;
  if (next_ != nullptr) next_->link_ = &next_;
  value->firstUse_ = this;
}

Inst* Inst::type() const {
  if (type_.value_ != nullptr) return type_.value_;
  if (has(IsType) || is(Op::Interface)) return module_->intern(Op::TypeKind);
  if (is(Op::Generic)) return module_->intern(Op::GenericKind);
  return info(op_).typing == Typing::Expression ? expressionType(*this) : nullptr;
}

std::vector<Inst*> Inst::operands(std::size_t first) const {
  std::vector<Inst*> values;
  values.reserve(operands_.size());
  for (std::size_t index = first; index < operands_.size(); ++index) {
    values.push_back(operands_[index].value_);
  }
  return values;
}

void Inst::setType(Inst* type) {
  PASSPROOF_ASSERT(!has(Hoistable));
  type_.set(type);
}

void Inst::setOperand(std::size_t index, Inst* value) {
  PASSPROOF_ASSERT(!has(Hoistable) && index < operands_.size());
  operands_[index].set(value);
}

void Inst::setOperands(InstSpan values) {
  PASSPROOF_ASSERT(!has(Hoistable));
  assignOperands(values);
}

void Inst::assignOperands(InstSpan values) {
  for (Use& use : operands_) use.set(nullptr);
  operands_.clear();
  operands_.reserve(values.size());
  for (Inst* value : values) operands_.emplace_back(this).set(value);
}

void Inst::setName(std::string name) {
  // A hoistable value is shared and printed in place, so a hint would have nowhere to go.
  if (!has(Hoistable)) name_ = std::move(name);
}

Inst* Inst::scope() const {
  Inst* ancestor = parent_;
  while (ancestor != nullptr && !ancestor->has(IsScope)) ancestor = ancestor->parent_;
  return ancestor;
}

bool Inst::isInside(const Inst& ancestor) const {
  const Inst* inst = this;
  while (inst != nullptr && inst != &ancestor) inst = inst->parent_;
  return inst != nullptr;
}

Chain<Inst> Inst::params() const {
  if (is(Op::Func) && children_.first != nullptr) return children_.first->params();
  return Chain<Inst>(children_.first, *body().begin());
}

Chain<Inst> Inst::body() const {
  Inst* first = children_.first;
  while (first != nullptr && first->is(Op::Param)) first = first->next_;
  return Chain<Inst>(first);
}

Inst* Inst::decoration(Op op) const {
  for (Inst* decoration : decorations()) {
    if (decoration->is(op)) return decoration;
  }
  return nullptr;
}

Inst* Inst::decorate(Op op, InstSpan operands) {
  PASSPROOF_ASSERT(ir::has(op, IsDecoration) && !has(Hoistable));
  return module_->create(atEnd(this), op, nullptr, operands);
}

std::vector<Inst*> Inst::users() const {
  constexpr std::size_t kFewUsers = 16;
  std::vector<Inst*> result;
  std::unordered_set<const Inst*> many;
  for (const Use* use : uses()) {
    Inst* user = use->user();
    const auto few = std::span(result).first(std::min(result.size(), kFewUsers));
    if (std::find(few.begin(), few.end(), user) != few.end()) continue;
    if (result.size() < kFewUsers || many.insert(user).second) result.push_back(user);
  }
  return result;
}

bool Inst::isUsed() const {
  for (const Use* use : uses()) {
    if (!use->user()->has(Hoistable)) return true;
  }
  return firstUse_ != nullptr && !realUsers(*this).empty();
}

void Inst::moveTo(Place place) {
  PASSPROOF_ASSERT(!has(Hoistable) && !place.parent->isInside(*this));
  if (place.before == this) return;
  const Inst* oldScope = scope();
  unlink();
  link(place);
  if (scope() == oldScope) return;
  module_->rehomeUsers(*this);
  for (const Inst* inner : descendants(*this)) module_->rehomeUsers(*inner);
}

Inst::List& Inst::listFor(const Inst& child) {
  if (child.has(Hoistable)) return hoisted_;
  return child.has(IsDecoration) ? decorations_ : children_;
}

void Inst::link(Place place) {
  PASSPROOF_ASSERT(place.parent != nullptr && place.parent->module_ == module_);
  List& list = place.parent->listFor(*this);
  PASSPROOF_ASSERT(place.before == nullptr || (place.before->parent_ == place.parent &&
                                               &place.parent->listFor(*place.before) == &list));
  parent_ = place.parent;
  next_ = place.before;
  previous_ = next_ != nullptr ? next_->previous_ : list.last;
  (previous_ != nullptr ? previous_->next_ : list.first) = this;
  (next_ != nullptr ? next_->previous_ : list.last) = this;
}

void Inst::unlink() {
  List& list = parent_->listFor(*this);
  (previous_ != nullptr ? previous_->next_ : list.first) = next_;
  (next_ != nullptr ? next_->previous_ : list.last) = previous_;
  parent_ = previous_ = next_ = nullptr;
}

} // namespace passproof::ir
