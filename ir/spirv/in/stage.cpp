#include "passproof/ir/spirv/in/stage.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/emitted.h"
#include "passproof/ir/spirv/in/mesh.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/spirv/in/records.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// Far more than a device has.
constexpr std::uint32_t kMostLocations = 1024;
constexpr std::uint32_t kLocationWords = 4;

std::uint32_t wordsIn(Inst* type) {
  if (bitWidth(type) != 0) return laneCount(type) * (bitWidth(type) == 64 ? 2 : 1);
  Inst* element = elementOf(type);
  return element != nullptr
             ? static_cast<std::uint32_t>(memberCount(type).value_or(0)) * wordsIn(element)
             : 0;
}

/// A whole built-in, or a scalar or vector at one location.
struct Piece {
  const Instruction* variable = nullptr;
  /// The variable, or the array of all that it has emitted.
  Inst* root = nullptr;
  /// Which vertex or primitive it belongs to, if there are several.
  std::optional<std::uint32_t> vertex;
  std::vector<Inst*> path;
  Inst* type = nullptr;
  std::optional<spv::BuiltIn> builtIn;
  /// Its first word in its location. The second source of blending starts four words further on.
  std::uint32_t word = 0;
  bool isRelaxed = false;
  std::set<std::string> qualifiers;

  [[nodiscard]] std::uint32_t words() const { return wordsIn(type); }
};

/// The inputs, or the outputs, of one entry point.
class StageSide {
public:
  StageSide(Definitions& definitions, const Stage& stage, Inst* wrapper, Space space)
      : definitions_(definitions), stage_(stage), index_(definitions.index()), wrapper_(wrapper),
        space_(space), builder_(atEnd(wrapper->firstChild())) {}

  /// `emitted` is null but for the output of a geometry shader.
  void add(const Instruction& variable, Inst* emitted = nullptr);
  /// Adds the copies to the end of the wrapper.
  void copy(Visible visible = {});
  /// Whether an input turns on sample shading.
  [[nodiscard]] bool asksForSamples() const;

private:
  [[nodiscard]] bool listsVertices(const Piece& piece, const Instruction& type) const;
  void readDecorations(const Target& target, Piece& piece);
  void split(Id typeId, Piece piece);
  void splitList(const Instruction& type, const Piece& piece);
  Inst* packedType(const std::string& key, std::vector<Piece>& pieces, std::vector<Inst*>& fields);
  void copyAll(const std::string& key, std::vector<Piece>& pieces, Op decoration, Inst* place);
  void copyOne(const std::string& key, const Piece& piece, Inst* outside);
  Inst* ifVisible(const Piece& piece, Inst* value);

  Definitions& definitions_;
  const Stage& stage_;
  const Index& index_;
  Inst* wrapper_;
  Space space_;
  Builder builder_;
  Visible visible_;
  std::optional<std::uint32_t> nextLocation_;
  std::size_t partsLeft_ = std::size_t{64} * kMostLocations;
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

bool StageSide::listsVertices(const Piece& piece, const Instruction& type) const {
  using enum spv::ExecutionModel;

  if (!type.is(spv::Op::OpTypeArray)) return false;
  if (piece.qualifiers.contains("PerVertexKHR") && !piece.builtIn) return true;
  const spv::ExecutionModel model = stage_.model;
  const bool hasVertices =
      space_ == Space::Output
          ? sharesOutputs(model)
          : model == TessellationControl || model == TessellationEvaluation || model == Geometry;
  const Instruction& element = index_.definition(type[0]);
  const bool isOfPatch = piece.qualifiers.contains("Patch") ||
                         (element.is(spv::Op::OpTypeStruct) &&
                          index_.has({element.result(), 0}, spv::Decoration::Patch));
  return hasVertices && !isOfPatch && piece.builtIn != spv::BuiltIn::TessLevelInner &&
         piece.builtIn != spv::BuiltIn::TessLevelOuter;
}

void StageSide::add(const Instruction& variable, Inst* emitted) {
  Piece piece{.variable = &variable,
              .root = emitted != nullptr ? emitted : definitions_.value(variable.result())};
  nextLocation_.reset();
  readDecorations(variable.result(), piece);
  const Instruction& type = index_.definition(index_.definition(variable.type())[1]);
  if (emitted == nullptr && !listsVertices(piece, type))
    return split(type.result(), std::move(piece));
  const std::optional<std::uint64_t> count = memberCount(pointeeOf(piece.root->type()));
  if (!count) refuse(variable, "an input or output of no fixed size");
  const std::optional<std::uint32_t> first = nextLocation_;
  for (std::uint32_t vertex = 0; vertex < *count; ++vertex) {
    nextLocation_ = first;
    piece.vertex = vertex;
    piece.path = {u32Const(definitions_.module(), vertex)};
    split(emitted != nullptr ? type.result() : type[0], piece);
  }
}

void StageSide::split(Id typeId, Piece piece) {
  const Instruction& variable = *piece.variable;
  const Instruction& type = index_.definition(typeId);
  piece.type = definitions_.type(typeId);
  if (partsLeft_-- == 0) refuse(variable, "an input or output of too many parts");
  if (piece.builtIn) {
    // The invocations of a patch are a workgroup.
    if (piece.builtIn == spv::BuiltIn::InvocationId && sharesOutputs(stage_.model))
      piece.builtIn = spv::BuiltIn::LocalInvocationIndex;
    piece.word += piece.vertex.value_or(0) * piece.words();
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
    piece.word += piece.vertex.value_or(0) * (*nextLocation_ - location) * kLocationWords;
    located_[location].push_back(std::move(piece));
  }
}

void StageSide::splitList(const Instruction& type, const Piece& piece) {
  const std::optional<std::uint64_t> count = memberCount(piece.type);
  if (!count) refuse(*piece.variable, "an input or output of no fixed size");
  for (std::uint32_t position = 0; position < *count; ++position) {
    Piece element = piece;
    element.path.push_back(u32Const(definitions_.module(), position));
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
    if ((piece.builtIn && !piece.vertex) || piece.word < word)
      refuse(*piece.variable, "a second variable at " + key);
    for (; word < piece.word; ++word) addPart(u32Type(module));
    fields.push_back(addPart(piece.type));
    word += piece.words();
  }
  return packed;
}

/// The value of an output, or an undefined one if its vertex or primitive is past the last.
Inst* StageSide::ifVisible(const Piece& piece, Inst* value) {
  const bool isOfPrimitive = piece.qualifiers.contains("PerPrimitiveEXT") ||
                             (piece.builtIn && nameOf(*piece.builtIn).starts_with("Primitive"));
  Inst* count =
      isOfPrimitive && visible_.primitives != nullptr ? visible_.primitives : visible_.vertices;
  if (count == nullptr || !piece.vertex) return value;
  return builder_.select(
      builder_.compute(Op::ULt, {u32Const(definitions_.module(), *piece.vertex), count}), value,
      undefConst(value->type()));
}

void StageSide::copyOne(const std::string& key, const Piece& piece, Inst* outside) {
  Inst* inside = piece.root;
  const bool isWritten = piece.vertex ? piece.vertex == 0
                                      : piece.path.empty() || mayWrite(*inside, piece.path.front());
  if (!piece.path.empty()) inside = builder_.address(inside, piece.path);
  if (space_ == Space::Input) {
    Inst* value = builder_.load(outside);
    if (piece.builtIn == spv::BuiltIn::TessCoord && stage_.hasFlatDomain &&
        laneCount(piece.type) == 3)
      value = builder_.insert(value, zeroConst(scalarOf(piece.type)),
                              {u32Const(definitions_.module(), 2)});
    builder_.store(inside, value);
  } else {
    Inst* value = builder_.load(inside);
    if (piece.isRelaxed) value = relax(builder_, *piece.variable, value);
    builder_.store(outside, ifVisible(piece, value));
    // Without such a variable the pipeline has a default, which no run shows.
    if (piece.builtIn && piece.builtIn != spv::BuiltIn::Position && isWritten) {
      outside::emitQuiet(
          builder_, fmt::format("output {} of {}", key, memberCount(piece.type).value_or(1)), {});
    }
  }
  if (piece.vertex.value_or(0) != 0 && stage_.model != spv::ExecutionModel::Fragment) return;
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
  if (decoration == Op::Builtin && space_ == Space::Input && pieces.size() > 1 &&
      !pieces[0].vertex) {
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

void StageSide::copy(Visible visible) {
  visible_ = visible;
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

bool mayWrite(const Inst& pointer, const Inst* key) {
  if (pointer.is(Op::Global) && pointer.operandCount() != 0) return true;
  return std::ranges::any_of(pointer.users(), [key](const Inst* user) {
    if (!user->is(Op::Address)) return !user->is(Op::Load);
    return (key == nullptr || user->operand(1) == key) && mayWrite(*user, nullptr);
  });
}

std::vector<const Instruction*> variablesOf(const Definitions& definitions, const Stage& stage) {
  const Index& index = definitions.index();
  const std::span<const Id> listed = stage.entry->from(3 + stage.entry->string(2).size() / 4);
  std::vector<const Instruction*> variables = index.variables();
  std::erase_if(variables, [&](const Instruction* variable) {
    const auto storage = static_cast<spv::StorageClass>((*variable)[0]);
    const bool mustBeListed = storage == spv::StorageClass::Input ||
                              storage == spv::StorageClass::Output ||
                              index.entryPoints().size() > 1;
    // One that nothing uses cannot matter, unless it has a first value.
    return (mustBeListed && std::ranges::count(listed, variable->result()) == 0) ||
           (!definitions.isImported(variable->result()) && variable->size() < 2);
  });
  return variables;
}

void waitForOutputs(Builder& builder) {
  using enum spv::MemorySemanticsMask;
  const auto scope = static_cast<std::uint64_t>(spv::Scope::Workgroup);
  outside::emitSpirvBarrier(
      builder, scope, scope,
      static_cast<std::uint64_t>(AcquireRelease | WorkgroupMemory | MakeAvailable | MakeVisible));
}

void wrapEntry(Definitions& definitions, Stage& stage, Inst* wrapper, Inst* body) {
  StageSide inputs(definitions, stage, wrapper, Space::Input);
  StageSide outputs(definitions, stage, wrapper, Space::Output);
  std::vector<const Instruction*> written;
  for (const Instruction* variable : variablesOf(definitions, stage)) {
    const auto storage = static_cast<spv::StorageClass>((*variable)[0]);
    if (storage == spv::StorageClass::Input) inputs.add(*variable);
    if (storage == spv::StorageClass::Output) written.push_back(variable);
  }
  std::optional<Emitted> emitted;
  if (stage.emit != nullptr) emitted.emplace(definitions, stage, written);
  for (const Instruction* variable : written) {
    if (spaceOf(definitions.value(variable->result())->type()) == Space::Workgroup &&
        !sharesOutputs(stage.model))
      refuse(*variable,
             "an output of another stage, in a module with a tessellation control or mesh shader");
    if (emitted || stage.model != spv::ExecutionModel::Geometry)
      outputs.add(*variable, emitted ? emitted->arrayFor(*variable) : nullptr);
  }
  if (inputs.asksForSamples()) {
    Module& module = definitions.module();
    wrapper->decorate(Op::Contract, {module.string(outside::kShadingSubject),
                                     module.string(outside::kPerSample)});
  }
  Builder builder(atEnd(wrapper->firstChild()));
  inputs.copy();
  Inst* call = builder.call(body, {});
  if (isOfRays(stage.model)) {
    // An intersection shader hands over its attributes only when it reports a hit.
    if (stage.model != spv::ExecutionModel::IntersectionKHR) handOverRecords(stage, builder);
    Builder start(before(call));
    receiveRecords(recordsOf(definitions, stage), stage, start);
  }
  if (sharesOutputs(stage.model)) waitForOutputs(builder);
  outputs.copy(emitted ? Visible{.vertices = emitted->finish(builder)}
               : stage.model == spv::ExecutionModel::MeshEXT ? visibleMesh(stage, builder)
                                                             : Visible());
  builder.ret();
}

} // namespace passproof::ir::spirv
