#include "passproof/oracle/interpreter/effects.h"

#include <charconv>

namespace passproof::oracle {
namespace {

constexpr std::uint64_t kWorkgroupPlace = UINT32_MAX;

/// A buffer as one word that means the same in both programs: its set, then its binding.
std::uint64_t nameOfBuffer(const std::string& key) {
  std::uint64_t set = 0xFFFF;
  std::uint64_t binding = 0xFFFF;
  const char* end = key.data() + key.size();
  const char* dot = std::from_chars(key.data(), end, set).ptr;
  if (dot != end && *dot == '.') std::from_chars(dot + 1, end, binding);
  return lowHalf(set << 16U | binding);
}

std::vector<Cell>& beginEffect(Observation& observation, EffectKind kind) {
  Region& list = observation.regions.back();
  list.isOutput = true;
  list.words.push_back({static_cast<std::uint64_t>(kind)});
  return list.words;
}

Cell negativeOf(Cell value, unsigned width) {
  const std::uint64_t bits = (0 - value.bits) & ir::lowMask(width);
  if (value.doubt == 0) return {bits};
  return value.isLoose() ? Cell::unknown(bits) : Cell::undefined(bits);
}

void recordValue(InvocationState& state, const TypedCells& value) {
  appendValue(state.observation().regions.back().words, *value.type, &state.cells[value.at],
              state.observation().intervals);
}

/// The operands from `first` on.
void recordArguments(InvocationState& state, const NamedStep& named, std::size_t first) {
  const std::size_t end = named.operands.size() - (named.subtracts ? 1 : 0);
  for (std::size_t index = first; index < end; ++index) recordValue(state, named.operands[index]);
  if (!named.subtracts) return;
  const TypedCells last = named.operands.back();
  appendScalar(state.observation().regions.back().words, last.type->width,
               negativeOf(state.cells[last.at], last.type->width), {});
}

void recordPlace(InvocationState& state, const TypedCells& pointer) {
  const std::uint64_t bits = state.cells[pointer.at].bits;
  std::uint64_t name = kWorkgroupPlace;
  std::uint64_t offset = lowHalf(bits);
  if (ir::isBuffer(pointer.type->space)) {
    name = nameOfBuffer(state.observation().regions[highHalf(bits)].key);
  } else {
    for (const SharedCells& variable : state.code.shared) {
      if (bits >= variable.at && bits < variable.at + variable.leaves.size()) {
        offset = variable.leaves[bits - variable.at].offset;
      }
    }
  }
  std::vector<Cell>& list = state.observation().regions.back().words;
  list.insert(list.end(), {Cell{name}, Cell{offset}});
}

} // namespace

void recordVolatile(InvocationState& state, const Step& step, const Region& buffer,
                    std::uint64_t offset) {
  const bool writes = step.action == Action::Write;
  std::vector<Cell>& list =
      beginEffect(state.observation(), writes ? EffectKind::Store : EffectKind::Load);
  list.push_back({nameOfBuffer(buffer.key)});
  list.push_back({offset});
  appendScalar(list, step.width, state.cells[step.c], state.observation().intervals);
}

void recordEffect(InvocationState& state, const NamedStep& named) {
  beginEffect(state.observation(), EffectKind::Other).push_back({named.code});
  recordArguments(state, named, 0);
  state.observation().storedDefinedBits = true;
}

void recordAtomic(InvocationState& state, const NamedStep& named) {
  beginEffect(state.observation(), EffectKind::Atomic).push_back({named.code});
  recordPlace(state, named.operands.front());
  recordValue(state, named.result);
  recordArguments(state, named, 1);
}

void recordBarrier(InvocationState& state, const NamedStep& named, std::uint64_t covered) {
  std::vector<Cell>& list = beginEffect(state.observation(), EffectKind::Barrier);
  list.insert(list.end(), {Cell{named.code}, Cell{covered}});
}

std::optional<std::uint64_t> coveredBefore(const InvocationState& state, const NamedStep& barrier) {
  const std::span<const Cell> effects = state.settings().effectsBefore;
  const std::size_t at = state.observation().regions.back().words.size();
  const bool isThere = at + 2 < effects.size() && effects[at + 1].bits == barrier.code &&
                       effects[at].bits == static_cast<std::uint64_t>(EffectKind::Barrier);
  return isThere ? std::optional(effects[at + 2].bits) : std::nullopt;
}

} // namespace passproof::oracle
