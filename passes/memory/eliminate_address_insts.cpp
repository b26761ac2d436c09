#include <algorithm>
#include <unordered_map>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/analysis/aliases.h"
#include "passproof/passes/fold.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Whether this is the address of a part of something that can be loaded whole, and that no other
/// invocation can see.
bool isPrivateAddress(Inst* pointer) {
  if (!pointer->is(Op::Address)) return false;
  const ir::Space space = ir::spaceOf(pointer->type());
  return (space == ir::Space::Function || space == ir::Space::Private) &&
         !ir::isPointerTo(rootOf(pointer)->type(), Op::UnsizedType);
}

Inst* loadPart(ir::Builder builder, Inst* address) {
  return builder.extract(builder.load(rootOf(address)), pathOf(*address));
}

void storePart(ir::Builder builder, Inst* address, Inst* value) {
  Inst* root = rootOf(address);
  builder.store(root, builder.insert(builder.load(root), value, pathOf(*address)));
}

/// Whether a constant index is out of range, or may be for some length.
bool hasIndexOutOfRange(Inst* address) {
  Inst* type = ir::pointeeOf(rootOf(address)->type());
  return std::ranges::any_of(pathOf(*address), [&](Inst* step) {
    Inst* whole = std::exchange(type, ir::typeAtPath(type, {step}));
    return ir::literalBits(*step).value_or(0) != 0 && !memberIndex(whole, *step);
  });
}

/// An address may be out of range while nothing is accessed through it. This gives the same one if
/// it is in range, and otherwise some other that is.
Inst* clamped(ir::Builder builder, Inst* address) {
  ir::Module& module = address->module();
  const auto asWord = [&](Op convert, Inst* value) {
    return ir::bitWidth(value->type()) == 32 ? value
                                             : builder.emit(convert, ir::u32Type(module), {value});
  };
  const std::vector<Inst*> original = pathOf(*address);
  std::vector<Inst*> path = original;
  Inst* type = ir::pointeeOf(rootOf(address)->type());
  for (Inst*& step : path) {
    Inst* whole = std::exchange(type, ir::typeAtPath(type, {step}));
    if (memberIndex(whole, *step)) continue;
    const std::optional<std::uint64_t> count = ir::memberCount(whole);
    Inst* last =
        count ? ir::literal(ir::u32Type(module), *count - 1)
              : builder.compute(Op::Sub, {asWord(Op::UConvert, ir::resolve(whole)->operand(1)),
                                          ir::u32Const(module, 1)});
    step = builder.compute(Op::UMin, {asWord(Op::SConvert, step), last});
  }
  return path == original ? address : builder.address(rootOf(address), path);
}

/// Erases an unused address, and then those that it was derived from.
bool eraseUnusedAddress(Inst* pointer) {
  bool erased = false;
  while (pointer->is(Op::Address) && !pointer->isUsed()) {
    Inst* base = pointer->operand(0);
    pointer->module().erase(pointer);
    pointer = base;
    erased = true;
  }
  return erased;
}

Changed rewriteAccess(Inst* access) {
  Inst* address = access->operand(0);
  if (access->has(ir::Volatile) || !isPrivateAddress(address)) return Changed::No;
  const ir::Builder builder(ir::before(access));
  if (access->is(Op::Store)) {
    storePart(builder, address, access->operand(1));
    access->module().erase(access);
  } else if (access->is(Op::Load)) {
    Inst* part = loadPart(builder, address);
    part->setName(access->name());
    access->module().replace(access, part);
  } else {
    // `length` asks only for the type.
    access->setOperand(0, ir::zeroConst(ir::pointeeOf(address->type())));
  }
  return Changed::Yes;
}

/// Replaces addresses that are passed to calls by temporaries, copied in before and out after.
class ArgumentCopier {
public:
  explicit ArgumentCopier(const ir::Module& module) : calls_(module), aliases_(module, calls_) {}

  Changed rewriteCall(Inst* call) {
    Changed changed = Changed::No;
    const auto pointers =
        std::ranges::count_if(call->operands(), [](Inst* it) { return isPointer(*it); });
    for (std::size_t index = 1; index < call->operandCount(); ++index) {
      Inst* address = call->operand(index);
      if (!isPrivateAddress(address) || !isOnlyWayIn(*call, index)) continue;
      // Clamped, it could overlap an argument that it is now apart from.
      if (pointers > 1 && hasIndexOutOfRange(address)) continue;
      Inst* temporary = makeTemporary(call, address->type());
      if (temporary == nullptr) continue;

      ir::Builder builder(ir::before(call));
      for (std::size_t same = index; same < call->operandCount(); ++same) {
        if (call->operand(same) == address) call->setOperand(same, temporary);
      }
      address = clamped(builder, address);
      builder.store(temporary, loadPart(builder, address));
      builder.moveTo(ir::after(call));
      storePart(builder, address, builder.load(temporary));
      changed = Changed::Yes;
    }
    return changed;
  }

private:
  /// Whether the callee has no other way to reach the memory behind one of its arguments. The same
  /// address again does not count, as it gets the same temporary.
  bool isOnlyWayIn(const Inst& call, std::size_t index) {
    Inst* argument = call.operand(index);
    for (std::size_t other = 1; other < call.operandCount(); ++other) {
      if (call.operand(other) == argument || !isPointer(*call.operand(other))) continue;
      if (aliases_.mayOverlap(argument, call.operand(other))) return false;
    }
    return std::ranges::none_of(aliases_.globalsBehind(argument), [&](const Inst* global) {
      return funcsReaching(*global).contains(knownCallee(call));
    });
  }

  /// The functions that may come to this global by its name.
  const std::unordered_set<const Inst*>& funcsReaching(const Inst& global) {
    const auto [entry, isNew] = reaching_.try_emplace(&global);
    if (!isNew) return entry->second;
    std::vector<Inst*> funcs;
    for (const Inst* user : ir::realUsers(global)) funcs.push_back(user->scope());
    // Named in a table or a generic, it can turn up anywhere.
    if (!std::ranges::all_of(funcs, [](const Inst* scope) { return scope->is(Op::Func); })) {
      funcs = calls_.calleesFirst();
    }
    entry->second = calls_.callersOf(funcs);
    entry->second.insert(funcs.begin(), funcs.end());
    return entry->second;
  }

  /// A parameter that points into `private` needs a global. That cannot have a generic's type, and
  /// cannot serve a call that may start again before it has ended; then the result is null.
  Inst* makeTemporary(Inst* call, Inst* pointerType) const {
    if (ir::spaceOf(pointerType) == ir::Space::Function) {
      return ir::Builder(ir::before(call)).var(ir::pointeeOf(pointerType));
    }
    ir::Module& module = call->module();
    Inst* caller = call->scope();
    const bool mayReenter =
        calls_.callersOf({caller}).contains(knownCallee(*call)) || knownCallee(*call) == caller;
    if (pointerType->parent() != module.root() || mayReenter) return nullptr;
    return ir::makeGlobal(module, "argument", pointerType);
  }

  const CallGraph calls_;
  const Aliases aliases_;
  std::unordered_map<const Inst*, std::unordered_set<const Inst*>> reaching_;
};

} // namespace

/// Replaces the addresses of fields and elements, in locals and private globals, by whole values: a
/// load extracts its part, and a store loads the whole, inserts and stores it back. Nothing runs in
/// between, so aliases see no difference.
///
/// A call gets a temporary instead, copied in and out. That is only done where the callee cannot
/// reach the same memory by another argument or by name, and so cannot tell. Addresses into buffers
/// and workgroup memory stay, as do volatile accesses.
Changed eliminateAddresses(ir::Module& module) {
  ArgumentCopier copier(module);
  Changed changed = Changed::No;
  for (const Inst* func : module.funcs()) {
    for (Inst* inst : ir::snapshot(ir::descendants(*func))) {
      if (inst->is(Op::Load) || inst->is(Op::Store) || inst->is(Op::Length)) {
        changed |= rewriteAccess(inst);
      } else if (inst->is(Op::Call)) {
        changed |= copier.rewriteCall(inst);
      }
    }
    for (Inst* inst : ir::snapshot(ir::descendants(*func))) {
      if (isPrivateAddress(inst)) changed |= changedIf(eraseUnusedAddress(inst));
    }
  }
  return changed;
}

} // namespace passproof::passes
