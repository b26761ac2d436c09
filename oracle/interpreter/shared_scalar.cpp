#include "passproof/oracle/interpreter/shared_scalar.h"

#include <algorithm>

#include "passproof/oracle/interpreter/faults.h"

namespace passproof::oracle {
namespace {

/// No buffer lies this near to null.
constexpr std::uint64_t kLeastAddress = 4096;

bool isWithin(Region& buffer, std::uint64_t byte, unsigned width) {
  const std::uint64_t words = (byte + bytesOfScalar(width) + 3) / 4;
  buffer.wordsWanted = std::max(buffer.wordsWanted, words);
  if (words > buffer.words.size()) return false;
  buffer.wordsUsed = std::max(buffer.wordsUsed, words);
  return true;
}

} // namespace

Cell distrusted(const InvocationState& state, Cell value, unsigned width) {
  const std::optional<std::uint64_t> garbling = state.shared.garbling;
  return garbling ? Cell{(value.bits ^ (*garbling * (2 * state.shared.garbled++ + 1))) &
                         ir::lowMask(width)}
                  : Cell::unknown(value.bits);
}

std::optional<SharedScalar> SharedScalar::inBuffer(InvocationState& state, std::uint32_t region,
                                                   std::uint64_t byte, unsigned width,
                                                   bool writes) {
  Region& buffer = state.observation().regions[region];
  const BufferFacts& facts = state.shared.buffers[region];
  std::optional<SharedScalar> scalar;
  if (facts.isAlias) {
    scalar = inAliases(state, byte, width, {facts.binding, !facts.isMarkedAliased});
  } else if (isWithin(buffer, byte, width)) {
    scalar = SharedScalar(state, {Spot::Kind::Buffer, facts.binding, byte / 4}, buffer.words.data(),
                          byte, width);
    scalar->mayRace_ = buffer.isOutput;
  }
  if (scalar && (!writes || buffer.isOutput)) return scalar;
  trap(state, scalar ? "a store to a readonly buffer" : kBadAccess);
  return std::nullopt;
}

std::optional<SharedScalar> SharedScalar::inAliases(InvocationState& state, std::uint64_t byte,
                                                    unsigned width, const Reference& reference) {
  const std::uint32_t region = *state.shared.aliases.region;
  Region& buffer = state.observation().regions[region];
  if (!isWithin(buffer, byte, width)) return std::nullopt;
  SharedScalar scalar(state, {Spot::Kind::Buffer, state.shared.buffers[region].binding, byte / 4},
                      buffer.words.data(), byte, width);
  scalar.reference_ = reference;
  return scalar;
}

std::optional<SharedScalar> SharedScalar::atAddress(InvocationState& state, Cell address,
                                                    unsigned width, const Reference& reference) {
  if (!steerBy(state, address, "an access through an undefined pointer")) return std::nullopt;
  if (address.bits < kLeastAddress && state.settings().isCompared) {
    trap(state, "an access through a null pointer");
    return std::nullopt;
  }
  const Aliases& aliases = state.shared.aliases;
  if (aliases.address && address.bits - *aliases.address <
                             4 * state.observation().regions[*aliases.region].words.size()) {
    if (auto scalar = inAliases(state, address.bits - *aliases.address, width, reference))
      return scalar;
  }
  for (std::uint64_t word = address.bits / 4;
       4 * word - address.bits + 3 < bytesOfScalar(width) + 3; ++word) {
    state.observation().memory.touch(4 * word, state.place());
  }
  SharedScalar scalar(state, {Spot::Kind::Address, 0, address.bits / 4}, nullptr, address.bits,
                      width);
  scalar.reference_ = reference;
  return scalar;
}

SharedScalar SharedScalar::inWorkgroup(InvocationState& state, std::uint32_t cell) {
  const Spot spot = {Spot::Kind::Workgroup, state.shared.launch.groupOf(state.number), cell};
  return {state, spot, &state.shared.workgroup.cells[cell], 0, state.code.workgroup[cell]->width};
}

Contention SharedScalar::touch(Touch access) {
  SharedState& shared = state_->shared;
  const bool hasRivals = shared.hasRivals && mayRace_;
  if (!hasRivals && !reference_) return {};
  access.invocation = state_->number;
  access.place = state_->place();
  const unsigned size = spot_.kind == Spot::Kind::Workgroup ? 4 : bytesOfScalar(width_);
  Contention all;
  Spot spot = spot_;
  for (std::uint64_t bytes = ir::lowMask(size) << byte_ % 4; bytes != 0;
       bytes >>= 4U, ++spot.index) {
    access.bytes = static_cast<std::uint8_t>(bytes & 0xFU);
    std::string& conflict = state_->observation().conflict;
    if (reference_ && conflict.empty()) conflict = shared.overlaps.touch(spot, access, *reference_);
    if (!hasRivals) continue;
    const Contention part = shared.races.touch(spot, access);
    all = {all.ofValue || part.ofValue, all.ofMemory || part.ofMemory};
  }
  return all;
}

Cell SharedScalar::read() const {
  if (spot_.kind == Spot::Kind::Workgroup) return *words_;
  return words_ != nullptr ? fetchScalar(words_, byte_, width_)
                           : state_->observation().memory.peek(byte_, width_);
}

void SharedScalar::write(Cell value) {
  Observation& seen = state_->observation();
  if (spot_.kind == Spot::Kind::Workgroup) {
    *words_ = value;
    return;
  }
  if (words_ != nullptr) {
    depositScalar(words_, byte_, width_, value, seen.intervals);
  } else {
    seen.memory.poke(byte_, width_, value, seen.intervals);
  }
  if (value.undefinedBits(width_) != ir::lowMask(width_)) seen.storedDefinedBits = true;
}

Cell SharedScalar::load(Sharing sharing) {
  return touch({.sharing = sharing}).ofValue ? distrusted(*state_, read(), width_) : read();
}

void SharedScalar::store(Sharing sharing, Cell value) {
  if (spot_.kind == Spot::Kind::Workgroup && state_->shared.launch.sharesWrites() &&
      *words_ == value)
    return;
  touch({.writes = true, .sharing = sharing});
  write(value);
}

} // namespace passproof::oracle
