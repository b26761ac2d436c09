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

/// A scope or a mask of memory semantics.
std::uint64_t settingAt(BodyImporter& body, const Instruction& source, std::size_t index) {
  const std::optional<std::uint64_t> bits = literalBits(*body.value(source[index]));
  if (!bits) refuse(source, "a scope or memory semantics that is no constant");
  return *bits;
}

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
  const std::string kind = waits ? fmt::format("control {}", settingAt(body, source, 0)) : "memory";
  const std::uint64_t scope = settingAt(body, source, waits ? 1 : 0);
  const std::uint64_t semantics = settingAt(body, source, waits ? 2 : 1);
  addBarrier(body, fmt::format("{} scope {} semantics {:#x}", kind, scope, semantics),
             coveredBy(semantics));
}

void translateAtomic(BodyImporter& body, const Instruction& source, std::string_view verb) {
  using enum spv::Op;
  const std::uint64_t scope = settingAt(body, source, 1);
  const std::uint64_t semantics = settingAt(body, source, 2);
  std::string name = fmt::format("{} scope {} semantics {:#x}", verb, scope, semantics);
  const bool compares = source.is(OpAtomicCompareExchange);
  if (compares) name += fmt::format(" else {:#x}", settingAt(body, source, 3));
  std::vector<Inst*> arguments;
  for (const Id id : source.from(compares ? 4 : 3)) arguments.push_back(body.value(id));
  if (source.is(OpAtomicIIncrement) || source.is(OpAtomicIDecrement)) {
    Inst* type = body.definitions().type(source.type());
    if (!type->is(Op::IntType)) refuse(source, "a result of the wrong type");
    arguments.push_back(literal(type, 1));
  }

  // One that orders other memory too is a barrier for that.
  const std::uint32_t covered = coveredBy(semantics);
  if (covered != 0) addBarrier(body, "before an atomic", covered);
  Inst* result = nullptr;
  if (const Instruction& origin = body.originalOf(source[0]); origin.is(OpImageTexelPointer)) {
    result = imageAtomic(body, origin, name, arguments);
  } else {
    Inst* pointer = body.value(source[0]);
    if (!pointer->type()->is(Op::PtrType)) refuse(source, "an operand that is no pointer");
    arguments.insert(arguments.begin(), pointer);
    result = emitNamed(body.builder(), Op::Atomic, pointeeOf(pointer->type()), name, arguments);
  }
  if (covered != 0) addBarrier(body, "after an atomic", covered);
  if (source.result() != 0) body.bindMove(source, result);
}

} // namespace

bool translateSharedAccess(BodyImporter& body, const Instruction& source) {
  using enum spv::Op;
  switch (source.opcode()) {
  case OpControlBarrier:
  case OpMemoryBarrier: translateBarrier(body, source); return true;
  case OpBeginInvocationInterlockEXT: addBarrier(body, "begin interlock", 0); return true;
  case OpEndInvocationInterlockEXT: addBarrier(body, "end interlock", 0); return true;
  default: break;
  }
  for (const auto& [opcode, verb] : kAtomicNames) {
    if (!source.is(opcode)) continue;
    translateAtomic(body, source, verb);
    return true;
  }
  return false;
}

} // namespace passproof::ir::spirv
