#include "passproof/fuzz/generator/body/memory.h"

#include <algorithm>

#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

Inst* pickPointer(Body& body) {
  if (!body.program().globals.empty() &&
      (body.pool().pointers().empty() || body.source().percent(35))) {
    return body.source().pick(body.program().globals);
  }
  return body.pool().pointers().empty() ? newVariable(body, body.types().data())
                                        : body.source().pick(body.pool().pointers());
}

} // namespace

Inst* newVariable(Body& body, Inst* type) {
  Inst* initial = chooseValue(body, type);
  const bool declaredWithIt = body.source().percent(30);
  Inst* var = body.builder().var(type, declaredWithIt ? initial : nullptr);
  if (!declaredWithIt) body.builder().store(var, initial);
  body.pool().addPointer(var);
  return var;
}

Inst* pointerArgument(Body& body, Inst* type, std::vector<Inst*>& passed, bool alone) {
  const bool mayAlias = !body.settings().forVulkan;
  const bool isGlobal = ir::spaceOf(type) == ir::Space::Private;
  std::vector<Inst*> candidates = isGlobal ? body.program().globals : std::vector<Inst*>();
  candidates.insert(candidates.end(), body.pool().pointers().begin(), body.pool().pointers().end());

  std::vector<Inst*> whole;
  for (Inst* pointer : candidates) {
    const bool again = std::find(passed.begin(), passed.end(), pointer) != passed.end();
    if (ir::sameType(pointer->type(), type) && (mayAlias || !again)) whole.push_back(pointer);
  }
  if (!whole.empty() && (isGlobal || body.source().percent(55))) {
    return passed.emplace_back(body.source().pick(whole));
  }
  Inst* pointee = ir::pointeeOf(type);
  // SPIR-V cannot pass a part until that has been lowered.
  alone = alone && body.settings().focus == Focus::None;
  if (!alone || body.source().percent(50)) return passed.emplace_back(newVariable(body, pointee));

  for (Inst* pointer : body.pool().pointers()) {
    if (ir::spaceOf(pointer->type()) != ir::Space::Function) continue;
    if (ir::slang::out::isEnum(ir::pointeeOf(pointer->type()))) continue;
    for (const ir::Member& field : ir::fieldsOf(ir::pointeeOf(pointer->type()))) {
      if (ir::sameType(field.type, pointee)) return body.builder().address(pointer, {field.key});
    }
  }
  Inst* array = ir::arrayType(pointee, 2);
  Inst* var = newVariable(body, array);
  return body.builder().address(var, {chooseIndex(body, array, body.u32(2))});
}

void variableStatement(Body& body) {
  newVariable(body, body.source().percent(40) ? body.types().array() : body.types().data());
  storeStatement(body);
}

void loadStatement(Body& body) {
  Inst* pointer = pickPointer(body);
  Inst* pointee = ir::pointeeOf(pointer->type());
  if (isComposite(pointee) && body.source().percent(70)) {
    pointer = body.builder().address(pointer, choosePath(body, pointee));
  }
  body.pool().add(body.builder().load(pointer));
}

void storeStatement(Body& body) {
  Inst* pointer = pickPointer(body);
  // One address for a whole path, or a chain of them.
  while (isComposite(ir::pointeeOf(pointer->type())) && body.source().percent(70)) {
    pointer = body.builder().address(pointer, choosePath(body, ir::pointeeOf(pointer->type())));
  }
  Inst* type = ir::pointeeOf(pointer->type());
  if (!canMake(body, type)) return;
  Inst* stored = chooseValue(body, type);
  if (ir::isIntLike(type) && body.source().percent(60)) {
    Inst* old = body.pool().add(body.builder().load(pointer));
    stored = body.builder().compute(body.source().pick({Op::Add, Op::Xor, Op::Sub}), {old, stored});
  }
  body.builder().store(pointer, stored);
}

void slotStatement(Body& body) {
  constexpr std::size_t kMostSlots = 4;
  if (body.slots().size() == 1 || (body.slots().size() < kMostSlots && body.source().percent(30))) {
    return body.slots().add(chooseValue(body, body.types().data()));
  }
  const std::size_t slot =
      body.source().between(1, static_cast<std::uint32_t>(body.slots().size()) - 1);
  Inst* old = body.pool().add(body.slots().read(slot));
  // Two slots that trade values make block arguments that must be assigned all at once.
  if (slot > 1 && ir::sameType(body.slots().type(slot - 1), old->type()) &&
      body.source().percent(60)) {
    body.slots().write(slot, body.slots().read(slot - 1));
    return body.slots().write(slot - 1, old);
  }
  body.slots().write(slot, body.pool().add(makeValue(body, ir::resolve(old->type()), 1)));
}

} // namespace passproof::fuzz::generator
