#include "passproof/ir/spirv/in/promises.h"

#include <vector>

#include <fmt/format.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/classes.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/spirv/newer.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

using outside::Promise;

/// The variable, parameter or global that a pointer of the IR leads into.
const Inst& baseOfPointer(const Inst* pointer) {
  while (pointer->is(Op::Address)) pointer = pointer->operand(0);
  return *pointer;
}

bool isMereNote(const Inst& effect) {
  const outside::Operation operation = outside::parse(effect.operand(0)->name()).operation;
  return std::holds_alternative<Promise>(operation) ||
         std::holds_alternative<outside::Quiet>(operation);
}

bool breaksPurity(const Inst& inst, Purity purity) {
  if (inst.is(Op::Load) || inst.is(Op::Store)) {
    const Inst& base = baseOfPointer(inst.operand(0));
    const Effects allowed = base.is(Op::Var)     ? Effects::Any
                            : base.is(Op::Param) ? purity.own
                                                 : purity.onGlobals();
    return allowed >= (inst.is(Op::Store) ? Effects::Reads : Effects::None);
  }
  if (inst.is(Op::Observe)) return purity.onGlobals() == Effects::None;
  return inst.has(IsEffect) && !(inst.is(Op::Effect) && isMereNote(inst));
}

void promiseBufferAt(Locals& locals, Id pointer) {
  using enum spv::Op;
  const Index& index = locals.index();
  if (Inst* isInRange = locals.placingOf(pointer).isInRange)
    outside::emitPromise(locals.builder(), Promise::InRange, {isInRange});
  const Chained chain = locals.chainOf(pointer);
  const Id variable = chain.root->result();
  const auto binding = index.find(variable, spv::Decoration::Binding);
  if (!binding || !chain.root->is(OpVariable)) return;
  if (static_cast<spv::StorageClass>((*chain.root)[0]) == spv::StorageClass::UniformConstant)
    return;
  const Instruction* block = &index.definition(index.definition(chain.root->type())[1]);
  if (!block->is(OpTypeStruct)) {
    block = &index.definition((*block)[0]);
    if (chain.firstIndex != 0) {
      const std::uint32_t set = index.find(variable, spv::Decoration::DescriptorSet).value_or(0);
      promiseDescriptor(locals.builder(), u32Const(locals.module(), set << 16U | *binding),
                        locals.value(chain.firstIndex), locals.isNonUniform(pointer));
    }
  }
  if (index.restricts() && isAnyPartMarked(index, variable, *block, spv::Decoration::Restrict) &&
      index.sharesBinding(variable)) {
    outside::emitPromise(locals.builder(), Promise::Distinct, {});
  }
}

} // namespace

Effects effectsAllowedBy(const Instruction& function) {
  const std::uint32_t control = function[0];
  if (const std::uint32_t other = foreignBits(Qualifier::FunctionControl, control)) {
    refuse(function, fmt::format("function control {:#x}", other));
  }
  if ((control & static_cast<std::uint32_t>(spv::FunctionControlMask::Const)) != 0)
    return Effects::None;
  return (control & static_cast<std::uint32_t>(spv::FunctionControlMask::Pure)) != 0
             ? Effects::Reads
             : Effects::Any;
}

void promisePurity(Inst& func, Purity purity) {
  if (purity.onGlobals() == Effects::Any) return;
  for (const Inst* block : func.children()) {
    for (Inst* inst : block->body().toVector()) {
      if (!breaksPurity(*inst, purity)) continue;
      Builder builder(before(inst));
      outside::emitPromise(builder, Promise::Pure, {boolConst(func.module(), false)});
    }
  }
}

void promiseAccess(Builder& builder, AccessFlags flags, bool reads, bool writes) {
  if (reads && (flags & kUnreadable) != 0) {
    outside::emitPromise(builder, Promise::Readable, {boolConst(builder.module(), false)});
  }
  if (writes && (flags & kUnwritable) != 0) {
    outside::emitPromise(builder, Promise::Writable, {boolConst(builder.module(), false)});
  }
}

void promiseAlignment(Builder& builder, Inst* address, std::uint64_t bytes) {
  if (bytes <= 1) return;
  Inst* excess = builder.compute(Op::And, {address, literal(address->type(), bytes - 1)});
  outside::emitPromise(builder, Promise::Aligned,
                       {builder.compute(Op::Eq, {excess, literal(address->type(), 0)})});
}

void promiseOfResult(Locals& locals, const Instruction& source, Inst* result) {
  using enum spv::Decoration;
  const spirv::Index& index = locals.index();
  if (const auto bytes = index.find(source.result(), Alignment);
      bytes && result->type()->is(Op::IntType)) {
    promiseAlignment(locals.builder(), result, *bytes);
  }
  if (!index.has(source.result(), Uniform) && !index.has(source.result(), UniformId)) return;
  if (result->type()->is(Op::PtrType)) refuse(source, "decoration Uniform on a pointer");
  if (const auto id = index.find(source.result(), UniformId)) {
    if (literalBits(*locals.value(*id)) != static_cast<std::uint64_t>(spv::Scope::Subgroup)) {
      refuse(source, "decoration UniformId with another scope than Subgroup");
    }
  }
  outside::emitPromise(locals.builder(), Promise::Uniform, {result});
}

void promiseDescriptor(Builder& builder, Inst* binding, Inst* place, bool isNonUniform) {
  const bool isKnownBinding = binding->is(Op::Const);
  if (!isKnownBinding || literalBits(*place) != 0)
    outside::emitPromise(builder, Promise::Descriptor, {binding, place});
  if (!isNonUniform && !(isKnownBinding && place->is(Op::Const))) {
    outside::emitPromise(builder, Promise::Uniform, {binding, place});
  }
}

void promiseBuffers(Locals& locals, const Instruction& source) {
  using enum spv::Op;
  const bool accesses = source.is(OpLoad) || source.is(OpStore) || source.is(OpCopyMemory) ||
                        source.is(OpArrayLength) || isAtomic(source.opcode()) ||
                        source.is(kCooperativeLoad) || source.is(kCooperativeStore);
  if (accesses) promiseBufferAt(locals, source[0]);
  if (source.is(OpCopyMemory)) promiseBufferAt(locals, source[1]);
}

void promiseDistinctArguments(Locals& locals, const Instruction& call) {
  const Index& index = locals.index();
  struct Passed {
    const Instruction* root;
    bool isAliased;
  };
  const auto isLocal = [&](const Instruction& root) {
    return root.is(spv::Op::OpVariable) && !index.isDefined(root.result());
  };
  std::vector<Passed> passed;
  bool mayOverlap = false;
  std::size_t position = 0;
  for (const Instruction& param : index.function(call[0])) {
    if (!param.is(spv::Op::OpFunctionParameter)) continue;
    const Id argument = call[++position];
    if (!locals.value(argument)->type()->is(Op::PtrType)) continue;
    const Passed next{locals.chainOf(argument).root,
                      index.has(param.result(), spv::Decoration::Aliased)};
    // The callee may use a global itself, and an aliased parameter may be any other.
    const Id root = next.root->result();
    mayOverlap =
        mayOverlap ||
        (!next.isAliased && (index.isDefined(root) ||
                             (!isLocal(*next.root) && index.has(root, spv::Decoration::Aliased))));
    for (const Passed& earlier : passed) {
      mayOverlap =
          mayOverlap || (earlier.root == next.root && !(earlier.isAliased && next.isAliased));
    }
    passed.push_back(next);
  }
  // A callee reaches its callers' locals only through its parameters.
  const bool isOnlyWayIn =
      passed.size() == 1 &&
      spaceOf(locals.value(passed.front().root->result())->type()) == Space::Function;
  if (mayOverlap && !isOnlyWayIn) outside::emitPromise(locals.builder(), Promise::Distinct, {});
}

} // namespace passproof::ir::spirv
