#include "passproof/oracle/statics/interface.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/types.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::string_view kSpecPrefix = "spec.";
constexpr std::uint64_t kMaxBufferBytes = 1U << 24U;

std::uint32_t wordsHolding(std::uint64_t bytes) {
  if (bytes > kMaxBufferBytes) throw ir::Unsupported("a buffer of over 16 MB");
  return static_cast<std::uint32_t>((bytes + 3) / 4);
}

/// The stride of the unsized array at the end of a buffer's type, or 0.
std::uint32_t tailStride(const Type& type, MatrixLayout matrix) {
  if (type.is(Op::UnsizedType)) return bufferStride(type, matrix);
  if (type.fields.empty()) return 0;
  return tailStride(*type.fields.back().type, type.fields.back().matrix);
}

const Type& typeAtBoundary(const Inst& value, Statics& statics) {
  const Type* type = statics.typeOfValue(value, nullptr);
  if (type == nullptr) throw ir::Unsupported("an input with no defined type", value.position());
  return *type;
}

void requirePlain(const Type& type, const std::string& key, const Inst& place) {
  if (!type.isPlain) {
    throw ir::Unsupported(key + " holds more than numbers, so it cannot be written as words",
                          place.position());
  }
}

void addValue(Port& port, Port::Kind kind, const Inst& value, const Type& type) {
  port.kind = kind;
  port.values.push_back(&value);
  if (port.type == nullptr) port.type = &type;
  if (kind == Port::Kind::Buffer) {
    port.words = std::max(port.words, wordsHolding(bufferExtent(type)));
    port.elementWords = std::max(port.elementWords, wordsHolding(tailStride(type, {})));
  } else if (type.is(Op::UnsizedType)) {
    requirePlain(*type.element, port.key, value);
    port.elementWords = wordCount(*type.element);
  } else {
    requirePlain(type, port.key, value);
    port.words = std::max(port.words, wordCount(type));
  }
}

void addGlobal(Port& port, const Inst& global, const Type& pointer) {
  const Port::Kind kind = ir::isBuffer(pointer.space) ? Port::Kind::Buffer : Port::Kind::Builtin;
  addValue(port, kind, global, *pointer.element);
  if (pointer.space == ir::Space::Storage && global.decoration(Op::ReadOnly) == nullptr) {
    port.writable = true;
  }
  if (global.decoration(Op::Aliased) != nullptr) port.isAliased = true;
}

/// Whether this stage input or output is used, and by other entry points alone.
bool belongsToOthers(const Inst& global, const Inst& entry) {
  return !global.uses().empty() && std::ranges::all_of(global.uses(), [&](const ir::Use* use) {
    const Inst* func = use->user()->scope();
    return func != &entry && func->decoration(Op::EntryPoint) != nullptr;
  });
}

Port portOf(std::string key, Port::Kind kind, const Inst& global, Statics& statics) {
  Port port{.key = std::move(key), .writable = true};
  addValue(port, kind, global, *typeAtBoundary(global, statics).element);
  return port;
}

/// The sizes themselves are compared only at the defaults of these constants.
std::string sourcesOfSize(const Inst& decoration) {
  std::string text;
  for (std::size_t axis = 0; axis < decoration.operandCount(); ++axis) {
    const std::string key = keyOf(*decoration.operand(axis));
    if (!key.empty()) text += (text.empty() ? "" : ", ") + key + " for " + "xyz"[axis];
  }
  return text.empty() ? "constants" : text;
}

/// Adds what is not an input: stage outputs, workgroup variables and contracts.
void addResults(Interface& interface, const Inst& entry, Statics& statics) {
  for (const Inst* global : entry.module().root()->children()) {
    if (!global->is(Op::Global)) continue;
    const ir::Space space = ir::spaceOf(global->storedType());
    if (space == ir::Space::Output && !belongsToOthers(*global, entry)) {
      interface.outputs.push_back(
          portOf(keyOf(*global), Port::Kind::StageOutput, *global, statics));
    } else if (space == ir::Space::Workgroup && global->isUsed() &&
               typeAtBoundary(*global, statics).element->isPlain) {
      interface.shared.push_back(
          portOf("shared." + global->name(), Port::Kind::Shared, *global, statics));
    }
  }
  std::ranges::sort(interface.outputs, {}, &Port::key);
  const auto twin = std::ranges::adjacent_find(interface.outputs, {}, &Port::key);
  if (twin != interface.outputs.end()) throw ir::Unsupported("two outputs at " + twin->key);
  interface.contracts["stage"] = "compute";
  interface.contracts[ir::outside::kShadingSubject] = ir::outside::kPerPixel;
  interface.contracts[ir::outside::kMemoryModelSubject] = "GLSL450";
  for (const Port& port : interface.ports) {
    if (port.kind == Port::Kind::Spec && port.type->isScalar()) {
      // The application states its size. A boolean is a word.
      interface.contracts[port.key] =
          std::to_string(port.type->width == 1 ? 32 : port.type->width) + " bits";
    }
    if (port.kind != Port::Kind::Buffer) continue;
    const bool isUniform = std::ranges::all_of(port.values, [](const Inst* view) {
      return ir::spaceOf(view->storedType()) == ir::Space::Uniform;
    });
    interface.contracts[port.key] = isUniform ? "uniform buffer" : "buffer";
  }
  for (const Inst* decoration : entry.decorations()) {
    if (decoration->is(Op::EntryPoint)) {
      interface.contracts["what sets the workgroup size"] = sourcesOfSize(*decoration);
    }
    if (!decoration->is(Op::Contract)) continue;
    interface.contracts[decoration->operand(0)->name()] = decoration->operand(1)->name();
  }
}

std::array<std::uint32_t, 3> workgroupSizeOf(const Inst& entry, Statics& statics) {
  std::array<std::uint32_t, 3> size = {1, 1, 1};
  const Inst* decoration = entry.decoration(Op::EntryPoint);
  for (std::size_t axis = 0; decoration != nullptr && axis < decoration->operandCount(); ++axis) {
    const Static* value = statics.evaluate(*decoration->operand(axis), nullptr);
    if (value != nullptr) size.at(axis) = static_cast<std::uint32_t>(statics.bitsOf(*value));
    if (size.at(axis) == 0) throw ir::Unsupported("a workgroup of size 0", entry.position());
  }
  return size;
}

} // namespace

const Port* Interface::find(std::string_view key) const {
  const auto found =
      std::lower_bound(ports.begin(), ports.end(), key,
                       [](const Port& port, std::string_view wanted) { return port.key < wanted; });
  return found != ports.end() && found->key == key ? &*found : nullptr;
}

bool Interface::says(const std::string& subject, std::string_view word) const {
  const auto found = contracts.find(subject);
  return found != contracts.end() && ir::outside::hasWord(found->second, word);
}

bool Interface::hasWorkgroups() const {
  using namespace ir::outside;
  return std::ranges::any_of(std::array{"compute", kControlStage, kTaskStage, kMeshStage},
                             [this](const char* stage) { return says("stage", stage); });
}

std::string keyOf(const Inst& value) {
  const auto number = [](const Inst* decoration, std::size_t index) {
    return std::to_string(ir::knownBits(*decoration->operand(index)));
  };
  if (const Inst* id = value.decoration(Op::SpecId)) {
    return std::string(kSpecPrefix) + number(id, 0);
  }
  if (!value.is(Op::Global)) return {};
  if (ir::spaceOf(value.storedType()) == ir::Space::Push) return "push";
  if (const Inst* binding = value.decoration(Op::Binding)) {
    return number(binding, 0) + "." + number(binding, 1);
  }
  if (const Inst* location = value.decoration(Op::Location)) {
    const bool isInput = ir::spaceOf(value.storedType()) == ir::Space::Input;
    return (isInput ? "in." : "out.") + number(location, 0);
  }
  const Inst* builtin = value.decoration(Op::Builtin);
  return builtin != nullptr ? "builtin." + builtin->operand(0)->name() : std::string();
}

std::uint32_t wordCount(const Type& type) {
  if (type.is(Op::Struct)) {
    std::uint32_t words = 0;
    for (const Field& field : type.fields) words += wordCount(*field.type);
    return words;
  }
  if (type.isComposite()) return type.count * wordCount(*type.element);
  return type.width == 64 ? 2 : type.leafCount;
}

Interface interfaceOf(const Inst& entry, Statics& statics) {
  std::map<std::string, Port> ports;
  const auto portFor = [&ports](const std::string& key) -> Port& {
    Port& port = ports[key];
    port.key = key;
    return port;
  };
  for (const Inst* child : entry.module().root()->children()) {
    if (!child->is(Op::Global) && !child->is(Op::SpecConst)) continue;
    const std::string key = keyOf(*child);
    if (key.empty()) continue;
    const Type& type = typeAtBoundary(*child, statics);
    if (child->is(Op::Global)) {
      if (type.space == ir::Space::Output) continue;
      if (type.space == ir::Space::Input && belongsToOthers(*child, entry)) continue;
      addGlobal(portFor(key), *child, type);
    } else {
      addValue(portFor(key), Port::Kind::Spec, *child, type);
    }
  }
  unsigned position = 0;
  for (const Inst* parameter : entry.params()) {
    addValue(portFor("arg." + std::to_string(position++)), Port::Kind::Argument, *parameter,
             typeAtBoundary(*parameter, statics));
  }

  Interface result;
  result.ports.reserve(ports.size());
  for (auto& [key, port] : ports) result.ports.push_back(std::move(port));
  result.result = &statics.shapeOf(*typeAtBoundary(entry, statics).identity->operands[0]);
  requirePlain(*result.result, "the result", entry);
  result.workgroupSize = workgroupSizeOf(entry, statics);
  addResults(result, entry, statics);
  return result;
}

SpecValues specValuesOf(const Input& input) {
  SpecValues values;
  for (const auto& [key, words] : input) {
    if (!key.starts_with(kSpecPrefix) || words.empty()) continue;
    std::uint32_t id = 0;
    const char* end = key.data() + key.size();
    const auto parsed = std::from_chars(key.data() + kSpecPrefix.size(), end, id);
    if (parsed.ec != std::errc() || parsed.ptr != end) continue;
    values[id] = words[0] | (words.size() > 1 ? std::uint64_t{words[1]} << 32U : 0);
  }
  return values;
}

} // namespace passproof::oracle
