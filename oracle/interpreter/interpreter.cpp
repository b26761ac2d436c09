#include "passproof/oracle/interpreter/interpreter.h"

#include <algorithm>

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

/// Adds the leaves of a plain value to the result, and moves past them.
void encode(const Type& type, const Cell*& cells, Observation& observation) {
  if (!type.isScalar()) {
    for (std::uint32_t index = 0; index < type.count; ++index) {
      encode(type.member(index), cells, observation);
    }
    return;
  }
  std::vector<Cell>& words = observation.regions[observation.regions.size() - 2].words;
  const std::size_t at = words.size();
  words.resize(at + wordCount(type));
  depositScalar(&words[at], 0, type.width, *cells++, observation.intervals);
}

void checkFit(const Port& port, const Words* words) {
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
                       .intervals = std::move(observation.intervals),
                       .decisions = std::move(observation.decisions)};
  fresh.intervals.clear();
  fresh.decisions.clear();
  observation = std::move(fresh);
}

Region& startRegion(Observation& observation, std::size_t index, std::string_view key) {
  if (index == observation.regions.size()) observation.regions.emplace_back();
  Region& region = observation.regions[index];
  if (region.key != key) region.key = key;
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
    Region& region = startRegion(observation, count++, port.key);
    region.isOutput = port.writable;
    const Words* words = wordsUnder(input, port.key);
    region.words.resize(words != nullptr ? words->size() : port.words);
    for (std::size_t index = 0; words != nullptr && index < words->size(); ++index) {
      region.words[index].bits = (*words)[index];
    }
  }
  startRegion(observation, count++, kResultKey).isOutput = interface.result->leafCount != 0;
  startRegion(observation, count++, kVolatileKey);
  observation.regions.resize(count);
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
  const Interface& interface = interfaceFor(input);
  reset(observation);
  instance_->loadBuffers(input, observation);
  instance_->loadValues(input);
  instance_->machine.run(settings, observation);
  if (!observation.finished()) return;
  const Cell* result = &instance_->code.cells[instance_->translator.resultCells()];
  encode(*interface.result, result, observation);
}

} // namespace passproof::oracle
