#include "passproof/oracle/explain/named_values.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "passproof/oracle/explain/scalars.h"
#include "passproof/oracle/interpreter/interpreter.h"

namespace passproof::oracle {
namespace {

constexpr std::size_t kMostValues = 256;

struct Bits {
  std::uint64_t value = 0;
  bool isUndefined = false;
  bool operator==(const Bits&) const = default;
};

Bits bitsAt(const std::vector<Word>& words, const ScalarPlace& place) {
  Bits bits;
  for (unsigned byte = 0;
       byte < bytesOfScalar(place.type->width) && (place.byte + byte) / 4 < words.size(); ++byte) {
    const Word& word = words[(place.byte + byte) / 4];
    const auto shift = static_cast<unsigned>((place.byte + byte) % 4 * 8);
    bits.value |= std::uint64_t{word.bits >> shift & 0xFFU} << 8 * byte;
    bits.isUndefined = bits.isUndefined || (word.undefined >> shift & 0xFFU) != 0;
  }
  return bits;
}

NamedValue named(const std::string& key, const ScalarPlace& place, Bits bits) {
  const Type& type = *place.type;
  NamedValue result{key, place.name, fmt::format("{}{}", type.isSigned ? 'i' : 'u', type.width)};
  if (type.width == 1) {
    result.type = "bool";
    result.value = bits.value != 0 ? "true" : "false";
  } else if (type.is(ir::Op::FloatType)) {
    const double number = ir::floatFromBits(bits.value, type.width);
    result.type[0] = 'f';
    result.value = type.width == 64 ? fmt::format("{}", number)
                                    : fmt::format("{}", static_cast<float>(number));
  } else {
    result.value = type.isSigned ? std::to_string(ir::signExtend(bits.value, type.width))
                                 : std::to_string(bits.value);
  }
  if (bits.isUndefined) result.value = "undef";
  return result;
}

/// The scalars in those words that are not as in `others`.
std::vector<ScalarPlace> placesThatDiffer(const Port& port, const std::vector<Word>& words,
                                          const std::vector<Word>& others) {
  std::vector<ScalarPlace> places;
  for (std::uint64_t byte = 0; byte < 4 * words.size() && places.size() < kMostValues; ++byte) {
    if (words[byte / 4] == (byte / 4 < others.size() ? others[byte / 4] : Word{})) continue;
    const std::optional<ScalarPlace> place = scalarAt(port, byte);
    if (place && place->byte == byte && bitsAt(words, *place) != bitsAt(others, *place))
      places.push_back(*place);
  }
  return places;
}

/// Rounding could explain it, so it says less than another difference.
bool isSlight(const ScalarPlace& place, Bits before, Bits after) {
  if (before.isUndefined || after.isUndefined || !place.type->is(ir::Op::FloatType))
    return before.isUndefined;
  const double one = ir::floatFromBits(before.value, place.type->width);
  const double other = ir::floatFromBits(after.value, place.type->width);
  return !std::isfinite(one) || std::fabs(one - other) <= 0x1p-16 * std::fabs(one);
}

/// Arrays of data may be long, and say least.
std::vector<const Port*> settingsFirst(const Interface& interface) {
  std::vector<const Port*> ports;
  for (const bool isData : {false, true}) {
    for (const Port& port : interface.ports) {
      if ((port.elementWords != 0) == isData) ports.push_back(&port);
    }
  }
  return ports;
}

void addOutputs(Explanation& explanation, const Interface& interface, const Counterexample& example,
                bool takesSlight) {
  for (const auto& [key, before] : example.before) {
    const std::string ownKey = key.substr(0, key.find('@'));
    const auto staged = std::ranges::find(interface.outputs, ownKey, &Port::key);
    const Port* port = staged != interface.outputs.end() ? &*staged : interface.find(key);
    const auto after = example.after.find(key);
    if (port == nullptr || !hasNames(*port) || after == example.after.end()) continue;
    if (std::ranges::count(explanation.keys, key) == 0) explanation.keys.push_back(key);
    for (ScalarPlace place : placesThatDiffer(*port, before, after->second)) {
      if (!takesSlight && isSlight(place, bitsAt(before, place), bitsAt(after->second, place)))
        continue;
      if (ownKey != key) place.name += " of invocation " + key.substr(ownKey.size() + 1);
      explanation.before.push_back(named(key, place, bitsAt(before, place)));
      explanation.after.push_back(named(key, place, bitsAt(after->second, place)));
    }
  }
}

} // namespace

Explanation namesFor(const ir::Inst& entry, const Counterexample& example) {
  Interpreter interpreter(entry);
  const Interface& interface = interpreter.interfaceFor(example.input);
  Explanation explanation;
  for (const Port* port : settingsFirst(interface)) {
    const std::string& key = port->key;
    if (!example.input.contains(key) || !hasNames(*port)) continue;
    explanation.keys.push_back(key);
    std::vector<Word> words;
    for (const std::uint32_t bits : example.input.at(key)) words.push_back({bits});
    // A specialisation constant that is left out has its default, so its zero is worth saying.
    const std::vector<Word> usual(port->kind == Port::Kind::Spec ? words.size() : 0,
                                  {0, UINT32_MAX});
    for (const ScalarPlace& place : placesThatDiffer(*port, words, usual))
      explanation.input.push_back(named(key, place, bitsAt(words, place)));
  }
  addOutputs(explanation, interface, example, false);
  if (explanation.before.empty()) addOutputs(explanation, interface, example, true);
  return explanation;
}

} // namespace passproof::oracle
