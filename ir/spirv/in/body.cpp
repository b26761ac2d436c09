#include "passproof/ir/spirv/in/body.h"

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

BodyImporter::BodyImporter(Definitions& definitions, const FloatRules& rules,
                           std::function<Inst*(Id)> callee)
    : definitions_(definitions), index_(definitions.index()), rules_(rules),
      callee_(std::move(callee)), builder_(Place()) {}

Inst* BodyImporter::value(Id id) {
  const auto local = values_.find(id);
  return local != values_.end() ? local->second.value : definitions_.value(id);
}

const Instruction& BodyImporter::originalOf(Id id) {
  if (const auto local = values_.find(id); local != values_.end()) return *local->second.original;
  definitions_.value(id);
  return index_.definition(id);
}

void BodyImporter::bind(const Instruction& source, Inst* result) {
  if (!result->has(Hoistable) && result->name().empty())
    result->setName(index_.name(source.result()));
  const Instruction& original = source.is(spv::Op::OpCopyObject) ? originalOf(source[0]) : source;
  if (!values_.emplace(source.result(), Local{result, &original}).second)
    refuse(source, "a second definition of one id");
}

void BodyImporter::bindMove(const Instruction& source, Inst* result) {
  using spv::Decoration;
  const Id id = source.result();
  if (result->type()->is(Op::PtrType)) {
    index_.allowOnly(id, {Decoration::RelaxedPrecision, Decoration::Volatile, Decoration::Aliased,
                          Decoration::NonWritable});
  } else {
    index_.allowOnly(id, {Decoration::RelaxedPrecision});
    if (index_.has(id, Decoration::RelaxedPrecision) && definitions_.holdsNumbers(source.type())) {
      result = relax(builder_, source, result);
    }
  }
  bind(source, result);
}

void BodyImporter::bindParam(const Instruction& source, Inst* param) {
  param->setName(index_.name(source.result()));
  bindMove(source, param);
}

Flags BodyImporter::memoryOperands(const Instruction& source, std::size_t& position) {
  using enum spv::MemoryAccessShift;
  if (position >= source.size()) return 0;
  const std::uint32_t given = source[position++];
  const auto has = [given](spv::MemoryAccessShift shift) {
    return (given >> static_cast<unsigned>(shift) & 1U) != 0;
  };
  if (const std::uint32_t other = given & ~lowMask(static_cast<unsigned>(NonPrivatePointer) + 1)) {
    refuse(source, fmt::format("memory operand {:#x}", other));
  }
  if (has(Aligned)) ++position;
  std::string order = has(NonPrivatePointer) ? " shared" : "";
  for (const spv::MemoryAccessShift kind : {MakePointerAvailable, MakePointerVisible}) {
    if (!has(kind)) continue;
    order += fmt::format(" {} in scope {}", kind == MakePointerVisible ? "visible" : "available",
                         settingAt(*this, source, position++));
  }
  // The Vulkan memory model orders such an access with those of other invocations.
  if (!order.empty()) outside::emitBarrier(builder_, outside::Quiet{order.substr(1)}, 0);
  return has(spv::MemoryAccessShift::Volatile) ? Flags{ir::Volatile} : Flags{0};
}

BodyImporter::Access BodyImporter::pointer(const Instruction& source, Id id) {
  Access access{.pointer = value(id), .flags = definitions_.accessFlags(id)};
  if (!access.pointer->type()->is(Op::PtrType)) refuse(source, "an operand that is no pointer");
  if (const auto found = inherited_.find(id); found != inherited_.end())
    access.flags |= found->second;
  // The precision of an image is that of what is read from it, which says so itself.
  if ((access.flags & Relaxed) != 0 && !definitions_.holdsNumbers(originalOf(id).type())) {
    access.flags &= ~Relaxed;
  }
  return access;
}

Inst* BodyImporter::relaxAccessed(const Instruction& source, Access access, Inst* value) {
  if ((access.flags & Relaxed) != 0) return relax(builder_, source, value);
  return relaxFields(builder_, source, value, [this](const Inst& keyOrType) {
    return (definitions_.accessFlags(keyOrType) & Relaxed) != 0;
  });
}

void BodyImporter::noteAccess(Inst* pointer, AccessFlags flags, Inst* stored) {
  const Space space = spaceOf(pointer->type());
  const auto note = [&](const std::string& kind) {
    outside::emitQuiet(builder_, kind + (stored != nullptr ? " store" : " load"),
                       stored != nullptr ? std::vector{stored} : std::vector<Inst*>());
  };
  if (isBuffer(space)) {
    if ((flags & (stored != nullptr ? kUnwritable : kUnreadable)) != 0) note("forbidden");
  } else if (space != Space::Workgroup && (flags & Volatile) != 0) {
    note("volatile");
  }
}

AccessFlags BodyImporter::flagsOf(const Instruction& source, Access access) const {
  const AccessFlags within = definitions_.accessFlags(*pointeeOf(access.pointer->type()));
  // An access in the IR is volatile as a whole, but a pass may drop that of the plain members.
  if ((within & kPartlyVolatile) != 0 && (access.flags & Volatile) == 0) {
    refuse(source, "an access to a whole struct of which only some members are Volatile");
  }
  return access.flags | within;
}

Inst* BodyImporter::load(const Instruction& source, Access access) {
  const AccessFlags flags = flagsOf(source, access);
  noteAccess(access.pointer, flags, nullptr);
  Inst* loaded = builder_.load(access.pointer);
  loaded->setFlags(flags & Volatile);
  if (source.result() != 0) loaded->setName(index_.name(source.result()));
  return relaxAccessed(source, access, loaded);
}

void BodyImporter::store(const Instruction& source, Access access, Inst* stored) {
  Inst* pointee = pointeeOf(access.pointer->type());
  // `--relax-struct-store` lets the two differ in layout.
  if (stored->type() != pointee) stored = builder_.emit(Op::Relayout, pointee, {stored});
  // Elsewhere only a load can tell, and that is relaxed itself.
  if (isBuffer(spaceOf(access.pointer->type()))) stored = relaxAccessed(source, access, stored);
  const AccessFlags flags = flagsOf(source, access);
  noteAccess(access.pointer, flags, stored);
  builder_.store(access.pointer, stored)->setFlags(flags & Volatile);
}

Inst* BodyImporter::variable(const Instruction& source) {
  Inst* type = definitions_.type(source.type());
  if (!type->is(Op::PtrType) || spaceOf(type) != Space::Function)
    refuse(source, "a result of the wrong type");
  return builder_.var(pointeeOf(type), source.size() > 1 ? value(source[1]) : nullptr);
}

Inst* BodyImporter::accessChain(const Instruction& source) {
  if (pointsToDescriptors(*this, source[0])) return indexDescriptors(*this, source);
  Access base = pointer(source, source[0]);
  Inst* type = pointeeOf(base.pointer->type());
  std::vector<Inst*> path;
  for (const Id id : source.from(1)) {
    Inst* step = value(id);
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

Inst* BodyImporter::arrayLength(const Instruction& source) {
  Inst* block = pointer(source, source[0]).pointer;
  Inst* array = builder_.address(block, {stepInto(source, pointeeOf(block->type()), source[1])});
  return builder_.emit(Op::Length, definitions_.type(source.type()), {array});
}

void BodyImporter::copyMemory(const Instruction& source) {
  Access to = pointer(source, source[0]);
  if (pointsToDescriptors(*this, source[1])) {
    return store(source, to, loadDescriptors(*this, source, source[1]));
  }
  Access from = pointer(source, source[1]);
  std::size_t position = 2;
  const Flags first = memoryOperands(source, position);
  to.flags |= first;
  from.flags |= position < source.size() ? memoryOperands(source, position) : first;
  store(source, to, load(source, from));
}

Inst* BodyImporter::call(const Instruction& source) {
  Inst* callee = callee_(source[0]);
  std::vector<Inst*> arguments;
  for (const Instruction& param : index_.function(source[0])) {
    if (param.is(spv::Op::OpLabel)) break;
    if (!param.is(spv::Op::OpFunctionParameter)) continue;
    const Id id = source[1 + arguments.size()];
    arguments.push_back(value(id));
    // The callee is imported once, so it cannot learn more of a pointer than its parameter says.
    if (arguments.back()->type()->is(Op::PtrType) &&
        (pointer(source, id).flags & (Volatile | Relaxed) &
         ~definitions_.accessFlags(param.result())) != 0) {
      refuse(source, "a Volatile or RelaxedPrecision pointer for a parameter that is not");
    }
  }
  if (arguments.size() + 1 != source.size()) refuse(source, "too many arguments");
  Inst* result = builder_.call(callee, arguments);
  // On a function, the decoration speaks of its result.
  const bool relaxed = index_.has(source[0], spv::Decoration::RelaxedPrecision);
  return relaxed ? relax(builder_, source, result) : result;
}

void BodyImporter::translate(const Instruction& source) {
  using enum spv::Op;
  if (index_.isDebug(source) || translateAddressed(*this, source)) return;
  const auto accessWithOperands = [&](std::size_t position) {
    Access access = pointer(source, source[0]);
    access.flags |= memoryOperands(source, position);
    return access;
  };
  switch (source.opcode()) {
  case OpVariable: return bindMove(source, variable(source));
  case OpAccessChain:
  case OpInBoundsAccessChain: return bindMove(source, accessChain(source));
  case OpArrayLength: return bindMove(source, arrayLength(source));
  case OpLoad:
    if (pointsToDescriptors(*this, source[0])) {
      return bindMove(source, loadDescriptors(*this, source, source[0]));
    }
    return bindMove(source, load(source, accessWithOperands(1)));
  case OpFunctionCall: return bindMove(source, call(source));
  case OpCopyMemory: return copyMemory(source);
  case OpStore: {
    const Access access = accessWithOperands(2);
    return store(source, access, value(source[1]));
  }
  case OpCopyObject: {
    Inst* original = value(source[0]);
    return bindMove(source, original->type()->is(Op::PtrType) ? accessChain(source) : original);
  }
  default:
    for (const auto translateOutside :
         {translateImage, translateSharedAccess, translateInvocations, translateRayQuery}) {
      if (translateOutside(*this, source)) return;
    }
    const Operation::Context context{
        .index = index_,
        .rules = rules_,
        .builder = builder_,
        .value = [this](Id id) { return value(id); },
        .type = [this](Id id) { return definitions_.type(id); },
        .store = [&](Id id, Inst* stored) { store(source, pointer(source, id), stored); }};
    bind(source, translateOperation(context, source));
  }
}

} // namespace passproof::ir::spirv
