// The machine's steps that reach outside one invocation: images, barriers, atomics and discards.

#include <algorithm>
#include <charconv>
#include <optional>

#include "passproof/oracle/interpreter/lanes.h"
#include "passproof/oracle/interpreter/machine.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;

/// Of one variable or buffer, over all barriers. What comes later is still compared at the end.
constexpr std::size_t kMostWordsSeen = 1U << 14U;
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

/// A small number that another invocation might have left.
Cell leftByOthers(const Type& type, std::uint64_t hash) {
  if (!type.is(Op::FloatType)) return {hash % (type.width == 1 ? 2 : 4)};
  return {ir::floatToBits(0.25 * static_cast<double>(1 + hash % 16), type.width)};
}

Cell negativeOf(Cell value, unsigned width) {
  const std::uint64_t bits = (0 - value.bits) & ir::lowMask(width);
  if (value.doubt == 0) return {bits};
  return value.isLoose() ? Cell::unknown(bits) : Cell::undefined(bits);
}

/// What the barrier of this kind covers that starts at this word of a list of effects, if one does.
std::optional<std::uint64_t> barrierAt(std::span<const Cell> effects, std::size_t at,
                                       std::uint32_t kind) {
  const bool isThere = at + 2 < effects.size() && effects[at + 1].bits == kind &&
                       effects[at].bits == static_cast<std::uint64_t>(EffectKind::Barrier);
  return isThere ? std::optional(effects[at + 2].bits) : std::nullopt;
}

std::optional<Op> updateNamed(std::string_view word) {
  for (const Op op : {Op::Add, Op::Sub, Op::SMin, Op::UMin, Op::SMax, Op::UMax, Op::And, Op::Or,
                      Op::Xor, Op::FAdd, Op::FMin, Op::FMax}) {
    if (ir::info(op).text == word) return op;
  }
  return std::nullopt;
}

} // namespace

void Machine::recordVolatile(const Step& step, const Region& buffer, std::uint64_t offset) {
  const bool writes = step.action == Action::Write;
  std::vector<Cell>& list =
      beginEffect(*observation_, writes ? EffectKind::Store : EffectKind::Load);
  list.push_back({nameOfBuffer(buffer.key)});
  list.push_back({offset});
  appendScalar(list, step.width, code_.cells[step.c], observation_->intervals);
}

void Machine::recordValue(const TypedCells& value) {
  appendValue(observation_->regions.back().words, *value.type, &code_.cells[value.at],
              observation_->intervals);
}

void Machine::recordArguments(const NamedStep& named, std::size_t first) {
  const std::size_t end = named.operands.size() - (named.subtracts ? 1 : 0);
  for (std::size_t index = first; index < end; ++index) recordValue(named.operands[index]);
  if (!named.subtracts) return;
  const TypedCells last = named.operands.back();
  appendScalar(observation_->regions.back().words, last.type->width,
               negativeOf(code_.cells[last.at], last.type->width), {});
}

bool Machine::performNamed(const Step& step) {
  const NamedStep& named = code_.named[step.a];
  countSteps(8);
  const bool isSilent = named.verb == Verb::Quiet || observation_->discarded;
  if (isSilent && ir::has(named.op, ir::NoResult)) return true;
  if (named.verb >= Verb::Peek && named.verb <= Verb::Alter) return accessByAddress(named);
  switch (named.op) {
  case Op::Atomic: atomic(named, step); break;
  case Op::Barrier: barrier(named); break;
  case Op::Effect: effect(named); break;
  default: evaluateNamed(named);
  }
  return true;
}

void Machine::effect(const NamedStep& named) {
  beginEffect(*observation_, EffectKind::Other).push_back({named.code});
  recordArguments(named, 0);
  if (named.verb >= Verb::Sample) textures_.write(named, code_.cells.data());
  observation_->storedDefinedBits = true;
}

bool Machine::accessByAddress(const NamedStep& named) {
  const Cell address = code_.cells[named.operands[0].at];
  if (!steerBy(address, "an access through an undefined pointer")) return false;
  AddressedMemory& memory = observation_->memory;
  if (named.verb == Verb::Peek) {
    code_.cells[named.result.at] = memory.peek(address.bits, named.result.type->width);
    return true;
  }
  if (named.verb == Verb::Alter) effect(named);
  // An atomic with nothing but an address is a load.
  if (named.operands.size() == 1) return true;
  const TypedCells value = named.operands[1];
  const Cell stored = named.verb == Verb::Poke ? code_.cells[value.at] : Cell::unknown(0);
  memory.poke(address.bits, value.type->width, stored, observation_->intervals);
  observation_->storedDefinedBits = true;
  return true;
}

void Machine::evaluateNamed(const NamedStep& named) {
  const Cell* cells = code_.cells.data();
  const std::span<Cell> result(&code_.cells[named.result.at], named.result.type->leafCount);
  if (named.verb == Verb::Alone && others_.isAlone) {
    std::copy_n(cells + named.operands.front().at, result.size(), result.begin());
    return;
  }
  if (named.verb >= Verb::Sample) {
    const Textures::Lanes lanes = textures_.evaluate(named, cells, *observation_);
    std::copy_n(lanes.begin(), result.size(), result.begin());
  } else {
    // Where nothing is known, this invocation's own value is the likeliest to keep the run going.
    const auto own = std::find_if(
        named.operands.begin() + (named.operands.empty() || named.verb == Verb::Alone ? 0 : 1),
        named.operands.end(), [&](const TypedCells& it) { return it.type == named.result.type; });
    const bool takesOwn = named.op == Op::Collective && own != named.operands.end();
    for (std::size_t leaf = 0; leaf < result.size(); ++leaf) {
      result[leaf] = named.verb == Verb::Zero
                         ? Cell{}
                         : Cell::unknown(takesOwn ? cells[own->at + leaf].bits : 0);
    }
  }
  const bool meetsUndefined = std::ranges::any_of(named.operands, [cells](const TypedCells& it) {
    return std::any_of(cells + it.at, cells + it.at + it.type->leafCount, [](Cell cell) {
      return cell.doubt != 0 && !cell.isLoose() && !cell.isAnyNan();
    });
  });
  if (meetsUndefined && settings_.role == Role::After) observation_->dependsOnChoice = true;
  for (Cell& cell : result) {
    if (settings_.nearestFloats) cell.doubt = 0;
    if (!meetsUndefined || settings_.role == Role::After) continue;
    const bool isUndefined = named.op != Op::Collective || settings_.nearestFloats;
    cell = isUndefined ? Cell::undefined(cell.bits) : Cell::unknown(cell.bits);
  }
}

void Machine::barrier(const NamedStep& named) {
  std::uint64_t covered = code_.cells[named.operands.front().at].bits;
  if (settings_.role == Role::After) {
    const auto partner =
        barrierAt(settings_.effectsBefore, observation_->regions.back().words.size(), named.code);
    if (!partner && named.word == "memory") return;
    covered &= partner.value_or(covered);
  }
  std::vector<Cell>& list = beginEffect(*observation_, EffectKind::Barrier);
  list.insert(list.end(), {Cell{named.code}, Cell{covered}});
  ++meetings_;
  if ((covered & ir::kCoversWorkgroup) != 0) shareWorkgroup();
  if ((covered & ir::kCoversStorage) != 0) shareBuffers();
}

/// The new values do not depend on which variable it is, as no name for that outlives every pass.
void Machine::shareWorkgroup() {
  const std::uint64_t round = Choice::scramble(joinHalves(others_.seed, meetings_));
  auto seen = observation_->sharedSeen.begin();
  for (const SharedCells& variable : translator_.shared()) {
    Cell* cells = &code_.cells[variable.at];
    std::vector<Cell>& words = (seen++)->words;
    const bool isKept = words.size() < kMostWordsSeen;
    if (!isKept && others_.seed == 0) continue;
    for (std::size_t index = 0; index < variable.leaves.size(); ++index) {
      const Type& type = *variable.leaves[index].type;
      const bool isOutput = variable.isRead[index] || settings_.nearestFloats;
      const Cell shown = isOutput ? cells[index] : Cell::unknown(cells[index].bits);
      if (isKept) appendScalar(words, type.width, shown, observation_->intervals);
      if (others_.seed != 0) cells[index] = leftByOthers(type, Choice::scramble(round + index));
    }
    countSteps(variable.leaves.size() / 4);
  }
}

/// The others put back the first contents, with the lowest bit flipped at every other meeting.
void Machine::shareBuffers() {
  for (std::size_t index = 0; index < observation_->buffersSeen.size(); ++index) {
    Region& buffer = observation_->regions[index];
    if (!buffer.isOutput) continue;
    std::vector<Cell>& seen = observation_->buffersSeen[index].words;
    if (seen.size() < kMostWordsSeen)
      seen.insert(seen.end(), buffer.words.begin(), buffer.words.end());
    countSteps(buffer.words.size() / 4);
    if (!others_.writeBuffers) continue;
    const auto first = others_.input->find(buffer.key);
    for (std::size_t word = 0; word < buffer.words.size(); ++word) {
      const std::uint32_t bits = first != others_.input->end() ? first->second[word] : 0;
      buffer.words[word] = {bits ^ (meetings_ & 1U)};
    }
  }
}

void Machine::recordPlace(const TypedCells& pointer) {
  const std::uint64_t bits = code_.cells[pointer.at].bits;
  std::uint64_t name = kWorkgroupPlace;
  std::uint64_t offset = lowHalf(bits);
  if (ir::isBuffer(pointer.type->space)) {
    name = nameOfBuffer(observation_->regions[highHalf(bits)].key);
  } else {
    for (const SharedCells& variable : translator_.shared()) {
      if (bits >= variable.at && bits < variable.at + variable.leaves.size()) {
        offset = variable.leaves[bits - variable.at].offset;
      }
    }
  }
  std::vector<Cell>& list = observation_->regions.back().words;
  list.insert(list.end(), {Cell{name}, Cell{offset}});
}

/// The result's cell holds what was loaded, and `step.to` takes what will be stored.
void Machine::atomic(const NamedStep& named, const Step& step) {
  Cell& old = code_.cells[named.result.at];
  Cell& fresh = code_.cells[step.to];
  const Type& type = *named.result.type;
  if (observation_->discarded) {
    fresh = old;
    old = Cell::undefined(settings_.choice.valueFor(named.result.at) & ir::lowMask(type.width));
    return;
  }
  const std::span<const TypedCells> arguments = std::span(named.operands).subspan(1);
  // A compiler may delete an unused load, so one cannot be a fault by itself.
  if (named.word == "load") return;
  beginEffect(*observation_, EffectKind::Atomic).push_back({named.code});
  recordPlace(named.operands.front());
  recordValue(named.result);
  recordArguments(named, 1);
  ++meetings_;
  if (others_.seed != 0)
    old = leftByOthers(type, Choice::scramble(joinHalves(others_.seed, meetings_)));

  const auto width = static_cast<std::uint8_t>(type.width);
  const auto apply = [&](Op op, std::uint8_t resultWidth, const TypedCells& argument) {
    const Step update = {.action = actionOf(op),
                         .width = width,
                         .resultWidth = resultWidth,
                         .flags = isIntegerOp(op) ? ir::Flags{0} : ir::kVulkanFloat,
                         .a = named.result.at,
                         .b = argument.at};
    return Lane(update, code_.cells.data(), step.to, settings_, *observation_).evaluate();
  };
  const std::optional<Op> op = updateNamed(named.word);
  if (arguments.size() == 1 && op && isIntegerOp(*op) == type.is(Op::IntType)) {
    fresh = apply(*op, width, arguments[0]);
  } else if (arguments.size() == 1 && (named.word == "store" || named.word == "exchange")) {
    fresh = code_.cells[arguments[0].at];
  } else if (arguments.size() == 2 && named.word == "compare") {
    const Cell isEqual = apply(Op::Eq, 1, arguments[1]);
    fresh = isEqual.bits != 0 ? code_.cells[arguments[0].at] : old;
    if (isEqual.doubt != 0) fresh = Cell::unknown(fresh.bits);
  } else {
    fresh = old = Cell::unknown(old.bits);
  }
  if (settings_.nearestFloats && fresh.isLoose()) fresh.doubt = 0;
}

} // namespace passproof::oracle
