#include <algorithm>

#include "passproof/fuzz/generator/body.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

// Output word 0 takes the sum of `main`, and the rest of the first half its other results. Any
// function may read and update the second half.

namespace passproof::fuzz::generator {
namespace {

constexpr std::uint32_t kFirstSharedOutput = kOutputWords / 2;

} // namespace

void Body::loadInputs(std::uint32_t count) {
  for (std::uint32_t at = 0; at < count; ++at) {
    add(builder_.load(builder_.address(program_.input, {u32(at)})));
  }
}

void Body::copyToOutputs() {
  while (nextOutput_ < kFirstSharedOutput - 1) {
    Inst* copied = word();
    builder_.store(builder_.address(program_.output, {u32(nextOutput_++)}), copied);
  }
}

Inst* Body::newVariable(Inst* type) {
  Inst* initial = value(type);
  const bool declaredWithIt = source_.percent(30);
  Inst* var = builder_.var(type, declaredWithIt ? initial : nullptr);
  if (!declaredWithIt) builder_.store(var, initial);
  pointers_.push_back(var);
  return var;
}

Inst* Body::pickPointer() {
  if (!program_.globals.empty() && (pointers_.empty() || source_.percent(35))) {
    return source_.pick(program_.globals);
  }
  return pointers_.empty() ? newVariable(types().data()) : source_.pick(pointers_);
}

/// Whole variables may alias. Part of one is passed only `alone`, as the call's one pointer, so
/// that copying it in and out is legal. SPIR-V takes parameters not to alias at all.
Inst* Body::pointerArgument(Inst* type, std::vector<Inst*>& passed, bool alone) {
  const bool mayAlias = !program_.settings.forVulkan;
  const bool isGlobal = ir::spaceOf(type) == ir::Space::Private;
  std::vector<Inst*> candidates = isGlobal ? program_.globals : std::vector<Inst*>();
  candidates.insert(candidates.end(), pointers_.begin(), pointers_.end());

  std::vector<Inst*> whole;
  for (Inst* pointer : candidates) {
    const bool again = std::find(passed.begin(), passed.end(), pointer) != passed.end();
    if (ir::sameType(pointer->type(), type) && (mayAlias || !again)) whole.push_back(pointer);
  }
  if (!whole.empty() && (isGlobal || source_.percent(55))) {
    return passed.emplace_back(source_.pick(whole));
  }
  Inst* pointee = ir::pointeeOf(type);
  // SPIR-V cannot pass a part until that has been lowered.
  alone = alone && program_.settings.focus == Focus::None;
  if (!alone || source_.percent(50)) return passed.emplace_back(newVariable(pointee));

  for (Inst* pointer : pointers_) {
    if (ir::spaceOf(pointer->type()) != ir::Space::Function) continue;
    if (ir::slang::out::isEnum(ir::pointeeOf(pointer->type()))) continue;
    for (const ir::Member& field : ir::fieldsOf(ir::pointeeOf(pointer->type()))) {
      if (ir::sameType(field.type, pointee)) return builder_.address(pointer, {field.key});
    }
  }
  Inst* array = ir::arrayType(pointee, 2);
  Inst* var = newVariable(array);
  return builder_.address(var, {index(array, u32(2))});
}

void Body::variableStatement() {
  newVariable(source_.percent(40) ? types().array() : types().data());
  storeStatement();
}

void Body::loadStatement() {
  Inst* pointer = pickPointer();
  Inst* pointee = ir::pointeeOf(pointer->type());
  if (isComposite(pointee) && source_.percent(70))
    pointer = builder_.address(pointer, path(pointee));
  add(builder_.load(pointer));
}

void Body::storeStatement() {
  Inst* pointer = pickPointer();
  // One address for a whole path, or a chain of them.
  while (isComposite(ir::pointeeOf(pointer->type())) && source_.percent(70)) {
    pointer = builder_.address(pointer, path(ir::pointeeOf(pointer->type())));
  }
  Inst* type = ir::pointeeOf(pointer->type());
  if (!canMake(type)) return;
  Inst* stored = value(type);
  if (ir::isIntLike(type) && source_.percent(60)) {
    Inst* old = add(builder_.load(pointer));
    stored = builder_.compute(source_.pick({Op::Add, Op::Xor, Op::Sub}), {old, stored});
  }
  builder_.store(pointer, stored);
}

void Body::bufferStatement() {
  const std::uint32_t kind = source_.below(4);
  if (kind == 0) return writeOutput(word());
  if (kind == 1) {
    const std::uint32_t shared = source_.between(kFirstSharedOutput, kFirstSharedOutput + 1);
    add(builder_.load(builder_.address(program_.output, {u32(shared)})));
    return;
  }
  Inst* at = index(ir::pointeeOf(program_.input->type()), u32(kInputWords));
  add(builder_.load(builder_.address(program_.input, {at})));
}

void Body::writeOutput(Inst* word) {
  const bool isMain = func_->decoration(Op::EntryPoint) != nullptr;
  if (isMain && nextOutput_ < kFirstSharedOutput && source_.percent(50)) {
    builder_.store(builder_.address(program_.output, {u32(nextOutput_++)}), word);
    return;
  }
  Inst* at = u32(source_.between(kFirstSharedOutput, kFirstSharedOutput + 1));
  if (source_.percent(20)) {
    at = builder_.compute(Op::Or, {masked(this->word(), kFirstSharedOutput - 1), at});
  }
  Inst* pointer = builder_.address(program_.output, {at});
  builder_.store(pointer, builder_.compute(Op::Add, {builder_.load(pointer), word}));
}

void Body::slotStatement() {
  constexpr std::size_t kMostSlots = 4;
  if (slots_.size() == 1 || (slots_.size() < kMostSlots && source_.percent(30))) {
    return addSlot(value(types().data()));
  }
  const std::size_t slot = source_.between(1, static_cast<std::uint32_t>(slots_.size()) - 1);
  Inst* old = add(read(slot));
  // Two slots that trade values make block arguments that must be assigned all at once.
  if (slot > 1 && ir::sameType(slots_[slot - 1].type, old->type()) && source_.percent(60)) {
    write(slot, read(slot - 1));
    return write(slot - 1, old);
  }
  write(slot, add(make(ir::resolve(old->type()), 1)));
}

} // namespace passproof::fuzz::generator
