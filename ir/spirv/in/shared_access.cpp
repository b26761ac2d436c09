// Barriers and atomics.

#include <array>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

constexpr auto kAtomicNames = std::to_array<std::pair<spv::Op, std::string_view>>({
    {spv::Op::OpAtomicLoad, "load"},
    {spv::Op::OpAtomicStore, "store"},
    {spv::Op::OpAtomicExchange, "exchange"},
    {spv::Op::OpAtomicCompareExchange, "compare"},
    {spv::Op::OpAtomicIIncrement, "add"},
    {spv::Op::OpAtomicIDecrement, "sub"},
    {spv::Op::OpAtomicIAdd, "add"},
    {spv::Op::OpAtomicISub, "sub"},
    {spv::Op::OpAtomicSMin, "smin"},
    {spv::Op::OpAtomicUMin, "umin"},
    {spv::Op::OpAtomicSMax, "smax"},
    {spv::Op::OpAtomicUMax, "umax"},
    {spv::Op::OpAtomicAnd, "and"},
    {spv::Op::OpAtomicOr, "or"},
    {spv::Op::OpAtomicXor, "xor"},
    {spv::Op::OpAtomicFAddEXT, "fadd"},
    {spv::Op::OpAtomicFMinEXT, "fmin"},
    {spv::Op::OpAtomicFMaxEXT, "fmax"},
});

std::uint32_t coveredBy(std::uint64_t semantics) {
  const auto names = [semantics](spv::MemorySemanticsMask memory) {
    return (semantics & static_cast<std::uint32_t>(memory)) != 0;
  };
  return (names(spv::MemorySemanticsMask::WorkgroupMemory) ? kCoversWorkgroup : 0) |
         (names(spv::MemorySemanticsMask::UniformMemory) ? kCoversStorage : 0);
}

void addBarrier(BodyImporter& body, const std::string& name, std::uint32_t covered) {
  emitNamed(body.builder(), Op::Barrier, nullptr, name, {u32Const(body.module(), covered)});
}

void translateBarrier(BodyImporter& body, const Instruction& source) {
  const bool waits = source.is(spv::Op::OpControlBarrier);
  const auto waitsFor = waits ? std::optional(settingAt(body, source, 0)) : std::nullopt;
  const std::uint64_t scope = settingAt(body, source, waits ? 1 : 0);
  spirv::addBarrier(body.builder(), waitsFor, scope, settingAt(body, source, waits ? 2 : 1));
}

void translateAtomic(BodyImporter& body, const Instruction& source) {
  using enum spv::Op;
  const std::uint64_t scope = settingAt(body, source, 1);
  const std::uint64_t semantics = settingAt(body, source, 2);
  const bool compares = source.is(OpAtomicCompareExchange);
  const std::string name =
      atomicName(source.opcode(), scope, semantics, compares ? settingAt(body, source, 3) : 0);
  std::vector<Inst*> arguments;
  for (const Id id : source.from(compares ? 4 : 3)) arguments.push_back(body.value(id));
  if (source.is(OpAtomicIIncrement) || source.is(OpAtomicIDecrement)) {
    Inst* type = body.definitions().type(source.type());
    if (!type->is(Op::IntType)) refuse(source, "a result of the wrong type");
    arguments.push_back(literal(type, 1));
  }

  // One that orders other memory too is a barrier for that.
  const std::uint32_t covered = coveredBy(semantics);
  if (covered != 0) addBarrier(body, "memory before an atomic", covered);
  Inst* result = nullptr;
  if (const Instruction& origin = body.originalOf(source[0]); origin.is(OpImageTexelPointer)) {
    result = imageAtomic(body, origin, name, arguments);
  } else if (isAddress(body, source[0])) {
    Inst* type = body.definitions().type(body.typeOf(source[0])[1]);
    arguments.insert(arguments.begin(), body.value(source[0]));
    emitNamed(body.builder(), Op::Effect, nullptr, "alter " + name, arguments);
    result = emitNamed(body.builder(), Op::Observe, type, "altered number", {});
  } else {
    Inst* pointer = body.value(source[0]);
    if (!pointer->type()->is(Op::PtrType)) refuse(source, "an operand that is no pointer");
    arguments.insert(arguments.begin(), pointer);
    result = emitNamed(body.builder(), Op::Atomic, pointeeOf(pointer->type()), name, arguments);
  }
  if (covered != 0) addBarrier(body, "memory after an atomic", covered);
  if (source.result() != 0) body.bindMove(source, result);
}

} // namespace

void addBarrier(Builder& builder, std::optional<std::uint64_t> waitsFor, std::uint64_t scope,
                std::uint64_t semantics) {
  const std::string kind = waitsFor ? fmt::format("control {}", *waitsFor) : "memory";
  emitNamed(builder, Op::Barrier, nullptr,
            fmt::format("{} scope {} semantics {:#x}", kind, scope, semantics),
            {u32Const(builder.module(), coveredBy(semantics))});
}

std::string atomicName(spv::Op opcode, std::uint64_t scope, std::uint64_t semantics,
                       std::uint64_t unequal) {
  std::string name;
  for (const auto& [atomic, verb] : kAtomicNames) {
    if (atomic == opcode) name = fmt::format("{} scope {} semantics {:#x}", verb, scope, semantics);
  }
  if (opcode == spv::Op::OpAtomicCompareExchange) name += fmt::format(" else {:#x}", unequal);
  return name;
}

std::uint64_t settingAt(BodyImporter& body, const Instruction& source, std::size_t index) {
  const std::optional<std::uint64_t> bits = literalBits(*body.value(source[index]));
  if (!bits) refuse(source, "a scope or memory semantics that is no constant");
  return *bits;
}

bool translateSharedAccess(BodyImporter& body, const Instruction& source) {
  using enum spv::Op;
  switch (source.opcode()) {
  case OpControlBarrier:
  case OpMemoryBarrier: translateBarrier(body, source); return true;
  case OpBeginInvocationInterlockEXT: addBarrier(body, "begin interlock", 0); return true;
  case OpEndInvocationInterlockEXT: addBarrier(body, "end interlock", 0); return true;
  default: break;
  }
  for (const auto& row : kAtomicNames) {
    if (!source.is(row.first)) continue;
    translateAtomic(body, source);
    return true;
  }
  return false;
}

} // namespace passproof::ir::spirv
