#include "passproof/oracle/interpreter/interpreter.h"

#include <algorithm>

#include "passproof/ir/watch.h"
#include "passproof/oracle/interpreter/machine.h"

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

std::uint32_t wordUnder(const Input& input, const std::string& key, std::size_t index) {
  const Words* words = wordsUnder(input, key);
  return words != nullptr && index < words->size() ? (*words)[index] : 0;
}

Machine::Others othersOf(const Input& input) {
  return {.input = &input,
          .seed = wordUnder(input, kOthersKey, 0),
          .writeBuffers = wordUnder(input, kOthersKey, 1) != 0,
          .isAlone = wordUnder(input, "builtin.SubgroupSize", 0) <= 1 &&
                     wordUnder(input, "builtin.SubgroupLocalInvocationId", 0) == 0};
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

/// Everything is as in a new observation, except that the lists keep their memory.
void reset(Observation& observation) {
  Observation fresh = {.regions = std::move(observation.regions),
                       .sharedSeen = std::move(observation.sharedSeen),
                       .buffersSeen = std::move(observation.buffersSeen),
                       .intervals = std::move(observation.intervals),
                       .decisions = std::move(observation.decisions)};
  fresh.intervals.clear();
  fresh.decisions.clear();
  observation = std::move(fresh);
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
  return region;
}

Statics& withSpecValues(Statics& statics, const SpecValues& values) {
  statics.setSpecValues(values);
  return statics;
}

} // namespace

/// The code for one choice of the spec constants that types depend on.
struct Interpreter::Instance {
  Instance(const ir::Inst& entry, SpecValues values)
      : specValues(std::move(values)), statics(entry.module()),
        interface(interfaceOf(entry, withSpecValues(statics, specValues))),
        translator(entry, statics, interface, code), machine(code, translator, statics),
        unsizedRoom(translator.inputs().size()) {}

  [[nodiscard]] bool suits(const SpecValues& values) const {
    return std::all_of(statics.specsRead().begin(), statics.specsRead().end(),
                       [&](std::uint32_t id) {
                         if (!values.contains(id)) return !specValues.contains(id);
                         return specValues.contains(id) && specValues.at(id) == values.at(id);
                       });
  }
  void loadBuffers(const Input& input, Observation& observation) const;
  void loadValues(const Input& input);
  void storeResults(Observation& observation) const;

  SpecValues specValues;
  Statics statics;
  Interface interface;
  Code code;
  Translator translator;
  Machine machine;
  /// For each input that is an unsized array, the cells set aside for its elements.
  std::vector<CellRange> unsizedRoom;
};

void Interpreter::Instance::loadBuffers(const Input& input, Observation& observation) const {
  std::size_t count = 0;
  for (const Port& port : interface.ports) {
    if (port.kind != Port::Kind::Buffer) continue;
    startRegion(observation.buffersSeen, count, "seen." + port.key);
    Region& region = startRegion(observation.regions, count++, port.key, Region::Kind::Buffer);
    region.isOutput = port.writable;
    const Words* words = wordsUnder(input, port.key);
    region.words.resize(words != nullptr ? words->size() : port.words);
    for (std::size_t index = 0; words != nullptr && index < words->size(); ++index) {
      region.words[index].bits = (*words)[index];
    }
  }
  observation.buffersSeen.resize(count);
  for (const Port& port : interface.outputs) {
    startRegion(observation.regions, count++, port.key, Region::Kind::Stage);
  }
  startRegion(observation.regions, count++, kResultKey);
  startRegion(observation.regions, count++, kEffectsKey);
  observation.regions.resize(count);
  count = 0;
  for (const Port& port : interface.shared) startRegion(observation.sharedSeen, count++, port.key);
  observation.sharedSeen.resize(count);
}

void Interpreter::Instance::storeResults(Observation& observation) const {
  auto region = observation.regions.begin() + std::ssize(observation.buffersSeen);
  for (const TypedCells& output : translator.outputs()) {
    const Cell* cell = &code.cells[output.at];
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
  region->isOutput = interface.result->leafCount != 0;
  appendValue(region->words, *interface.result, &code.cells[translator.resultCells()],
              observation.intervals);
}

void Interpreter::Instance::loadValues(const Input& input) {
  auto room = unsizedRoom.begin();
  for (const InputCells& place : translator.inputs()) {
    const Words* given = wordsUnder(input, place.port->key);
    checkFit(*place.port, given);
    std::span<const std::uint32_t> words;
    if (given != nullptr) words = *given;
    if (place.port->kind == Port::Kind::Spec) code.cells[place.isGiven] = {words.empty() ? 0U : 1U};
    if (place.type->is(ir::Op::UnsizedType)) {
      const std::size_t length = words.size() / std::max(place.port->elementWords, 1U);
      const std::uint64_t leaves = length * place.type->element->leafCount;
      if (leaves > room->count) *room = {translator.allocate(2 * leaves), lowHalf(2 * leaves)};
      code.cells[place.at] = {joinHalves(room->at, length)};
      Cell* cells = &code.cells[room->at];
      while (!words.empty()) decode(*place.type->element, words, cells);
    } else {
      Cell* cells = &code.cells[place.at];
      decode(*place.type, words, cells);
    }
    ++room;
  }
}

Interpreter::Interpreter(const ir::Inst& entry) : entry_(entry) {}

Interpreter::~Interpreter() = default;

const Interface& Interpreter::interfaceFor(const Input& input) {
  SpecValues values = specValuesOf(input);
  if (instance_ == nullptr || !instance_->suits(values)) {
    instance_ = std::make_unique<Instance>(entry_, std::move(values));
  } else if (values != instance_->specValues) {
    instance_->statics.setSpecValues(values);
    instance_->specValues = std::move(values);
  }
  return instance_->interface;
}

bool Interpreter::shapesTypes(const std::string& key) const {
  if (instance_ == nullptr) return false;
  const std::vector<std::uint32_t>& ids = instance_->statics.specsRead();
  return std::any_of(ids.begin(), ids.end(),
                     [&](std::uint32_t id) { return key == "spec." + std::to_string(id); });
}

void Interpreter::run(const Input& input, const RunSettings& settings, Observation& observation) {
  ir::Watch::poll();
  interfaceFor(input);
  reset(observation);
  instance_->loadBuffers(input, observation);
  instance_->loadValues(input);
  instance_->machine.run(settings, othersOf(input), observation);
  if (observation.finished() && !observation.discarded) instance_->storeResults(observation);
}

} // namespace passproof::oracle
