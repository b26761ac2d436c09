#include "passproof/ir/module.h"

#include <algorithm>
#include <unordered_map>

#include "passproof/ir/watch.h"

namespace passproof::ir {
namespace {

/// What makes two hoistable values the same.
struct Identity {
  Op op;
  Inst* type;
  std::uint64_t bits;
  InstSpan operands;
  std::string_view text;

  [[nodiscard]] std::size_t hash() const {
    std::uint64_t value = static_cast<std::uint64_t>(op) + 1;
    const auto mix = [&](std::uint64_t part) {
      value = (value ^ (value >> 29U)) * 0x9e3779b97f4a7c15U + part;
    };
    mix(bits);
    mix(type != nullptr ? type->id() : 0);
    for (const Inst* operand : operands) mix(operand->id());
    if (!text.empty()) mix(std::hash<std::string_view>()(text));
    return value;
  }

  [[nodiscard]] bool matches(const Inst& inst) const {
    const auto uses = inst.operandUses();
    return inst.is(op) && inst.storedType() == type && inst.bits() == bits && inst.name() == text &&
           std::equal(operands.begin(), operands.end(), uses.begin(), uses.end(),
                      [](const Inst* operand, const Use& use) { return operand == use.value(); });
  }
};

Identity identityOf(const Inst& inst, const std::vector<Inst*>& operands) {
  return {inst.op(), inst.storedType(), inst.bits(), operands, inst.name()};
}

unsigned scopeDepth(const Inst* scope) {
  unsigned depth = 0;
  for (; scope != nullptr; scope = scope->scope()) ++depth;
  return depth;
}

void collectFuncs(const Inst& parent, std::vector<Inst*>& funcs) {
  for (Inst* child : parent.children()) {
    if (child->is(Op::Func)) funcs.push_back(child);
    if (child->is(Op::Generic)) collectFuncs(*child, funcs);
  }
}

} // namespace

struct Module::State {
  std::vector<std::unique_ptr<Inst>> insts;
  std::unordered_multimap<std::size_t, Inst*> hoistables;
  std::unordered_map<std::uint32_t, std::uint32_t> mergedInto;

  [[nodiscard]] Inst* find(const Identity& identity, std::size_t hash) const {
    const auto [first, last] = hoistables.equal_range(hash);
    for (auto entry = first; entry != last; ++entry) {
      if (identity.matches(*entry->second)) return entry->second;
    }
    return nullptr;
  }
};

Inst* homeScope(const Inst& hoistable) {
  Inst* home = hoistable.module().root();
  const auto consider = [&](const Inst* value) {
    Inst* scope = value != nullptr ? value->scope() : nullptr;
    if (scope != nullptr && scope != home && scopeDepth(scope) > scopeDepth(home)) home = scope;
  };
  consider(hoistable.storedType());
  for (const Use& use : hoistable.operandUses()) consider(use.value());
  return home;
}

Module::Module() : state_(std::make_unique<State>()) {
  allocate(Op::Module, nullptr, {});
}

Module::Module(Module&& other) noexcept : state_(std::move(other.state_)) {
  adoptInstructions();
}

Module& Module::operator=(Module&& other) noexcept {
  state_ = std::move(other.state_);
  adoptInstructions();
  return *this;
}

Module::~Module() = default;

void Module::adoptInstructions() {
  if (!state_) return;
  for (const auto& inst : state_->insts) {
    if (inst) inst->module_ = this;
  }
}

Inst* Module::root() const {
  return state_->insts.front().get();
}

std::vector<Inst*> Module::funcs() const {
  std::vector<Inst*> funcs;
  collectFuncs(*root(), funcs);
  return funcs;
}

std::vector<Inst*> Module::roots() const {
  std::vector<Inst*> roots;
  for (Inst* inst : root()->children()) {
    if (inst->decoration(Op::EntryPoint) != nullptr || inst->decoration(Op::Export) != nullptr) {
      roots.push_back(inst);
    }
  }
  return roots;
}

Inst* Module::find(std::string_view name) const {
  // A copy keeps its original's name hint, so the one that is visible from outside comes first.
  for (Inst* inst : roots()) {
    if (inst->name() == name) return inst;
  }
  for (Inst* inst : root()->children()) {
    if (!inst->is(Op::Key) && inst->name() == name) return inst;
  }
  return nullptr;
}

std::uint32_t Module::idBound() const {
  return static_cast<std::uint32_t>(state_->insts.size());
}

Inst* Module::byId(std::uint32_t id) const {
  return state_->insts.at(id).get();
}

Inst* Module::follow(std::uint32_t id) const {
  while (byId(id) == nullptr) {
    const auto merged = state_->mergedInto.find(id);
    if (merged == state_->mergedInto.end()) return nullptr;
    id = merged->second;
  }
  return byId(id);
}

Inst* Module::allocate(Op op, Inst* type, InstSpan operands) {
  // Every reader, and cloning, comes through here.
  Watch::count();
  Inst* inst = state_->insts.emplace_back(new Inst(*this, op, idBound())).get();
  inst->type_.set(type);
  inst->assignOperands(operands);
  return inst;
}

Inst* Module::create(Place place, Op op, Inst* type, InstSpan operands) {
  PASSPROOF_ASSERT(!has(op, Hoistable));
  Inst* inst = allocate(op, type, operands);
  inst->link(place);
  return inst;
}

Inst* Module::intern(Op op, InstSpan operands, Inst* type, std::uint64_t bits) {
  PASSPROOF_ASSERT(has(op, Hoistable) && has(op, IsConstant) == (type != nullptr));
  PASSPROOF_ASSERT(std::find(operands.begin(), operands.end(), nullptr) == operands.end());
  const Identity identity{op, type, bits, operands, {}};
  const std::size_t hash = identity.hash();
  if (Inst* existing = state_->find(identity, hash)) return existing;
  Inst* inst = allocate(op, type, operands);
  inst->bits_ = bits;
  inst->link(atEnd(homeScope(*inst)));
  state_->hoistables.emplace(hash, inst);
  return inst;
}

Inst* Module::string(std::string_view text) {
  const Identity identity{Op::String, nullptr, 0, {}, text};
  if (Inst* existing = state_->find(identity, identity.hash())) return existing;
  Inst* inst = allocate(Op::String, nullptr, {});
  inst->name_ = text;
  inst->link(atEnd(root()));
  state_->hoistables.emplace(identity.hash(), inst);
  return inst;
}

/// Takes a hoistable value out of the table, before its operands change or it is freed.
void Module::forget(Inst* inst) {
  const auto [first, last] =
      state_->hoistables.equal_range(identityOf(*inst, inst->operands()).hash());
  const auto entry = std::find_if(first, last, [&](const auto& it) { return it.second == inst; });
  if (entry != last) state_->hoistables.erase(entry);
}

/// Puts a hoistable value back after its operands changed. Returns it, or the one that it joined.
Inst* Module::reintern(Inst* inst) {
  const std::vector<Inst*> operands = inst->operands();
  const Identity identity = identityOf(*inst, operands);
  if (Inst* existing = state_->find(identity, identity.hash())) {
    state_->mergedInto.emplace(inst->id(), existing->id());
    replace(inst, existing);
    return existing;
  }
  state_->hoistables.emplace(identity.hash(), inst);
  rehome(inst);
  return inst;
}

void Module::rehome(Inst* inst) {
  Inst* home = homeScope(*inst);
  if (home == inst->parent()) return;
  inst->unlink();
  inst->link(atEnd(home));
  rehomeUsers(*inst);
}

void Module::rehomeUsers(const Inst& inst) {
  for (const Use* use : inst.uses()) {
    if (use->user()->has(Hoistable)) rehome(use->user());
  }
}

void Module::replaceUses(Inst* old, Inst* replacement) {
  PASSPROOF_ASSERT(replacement != nullptr);
  if (old == replacement) return;
  // A merge can free any later user, so always start again from the head of the list.
  while (Use* use = old->firstUse_) {
    Inst* user = use->user_;
    if (!user->has(Hoistable)) {
      use->set(replacement);
      continue;
    }
    PASSPROOF_ASSERT(user != replacement);
    forget(user);
    if (user->type_.value_ == old) user->type_.set(replacement);
    for (Use& operand : user->operands_) {
      if (operand.value_ == old) operand.set(replacement);
    }
    reintern(user);
  }
}

void Module::replace(Inst* old, Inst* replacement) {
  PASSPROOF_ASSERT(old != replacement);
  replaceUses(old, replacement);
  erase(old);
}

Inst* Module::replaceOperand(Inst* user, std::size_t index, Inst* value) {
  if (!user->has(Hoistable)) {
    user->setOperand(index, value);
    return user;
  }
  PASSPROOF_ASSERT(value != nullptr && value != user);
  forget(user);
  user->operands_.at(index).set(value);
  return reintern(user);
}

void Module::erase(Inst* inst) {
  eraseAll({inst});
}

void Module::eraseAll(InstSpan insts) {
  std::vector<Inst*> doomed;
  const auto doom = [&](Inst* inst) {
    if (!inst->doomed_) doomed.push_back(inst);
    inst->doomed_ = true;
  };
  for (Inst* inst : insts) doom(inst);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t index = 0; index < doomed.size(); ++index) {
    const Inst* inst = doomed[index];
    for (const Chain<Inst>& list : {inst->children(), inst->decorations(), inst->hoisted()}) {
      for (Inst* inner : list) doom(inner);
    }
    for (const Use* use : inst->uses()) {
      if (use->user()->has(Hoistable)) doom(use->user());
    }
  }
  for (Inst* inst : doomed) {
    if (inst->has(Hoistable)) forget(inst);
    inst->type_.set(nullptr);
    inst->assignOperands({});
    if (!inst->parent_->doomed_) inst->unlink();
  }
  for (const Inst* inst : doomed) {
    const bool erasedValueIsUnused = inst->uses().empty();
    PASSPROOF_ASSERT(erasedValueIsUnused);
    state_->insts[inst->id()].reset();
  }
}

} // namespace passproof::ir
