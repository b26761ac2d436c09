#include "passproof/ir/spirv/in/pointers.h"

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

Pointers::Access Pointers::pointer(const Instruction& source, Id id) {
  Access access{.pointer = locals_.value(id), .flags = definitions_.accessFlags(id)};
  if (!access.pointer->type()->is(Op::PtrType)) refuse(source, "an operand that is no pointer");
  if (const auto found = inherited_.find(id); found != inherited_.end())
    access.flags |= found->second;
  access.isReadOnly =
      (access.flags & kUnwritable) != 0 && !isBuffer(spaceOf(access.pointer->type())) &&
      locals_.index().has(locals_.chainOf(id).root->result(), spv::Decoration::NonWritable);
  const auto storage = static_cast<spv::StorageClass>(locals_.typeOf(id)[0]);
  access.isOfStage =
      storage == spv::StorageClass::Output || storage == spv::StorageClass::TaskPayloadWorkgroupEXT;
  // The precision of an image is that of what is read from it, which says so itself.
  if ((access.flags & Relaxed) != 0 && !definitions_.holdsNumbers(locals_.originalOf(id).type())) {
    access.flags &= ~Relaxed;
  }
  return access;
}

Pointers::Access Pointers::accessWithOperands(const Instruction& source, std::size_t position) {
  Access access = pointer(source, source[0]);
  access.operands = memoryOperands(locals_, source, position);
  return access;
}

Inst* Pointers::relaxAccessed(const Instruction& source, Access access, Inst* value) {
  if ((access.flags & Relaxed) != 0) return relax(builder_, source, value);
  return relaxFields(builder_, source, value, [this](const Inst& keyOrType) {
    return (definitions_.accessFlags(keyOrType) & Relaxed) != 0;
  });
}

void Pointers::noteAccess(Inst* pointer, AccessFlags flags, Inst* stored) {
  const Space space = spaceOf(pointer->type());
  if (isBuffer(space)) {
    promiseAccess(builder_, flags, stored == nullptr, stored != nullptr);
  } else if (space != Space::Workgroup && (flags & Volatile) != 0) {
    outside::emitQuiet(builder_, stored != nullptr ? "volatile store" : "volatile load",
                       stored != nullptr ? std::vector{stored} : std::vector<Inst*>());
  }
}

void Pointers::qualify(Inst* made, const Access& access, AccessFlags flags) {
  made->setFlags(flags & Volatile);
  if (access.isOfStage) return;
  outside::setSharing(made,
                      access.operands.sharing(locals_.index(), spaceOf(access.pointer->type()),
                                              flags, made->is(Op::Store)));
}

AccessFlags Pointers::flagsOf(const Instruction& source, Access access) const {
  access.flags |= access.operands.flags;
  const AccessFlags within = definitions_.accessFlags(*pointeeOf(access.pointer->type()));
  // An access in the IR is volatile as a whole, but a pass may drop that of the plain members.
  if ((within & kPartlyVolatile) != 0 && (access.flags & Volatile) == 0) {
    refuse(source, "an access to a whole struct of which only some members are Volatile");
  }
  if ((within & kPartlyCoherent) != 0 && (access.flags & kCoherent) == 0 &&
      isBuffer(spaceOf(access.pointer->type()))) {
    refuse(source, "an access to a whole struct of which only some members are Coherent");
  }
  return access.flags | within;
}

Inst* Pointers::load(const Instruction& source, Access access) {
  const AccessFlags flags = flagsOf(source, access);
  noteAccess(access.pointer, flags, nullptr);
  Inst* loaded = builder_.load(access.pointer);
  qualify(loaded, access, flags);
  if (source.result() != 0) loaded->setName(locals_.index().name(source.result()));
  return relaxAccessed(source, access, loaded);
}

void Pointers::store(const Instruction& source, Access access, Inst* stored) {
  Inst* pointee = pointeeOf(access.pointer->type());
  // `--relax-struct-store` lets the two differ in layout.
  if (stored->type() != pointee) stored = builder_.emit(Op::Relayout, pointee, {stored});
  // Elsewhere only a load can tell, and that is relaxed itself.
  if (isBuffer(spaceOf(access.pointer->type()))) stored = relaxAccessed(source, access, stored);
  const AccessFlags flags = flagsOf(source, access);
  noteAccess(access.pointer, flags, stored);
  // Inlining stores a variable's first value in it again, which changes no byte.
  const bool isFirstValue =
      access.pointer->is(Op::Var) && access.pointer->operands() == std::vector{stored};
  if (access.isReadOnly && !isFirstValue) promiseAccess(builder_, kUnwritable, false, true);
  qualify(builder_.store(access.pointer, stored), access, flags);
}

Inst* Pointers::variable(const Instruction& source) {
  Inst* type = definitions_.type(source.type());
  if (!type->is(Op::PtrType) || spaceOf(type) != Space::Function)
    refuse(source, "a result of the wrong type");
  return builder_.var(pointeeOf(type), source.size() > 1 ? locals_.value(source[1]) : nullptr);
}

Inst* Pointers::accessChain(const Instruction& source, std::size_t leftOut) {
  if (pointsToDescriptors(locals_, source[0])) return indexDescriptors(locals_, source);
  Access base = pointer(source, source[0]);
  Inst* type = pointeeOf(base.pointer->type());
  std::vector<Inst*> path;
  for (const Id id : source.from(1).first(source.size() - 1 - leftOut)) {
    Inst* step = locals_.value(id);
    if (type->is(Op::Struct)) {
      step = stepInto(source, type, literalBits(*step).value_or(UINT64_MAX));
      base.flags |= definitions_.accessFlags(*step);
    }
    type = typeAtPath(type, {step});
    if (type == nullptr) refuse(source, "an index that does not fit");
    path.push_back(step);
  }
  if (base.flags != 0) inherited_[source.result()] = base.flags;
  return path.empty() ? base.pointer : builder_.address(base.pointer, path);
}

Inst* Pointers::arrayLength(const Instruction& source) {
  Inst* block = pointer(source, source[0]).pointer;
  Inst* array = builder_.address(block, {stepInto(source, pointeeOf(block->type()), source[1])});
  return builder_.emit(Op::Length, definitions_.type(source.type()), {array});
}

void Pointers::copyMemory(const Instruction& source) {
  Access to = pointer(source, source[0]);
  if (pointsToDescriptors(locals_, source[1])) {
    return store(source, to, loadDescriptors(locals_, source, source[1]));
  }
  Access from = pointer(source, source[1]);
  std::size_t position = 2;
  to.operands = memoryOperands(locals_, source, position);
  from.operands =
      position < source.size() ? memoryOperands(locals_, source, position) : to.operands;
  store(source, to, load(source, from));
}

Inst* Pointers::translateValue(const Instruction& source) {
  using enum spv::Op;
  switch (source.opcode()) {
  case OpVariable: return variable(source);
  case OpAccessChain:
  case OpInBoundsAccessChain: return accessChain(source);
  case OpArrayLength: return arrayLength(source);
  case OpLoad:
    if (pointsToDescriptors(locals_, source[0])) return loadDescriptors(locals_, source, source[0]);
    return load(source, accessWithOperands(source, 1));
  case OpCopyObject: {
    Inst* original = locals_.value(source[0]);
    return original->type()->is(Op::PtrType) ? accessChain(source) : original;
  }
  default: return nullptr;
  }
}

bool Pointers::translate(const Instruction& source) {
  if (source.is(spv::Op::OpCopyMemory)) {
    copyMemory(source);
  } else if (source.is(spv::Op::OpStore)) {
    const Access access = accessWithOperands(source, 2);
    store(source, access, locals_.value(source[1]));
  } else if (Inst* result = translateValue(source)) {
    locals_.bindMove(source, result);
  } else {
    return false;
  }
  return true;
}

} // namespace passproof::ir::spirv
