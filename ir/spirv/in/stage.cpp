#include "passproof/ir/spirv/in/stage.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// Far more than a device has.
constexpr std::uint32_t kMostLocations = 1024;
constexpr std::uint32_t kLocationWords = 4;

/// A whole built-in, or a scalar or vector at one location.
struct Piece {
  const Instruction* variable = nullptr;
  std::vector<Inst*> path;
  Inst* type = nullptr;
  std::optional<spv::BuiltIn> builtIn;
  /// Its first word in its location. Another vertex, or the second source of blending, starts four
  /// words further on.
  std::uint32_t word = 0;
  bool isRelaxed = false;
  std::set<std::string> qualifiers;

  [[nodiscard]] std::uint32_t words() const {
    return laneCount(type) * (bitWidth(type) == 64 ? 2 : 1);
  }
};

/// Whether anything may write through a pointer, to the member with this key if there is one.
bool mayWrite(const Inst& pointer, const Inst* key) {
  if (pointer.is(Op::Global) && pointer.operandCount() != 0) return true;
  return std::ranges::any_of(pointer.users(), [key](const Inst* user) {
    if (!user->is(Op::Address)) return !user->is(Op::Load);
    return (key == nullptr || user->operand(1) == key) && mayWrite(*user, nullptr);
  });
}

/// The inputs, or the outputs, of one entry point.
class StageSide {
public:
  StageSide(Definitions& definitions, Inst* wrapper, Space space)
      : definitions_(definitions), index_(definitions.index()), wrapper_(wrapper), space_(space),
        builder_(atEnd(wrapper->firstChild())) {}

  void add(const Instruction& variable);
  /// Adds the copies to the end of the wrapper.
  void copy();
  /// Whether an input turns on sample shading.
  [[nodiscard]] bool asksForSamples() const;

private:
  void readDecorations(const Target& target, Piece& piece);
  void split(Id typeId, Piece piece);
  void splitList(const Instruction& type, const Piece& piece);
  Inst* packedType(const std::string& key, std::vector<Piece>& pieces, std::vector<Inst*>& fields);
  void copyAll(const std::string& key, std::vector<Piece>& pieces, Op decoration, Inst* place);
  void copyOne(const std::string& key, const Piece& piece, Inst* outside);

  Definitions& definitions_;
  const Index& index_;
  Inst* wrapper_;
  Space space_;
  Builder builder_;
  std::optional<std::uint32_t> nextLocation_;
  std::size_t partsLeft_ = std::size_t{16} * kMostLocations;
  std::map<std::uint32_t, std::vector<Piece>> located_;
  std::map<std::string, std::vector<Piece>> builtIns_;
};

void StageSide::readDecorations(const Target& target, Piece& piece) {
  using enum spv::Decoration;
  if (const auto location = index_.find(target, Location)) nextLocation_ = location;
  if (const auto builtIn = index_.find(target, BuiltIn)) {
    piece.builtIn = static_cast<spv::BuiltIn>(*builtIn);
  }
  const std::uint32_t component = index_.find(target, Component).value_or(0);
  const std::uint32_t source = index_.find(target, Index).value_or(0);
  if (component >= kLocationWords || source > 1) {
    refuse(*piece.variable, "a Component or Index out of range");
  }
  piece.word += component + kLocationWords * source;
  piece.isRelaxed = piece.isRelaxed || index_.has(target, RelaxedPrecision);
  for (const spv::Decoration kind : kPipelineDecorations) {
    if (!index_.has(target, kind)) continue;
    const bool hasNumber =
        kind == XfbBuffer || kind == XfbStride || kind == Offset || kind == Stream;
    piece.qualifiers.insert(
        hasNumber ? fmt::format("{}({})", nameOf(kind), *index_.find(target, kind)) : nameOf(kind));
  }
}

void StageSide::add(const Instruction& variable) {
  Piece piece{.variable = &variable};
  nextLocation_.reset();
  readDecorations(variable.result(), piece);
  split(index_.definition(variable.type())[1], std::move(piece));
}

void StageSide::split(Id typeId, Piece piece) {
  const Instruction& variable = *piece.variable;
  const Instruction& type = index_.definition(typeId);
  piece.type = definitions_.type(typeId);
  if (partsLeft_-- == 0) refuse(variable, "an input or output of too many parts");
  if (piece.builtIn) {
    builtIns_[nameOf(*piece.builtIn)].push_back(std::move(piece));
  } else if (type.is(spv::Op::OpTypeStruct)) {
    for (std::uint32_t position = 0; position < type.size(); ++position) {
      Piece member = piece;
      member.path.push_back(stepInto(variable, piece.type, position));
      readDecorations({typeId, position}, member);
      split(type[position], std::move(member));
    }
  } else if (type.is(spv::Op::OpTypeArray) || type.is(spv::Op::OpTypeMatrix)) {
    splitList(type, piece);
  } else {
    if (bitWidth(piece.type) == 0) refuse(variable, "an input or output that is no number");
    if (!nextLocation_) refuse(variable, "an input or output with no Location");
    const std::uint32_t location = *nextLocation_;
    if (location >= kMostLocations) refuse(variable, fmt::format("location {}", location));
    nextLocation_ = location + (piece.words() > kLocationWords ? 2 : 1);
    located_[location].push_back(std::move(piece));
  }
}

void StageSide::splitList(const Instruction& type, const Piece& piece) {
  const std::optional<std::uint64_t> count = memberCount(piece.type);
  if (!count) refuse(*piece.variable, "an input or output of no fixed size");
  const bool listsVertices =
      piece.path.empty() && index_.has(piece.variable->result(), spv::Decoration::PerVertexKHR);
  const std::optional<std::uint32_t> first = nextLocation_;
  for (std::uint32_t position = 0; position < *count; ++position) {
    Piece element = piece;
    element.path.push_back(u32Const(definitions_.module(), position));
    if (listsVertices) {
      nextLocation_ = first;
      element.word += position * kLocationWords;
    }
    split(type[0], std::move(element));
  }
}

/// The type of one location. If that is a struct, `fields` gets the key of each piece.
Inst* StageSide::packedType(const std::string& key, std::vector<Piece>& pieces,
                            std::vector<Inst*>& fields) {
  if (pieces.size() == 1 && pieces[0].word == 0) return pieces[0].type;
  Module& module = definitions_.module();
  std::ranges::sort(pieces, {}, &Piece::word);
  Inst* packed = makeStruct(atEnd(module.root()), key + ".words");
  std::uint32_t word = 0;
  const auto addPart = [&](Inst* type) {
    return addField(packed, makeKey(module, fmt::format("word{}", word)), type)->operand(0);
  };
  for (const Piece& piece : pieces) {
    if (piece.builtIn || piece.word < word) refuse(*piece.variable, "a second variable at " + key);
    for (; word < piece.word; ++word) addPart(u32Type(module));
    fields.push_back(addPart(piece.type));
    word += piece.words();
  }
  return packed;
}

void StageSide::copyOne(const std::string& key, const Piece& piece, Inst* outside) {
  Inst* inside = definitions_.value(piece.variable->result());
  const bool isWritten = !piece.path.empty() && mayWrite(*inside, piece.path.front());
  if (!piece.path.empty()) inside = builder_.address(inside, piece.path);
  if (space_ == Space::Input) {
    builder_.store(inside, builder_.load(outside));
  } else {
    Inst* value = builder_.load(inside);
    builder_.store(outside, piece.isRelaxed ? relax(builder_, *piece.variable, value) : value);
    // Without such a variable the pipeline has a default, which no run shows.
    if (piece.builtIn && piece.builtIn != spv::BuiltIn::Position &&
        (piece.path.empty() || isWritten)) {
      outside::emitQuiet(
          builder_, fmt::format("output {} of {}", key, memberCount(piece.type).value_or(1)), {});
    }
  }
  Module& module = definitions_.module();
  std::string text = isFloatLike(piece.type) ? "float" : isSigned(piece.type) ? "int" : "uint";
  text = piece.builtIn ? "built in" : text + std::to_string(bitWidth(piece.type));
  for (const std::string& qualifier : piece.qualifiers) text += " " + qualifier;
  const auto addContract = [&](const std::string& subject) {
    wrapper_->decorate(Op::Contract, {module.string(subject), module.string(text)});
  };
  if (piece.builtIn)
    return addContract(fmt::format("{} {}", space_ == Space::Input ? "input" : "output", key));
  for (std::uint32_t word = piece.word; word < piece.word + piece.words(); ++word) {
    addContract(fmt::format("{} word {}", key, word));
  }
}

bool StageSide::asksForSamples() const {
  const auto isAtSample = [](const auto& location) {
    return std::ranges::any_of(
        location.second, [](const Piece& piece) { return piece.qualifiers.contains("Sample"); });
  };
  return builtIns_.contains("SampleId") || builtIns_.contains("SamplePosition") ||
         std::ranges::any_of(located_, isAtSample) || std::ranges::any_of(builtIns_, isAtSample);
}

void StageSide::copyAll(const std::string& key, std::vector<Piece>& pieces, Op decoration,
                        Inst* place) {
  // Two variables may read one built-in.
  if (decoration == Op::Builtin && space_ == Space::Input && pieces.size() > 1) {
    for (const Piece& piece : pieces) {
      std::vector<Piece> one{piece};
      copyAll(key, one, decoration, place);
    }
    return;
  }
  std::vector<Inst*> fields;
  Inst* type = packedType(key, pieces, fields);
  Inst* global = makeGlobal(definitions_.module(), key, ptrType(type, space_));
  global->decorate(decoration, {place});
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    copyOne(key, pieces[index],
            fields.empty() ? global : builder_.address(global, {fields[index]}));
  }
}

void StageSide::copy() {
  Module& module = definitions_.module();
  for (auto& [location, pieces] : located_) {
    copyAll(fmt::format("{}.{}", space_ == Space::Input ? "in" : "out", location), pieces,
            Op::Location, u32Const(module, location));
  }
  for (auto& [name, pieces] : builtIns_) {
    copyAll("builtin." + name, pieces, Op::Builtin, module.string(name));
  }
}

} // namespace

void wrapEntry(Definitions& definitions, const Instruction& entry, Inst* wrapper, Inst* body) {
  StageSide inputs(definitions, wrapper, Space::Input);
  StageSide outputs(definitions, wrapper, Space::Output);
  const std::span<const Id> listed = entry.from(3 + entry.string(2).size() / 4);
  for (const Id id : std::set<Id>(listed.begin(), listed.end())) {
    if (!definitions.index().isDefined(id)) continue;
    const Instruction& variable = definitions.index().definition(id);
    if (!variable.is(spv::Op::OpVariable)) continue;
    // One that nothing uses cannot matter, unless it has a first value.
    if (!definitions.isImported(id) && variable.size() < 2) continue;
    const auto storage = static_cast<spv::StorageClass>(variable[0]);
    if (storage == spv::StorageClass::Input) inputs.add(variable);
    if (storage == spv::StorageClass::Output) outputs.add(variable);
  }
  if (inputs.asksForSamples()) {
    Module& module = definitions.module();
    wrapper->decorate(Op::Contract, {module.string(outside::kShadingSubject),
                                     module.string(outside::kPerSample)});
  }
  Builder builder(atEnd(wrapper->firstChild()));
  inputs.copy();
  builder.call(body, {});
  outputs.copy();
  builder.ret();
}

} // namespace passproof::ir::spirv
