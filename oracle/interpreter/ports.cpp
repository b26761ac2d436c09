#include "passproof/oracle/interpreter/ports.h"

#include <algorithm>

#include "passproof/oracle/interpreter/program.h"

namespace passproof::oracle {
namespace {

using Words = std::vector<std::uint32_t>;

const Words* wordsUnder(const Input& input, const std::string& key) {
  const auto found = input.find(key);
  return found != input.end() ? &found->second : nullptr;
}

/// Fills the leaves of a plain value, and moves past them. Missing words count as 0.
void decode(const Type& type, std::span<const std::uint32_t>& words, Cell*& cells) {
  if (!type.isScalar()) {
    for (std::uint32_t index = 0; index < type.count; ++index) {
      decode(type.member(index), words, cells);
    }
    return;
  }
  std::uint64_t bits = 0;
  for (unsigned shift = 0; shift < type.width && !words.empty(); shift += 32) {
    bits |= std::uint64_t{words.front()} << shift;
    words = words.subspan(1);
  }
  *cells++ = {type.width == 1 ? std::min<std::uint64_t>(bits, 1) : bits & ir::lowMask(type.width)};
}

void checkFit(const Port& port, const Words* words) {
  // A stage may read fewer components than it is given.
  if (port.kind == Port::Kind::Builtin) return;
  const std::size_t count = words != nullptr ? words->size() : 0;
  const bool isArray = port.elementWords != 0;
  if (isArray ? count % port.elementWords == 0 : count == port.words) return;
  if (port.kind != Port::Kind::Argument && count <= port.words) return;
  throw ir::Error(port.key + " takes " + (isArray ? "a multiple of " : "") +
                  std::to_string(isArray ? port.elementWords : port.words) + " words, not " +
                  std::to_string(count));
}

Region& startRegion(std::vector<Region>& regions, std::size_t index, std::string_view key,
                    Region::Kind kind = Region::Kind::Other) {
  if (index == regions.size()) regions.emplace_back();
  Region& region = regions[index];
  if (region.key != key) region.key = key;
  region.kind = kind;
  region.words.clear();
  region.isOutput = false;
  region.wordsWanted = 0;
  region.wordsUsed = 0;
  return region;
}

void loadUnsized(Program& program, std::size_t input, std::span<const std::uint32_t> words,
                 std::vector<Cell>& cells) {
  const InputCells& place = program.code().inputs[input];
  const std::size_t length = words.size() / std::max(place.port->elementWords, 1U);
  const std::uint32_t room = program.roomFor(input, length * place.type->element->leafCount);
  addNewCells(program.code(), cells);
  cells[place.at] = {joinHalves(room, length)};
  Cell* leaves = &cells[room];
  while (!words.empty()) decode(*place.type->element, words, leaves);
}

} // namespace

void loadBuffers(const Interface& interface, const Input& input, std::uint32_t shown,
                 Observation& observation) {
  std::size_t count = 0;
  for (const Port& port : interface.ports) {
    if (port.kind != Port::Kind::Buffer) continue;

    Region& region = startRegion(observation.regions, count++, port.key, Region::Kind::Buffer);
    region.isOutput = port.writable;
    const Words* words = wordsUnder(input, port.key);
    region.words.resize(words != nullptr ? words->size() : port.words);
    for (std::size_t index = 0; words != nullptr && index < words->size(); ++index) {
      region.words[index].bits = (*words)[index];
    }
  }
  observation.bufferCount = count;
  for (std::uint32_t invocation = 0; invocation < shown; ++invocation) {
    for (const Port& port : interface.outputs) {
      startRegion(observation.regions, count++,
                  invocation == 0 ? port.key : port.key + "@" + std::to_string(invocation),
                  Region::Kind::Stage);
    }
  }
  startRegion(observation.regions, count++, kResultKey);
  startRegion(observation.regions, count++, kEffectsKey);
  observation.regions.resize(count);
}

void loadValues(Program& program, const Input& input, const Launch& launch,
                std::uint32_t invocation, std::vector<Cell>& cells) {
  const std::vector<InputCells>& places = program.code().inputs;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const InputCells& place = places[index];
    const std::optional<Words> own = launch.wordsOf(*place.port, invocation);
    const Words* given = own ? &*own : wordsUnder(input, place.port->key);
    checkFit(*place.port, given);
    std::span<const std::uint32_t> words;
    if (given != nullptr) words = *given;
    if (place.port->kind == Port::Kind::Spec) cells[place.isGiven] = {words.empty() ? 0U : 1U};
    if (place.type->is(ir::Op::UnsizedType)) {
      loadUnsized(program, index, words, cells);
    } else {
      Cell* leaves = &cells[place.at];
      decode(*place.type, words, leaves);
    }
  }
}

void storeResults(const Program& program, std::uint32_t invocation, const Cell* cells,
                  Observation& observation) {
  auto region = observation.regions.begin() +
                static_cast<std::ptrdiff_t>(observation.bufferCount +
                                            invocation * program.code().outputs.size());
  for (const TypedCells& output : program.code().outputs) {
    const Cell* cell = &cells[output.at];
    for (const Leaf& leaf : naturalLeaves(*output.type)) {
      // The rest of an unwritten narrow scalar's word is no more defined than it is.
      const unsigned width = leaf.type->width;
      const bool isUnwritten = cell->undefinedBits(width) == ir::lowMask(width);
      appendScalar(region->words, isUnwritten ? std::max(width, 32U) : width,
                   isUnwritten ? Cell::undefined(cell->bits) : *cell, observation.intervals);
      ++cell;
    }
    (region++)->isOutput = true;
  }
  region = observation.regions.end() - 2;
  region->isOutput = program.interface().result->leafCount != 0;
  appendValue(region->words, *program.interface().result, &cells[program.code().result],
              observation.intervals);
}

} // namespace passproof::oracle
