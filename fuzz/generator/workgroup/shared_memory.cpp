#include "passproof/fuzz/generator/workgroup/shared_memory.h"

#include "passproof/ir/outside/emit.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/spirv/out/writer.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

namespace outside = ir::outside;
using ir::spirv::word;
using Semantics = spv::MemorySemanticsMask;

constexpr std::uint32_t kWorkgroupScope = word(spv::Scope::Workgroup);

std::uint32_t semanticsFor(std::uint32_t covered, Semantics order = Semantics::AcquireRelease) {
  return word(order) |
         ((covered & ir::kCoversWorkgroup) != 0 ? word(Semantics::WorkgroupMemory) : 0) |
         ((covered & ir::kCoversStorage) != 0 ? word(Semantics::UniformMemory) : 0);
}

std::uint32_t deviceScope(const Workgroup& workgroup) {
  return word(workgroup.hasVulkanModel ? spv::Scope::QueueFamily : spv::Scope::Device);
}

} // namespace

Turns eitherOf(Turns first, const Turns& second) {
  for (std::size_t region = 0; region < first.size(); ++region) {
    if (second[region] == Turn() || second[region] == first[region]) continue;
    first[region] = first[region] == Turn() ? second[region] : Turn{Turn::Kind::Mixed};
  }
  return first;
}

SharedMemory::SharedMemory(Body& body, std::vector<Region> regions, Turns turns)
    : body_(body), regions_(std::move(regions)), turns_(std::move(turns)),
      self_(builtinWord(body.builder(), "LocalInvocationIndex")) {}

std::uint32_t SharedMemory::coverOf(std::size_t region) const {
  return regions_[region].layout == Region::Layout::Buffer ? ir::kCoversStorage
                                                           : ir::kCoversWorkgroup;
}

void SharedMemory::claim(std::size_t region, Turn turn) {
  if (turns_[region] != Turn() && turns_[region] != turn) barrier(coverOf(region));
  turns_[region] = turn;
}

void SharedMemory::returnTo(const Turns& start) {
  const Turns either = eitherOf(start, turns_);
  std::uint32_t covered = 0;
  for (std::size_t region = 0; region < start.size(); ++region) {
    if (either[region] != start[region]) covered |= coverOf(region);
  }
  if (covered != 0) barrier(covered);
}

void SharedMemory::barrier(std::uint32_t covered) {
  ByteSource& source = body_.source();
  ir::Builder& builder = body_.builder();
  if (source.percent(20)) covered = ir::kCoversWorkgroup | ir::kCoversStorage;
  const std::uint32_t scope = source.percent(20) ? deviceScope(workgroup()) : kWorkgroupScope;
  if (source.percent(12)) {
    outside::emitSpirvBarrier(builder, {}, scope, semanticsFor(covered, Semantics::Release));
    outside::emitSpirvBarrier(builder, kWorkgroupScope, kWorkgroupScope, 0);
    outside::emitSpirvBarrier(builder, {}, scope, semanticsFor(covered, Semantics::Acquire));
  } else {
    if (source.percent(10)) memoryBarrier();
    outside::emitSpirvBarrier(builder, kWorkgroupScope, scope, semanticsFor(covered));
  }
  for (std::size_t region = 0; region < turns_.size(); ++region) {
    if ((coverOf(region) & covered) != 0) turns_[region] = {};
  }
}

void SharedMemory::subgroupBarrier(std::size_t region) {
  const std::uint32_t scope = word(spv::Scope::Subgroup);
  outside::emitSpirvBarrier(body_.builder(), scope, scope, semanticsFor(coverOf(region)));
}

void SharedMemory::memoryBarrier() {
  const std::uint32_t scope =
      body_.source().percent(50) ? deviceScope(workgroup()) : kWorkgroupScope;
  outside::emitSpirvBarrier(body_.builder(), {}, scope, semanticsFor(body_.source().between(1, 3)));
}

Inst* SharedMemory::address(std::size_t region, Inst* slot) {
  ir::Builder& builder = body_.builder();
  Inst* pointer = regions_[region].pointer;
  switch (regions_[region].layout) {
  case Region::Layout::Words: return builder.address(pointer, {slot});
  case Region::Layout::Lanes: {
    if (slot->is(Op::Const)) {
      return builder.address(
          pointer, {body_.u32(word(slot->bits() / 2)), body_.u32(word(slot->bits() % 2))});
    }
    Inst* element = builder.compute(Op::LShr, {slot, body_.u32(1)});
    return builder.address(pointer, {element, builder.compute(Op::And, {slot, body_.u32(1)})});
  }
  case Region::Layout::Field:
    return builder.address(pointer,
                           {ir::fieldsOf(ir::pointeeOf(pointer->type())).back().key, slot});
  case Region::Layout::Buffer: {
    Inst* group = builtinAxis(builder, "WorkgroupId", 0);
    Inst* first = builder.compute(Op::Mul, {group, body_.u32(workgroup().size)});
    return builder.address(pointer, {builder.compute(Op::Add, {first, slot})});
  }
  case Region::Layout::Single: break;
  }
  return pointer;
}

Inst* SharedMemory::load(std::size_t region, Inst* slot) {
  Inst* loaded = body_.builder().load(address(region, slot));
  outside::setSharing(loaded, regions_[region].sharing);
  return loaded;
}

void SharedMemory::store(std::size_t region, Inst* slot, Inst* value) {
  outside::setSharing(body_.builder().store(address(region, slot), value),
                      regions_[region].sharing);
}

Inst* SharedMemory::atomic(outside::AtomicKind kind, Inst* pointer, std::vector<Inst*> operands) {
  const bool isInBuffer = ir::spaceOf(pointer->type()) == ir::Space::Storage;
  outside::Atomic operation{kind, {isInBuffer ? deviceScope(workgroup()) : kWorkgroupScope, 0}};
  if (kind == outside::AtomicKind::Compare) operation.unequal = 0;
  operands.insert(operands.begin(), pointer);
  return outside::emit(body_.builder(), Op::Atomic, ir::u32Type(body_.module()), operation,
                       operands);
}

} // namespace passproof::fuzz::generator
