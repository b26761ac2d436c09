#include "passproof/ir/slang/in/varyings.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/reflection.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// By Slang's number.
constexpr auto kStageNames = std::to_array<std::string_view>(
    {"unknown", "vertex", "hull", "domain", "geometry", "fragment", "compute", "ray-generation",
     "intersection", "any-hit", "closest-hit", "miss", "callable", "mesh", "amplification"});
/// It is newer than the headers.
constexpr auto kMaximallyReconverges = static_cast<spv::ExecutionMode>(6023);
constexpr auto kInterpolations = std::to_array<std::string_view>(
    {"", "NoPerspective", "Flat", "Centroid", "Sample", "PerVertexKHR"});
constexpr auto kTargetBuiltIns = std::to_array<std::string_view>(
    {"", "sv_instanceid", "sv_vertexid", "sv_vulkaninstanceid", "sv_startinstancelocation",
     "sv_vulkanvertexid", "sv_startvertexlocation"});

/// How CUDA and Metal name an invocation's indices. A pass may change one and keep its layout.
constexpr auto kTargetIndices = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"threadIdx", "sv_groupthreadid"},
     {"blockIdx", "sv_groupid"},
     {"thread_position_in_threadgroup", "sv_groupthreadid"},
     {"threadgroup_position_in_grid", "sv_groupid"},
     {"thread_position_in_grid", "sv_dispatchthreadid"}});

std::string_view nameInTarget(const Node& parameter) {
  if (const Node* cuda = parameter.decoration("targetIntrinsic")) return (*cuda)[1].op;
  const Node* metal = parameter.decoration("TargetSystemValue");
  return metal != nullptr ? (*metal)[0].op : std::string_view();
}

struct SystemValue {
  std::string_view semantic;
  std::string_view builtIn;
  std::string_view lane;
  std::uint32_t lanes = 1;
  /// For an input, the built-in that is subtracted from it. For an output, a mode that it sets.
  std::string_view extra = {};
};

constexpr auto kSystemInputs = std::to_array<SystemValue>({
    {"sv_dispatchthreadid", "GlobalInvocationId", "UInt", 3},
    {"sv_groupthreadid", "LocalInvocationId", "UInt", 3},
    {"sv_groupid", "WorkgroupId", "UInt", 3},
    {"sv_groupindex", "LocalInvocationIndex", "UInt"},
    {"sv_vertexid", "VertexIndex", "Int", 1, "BaseVertex"},
    {"sv_instanceid", "InstanceIndex", "Int", 1, "BaseInstance"},
    {"sv_vulkanvertexid", "VertexIndex", "Int"},
    {"sv_vulkaninstanceid", "InstanceIndex", "Int"},
    {"sv_startvertexlocation", "BaseVertex", "Int"},
    {"sv_startinstancelocation", "BaseInstance", "Int"},
    {"sv_drawindex", "DrawIndex", "Int"},
    {"sv_viewid", "ViewIndex", "Int"},
    {"sv_position", "FragCoord", "Float", 4},
    {"sv_isfrontface", "FrontFacing", "Bool"},
    {"sv_pointcoord", "PointCoord", "Float", 2},
    {"sv_primitiveid", "PrimitiveId", "Int"},
    {"sv_sampleindex", "SampleId", "Int"},
    {"sv_rendertargetarrayindex", "Layer", "Int"},
    {"sv_viewportarrayindex", "ViewportIndex", "Int"},
    {"sv_barycentrics", "BaryCoordKHR", "Float", 3},
    {"sv_shadingrate", "ShadingRateKHR", "Int"},
});

constexpr auto kSystemOutputs = std::to_array<SystemValue>({
    {"sv_position", "Position", "Float", 4},
    {"sv_pointsize", "PointSize", "Float"},
    {"sv_clipdistance", "ClipDistance", "Float", 0},
    {"sv_culldistance", "CullDistance", "Float", 0},
    {"sv_rendertargetarrayindex", "Layer", "Int"},
    {"sv_viewportarrayindex", "ViewportIndex", "Int"},
    {"sv_depth", "FragDepth", "Float"},
    {"sv_depthgreaterequal", "FragDepth", "Float", 1, "DepthGreater"},
    {"sv_depthlessequal", "FragDepth", "Float", 1, "DepthLess"},
});

const SystemValue& findSystemValue(std::span<const SystemValue> rows, const std::string& semantic) {
  const auto found = std::ranges::find(rows, semantic, &SystemValue::semantic);
  if (found == rows.end()) throw Unsupported("the system value " + semantic);
  return *found;
}

const Type& typeOf(Types& types, const SystemValue& row) {
  return row.lanes == 1 ? types.named(row.lane) : types.vectorOf(types.named(row.lane), row.lanes);
}

template <std::size_t N>
std::string_view nameAt(const std::array<std::string_view, N>& names, const Node& number) {
  const auto index = static_cast<std::size_t>(number.integer() & UINT16_MAX);
  if (index >= N) refuse(number, "the enumerant " + std::string(number.op));
  return names.at(index);
}

bool hasVaryings(const Node& varLayout) {
  if (offsetIn(varLayout, Category::VaryingInput) ||
      attributeOf(varLayout, "systemValueSemantic") != nullptr) {
    return true;
  }
  const Node& typeLayout = varLayout[0];
  for (std::size_t index = 0; index < typeLayout.size(); ++index) {
    if (typeLayout[index].is("structFieldLayout") && hasVaryings(typeLayout[index][1])) return true;
  }
  return false;
}

/// A location holds a column of a column-major matrix.
const Type* transposeOf(Context& context, const Type& type) {
  if (type.shape != Type::Shape::Matrix ||
      isRowMajor(type, {Packing::Natural, context.options.rowMajor}))
    return nullptr;
  const Term& parts = *type.term;
  Terms& terms = context.terms;
  return &context.types.of(
      terms.builtin("Mat", {parts[0], parts[2], parts[1], terms.integer(parts[3]->args.at(0), 1)}));
}

Value transposed(Values& values, const Value& matrix, const Type& type) {
  const std::vector<Value> given = values.members(matrix);
  std::vector<Value> rows;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    std::vector<Value> lanes = given;
    for (Value& lane : lanes) lane = values.member(lane, index);
    rows.push_back(values.assemble(*type.element, lanes));
  }
  return values.assemble(type, rows);
}

void requireLocated(const Type& type) {
  if (isBoolLike(type.ir) || bitWidth(type.ir) == 64) {
    throw Unsupported("a bool or a 64-bit number that is passed between stages");
  }
}

Value discardFragment(const Operation& operation) {
  operation.values.builder().emit(Op::Discard, nullptr, {});
  return operation.values.nothing();
}

Value workgroupSize(const Operation& operation) {
  return operation.body.program().varyings().size(operation.values, operation.type());
}

constexpr auto kStageRules =
    std::to_array<Rule>({{"discard", discardFragment}, {"GetWorkGroupSize", workgroupSize}});

} // namespace

std::span<const Rule> stageRules() {
  return kStageRules;
}

Varyings::Varyings(Context& context, const Node& entry, Inst* wrapper)
    : context_(context), entry_(entry), wrapper_(wrapper),
      stage_(nameAt(kStageNames, (*entry.decoration("entryPoint"))[0])) {
  // Slang lists the ray-tracing stages in SPIR-V's order.
  constexpr std::ptrdiff_t kRayStages = 6;
  const std::ptrdiff_t ray =
      std::ranges::find(kStageNames, stage_) - std::ranges::find(kStageNames, "ray-generation");
  if (ray >= 0 && ray < kRayStages) {
    rays_.emplace(context,
                  static_cast<spv::ExecutionModel>(
                      static_cast<std::ptrdiff_t>(spv::ExecutionModel::RayGenerationKHR) + ray));
  } else if (stage_ != "compute" && stage_ != "vertex" && stage_ != "fragment") {
    refuse(entry, fmt::format("the {} stage", stage_));
  }
  std::vector<Inst*> size(stage_ == "compute" ? 3 : 0, u32Const(context.module, 1));
  const Node* threads = entry.decoration("numThreads");
  for (std::size_t axis = 0; threads != nullptr && axis < size.size(); ++axis) {
    const Term* count = context.evaluator.evaluate((*threads)[axis], nullptr);
    if (count->kind != Term::Kind::Integer) refuse(entry, "a workgroup size that is not known");
    size[axis] = u32Const(context.module, static_cast<std::uint32_t>(count->bits));
  }
  wrapper->decorate(Op::EntryPoint, size);
  if (stage_ == "fragment") modes_.insert("OriginUpperLeft");
  if (entry.decoration("MaximallyReconverges") != nullptr)
    modes_.insert(spirv::nameOf(kMaximallyReconverges));
  if (entry.decoration("earlyDepthStencil") != nullptr) modes_.insert("EarlyFragmentTests");
}

bool Varyings::takes(const Node& parameter) {
  return parameter.decoration("TargetBuiltinVar") != nullptr || hasVaryings(layoutOf(parameter));
}

Varyings::Slot Varyings::enter(Slot slot, const Node& varLayout, const Node* declared) {
  const Category category = slot.isOutput ? Category::VaryingOutput : Category::VaryingInput;
  slot.location += offsetIn(varLayout, category).value_or(0);
  if (offsetIn(varLayout, category, 2).value_or(0) != 0)
    refuse(varLayout, "a second source of blending");
  if (const Node* semantic = attributeOf(varLayout, "systemValueSemantic")) {
    slot.systemValue = (*semantic)[0].op;
    for (char& letter : slot.systemValue)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (slot.systemValue == "sv_target") slot.systemValue.clear();
  }
  if (declared == nullptr) return slot;
  for (const Node* mode : declared->decorations("interpolationMode")) {
    const std::string_view name = nameAt(kInterpolations, (*mode)[0]);
    if (name == kInterpolations.back()) refuse(*declared, "an input of each vertex");
    if (!name.empty()) slot.qualifiers.emplace(name);
  }
  return slot;
}

void Varyings::addContract(const std::string& subject, const std::string& text) {
  contracts_[subject] = text;
}

Value Varyings::load(Values& values, const std::string& key, const Type& type, Op decoration,
                     Inst* place) {
  Value& pointer = inputs_[key];
  if (pointer.inst == nullptr) {
    pointer = {&context_.types.pointerTo(type),
               makeGlobal(context_.module, key, ptrType(type.ir, Space::Input))};
    pointer.inst->decorate(decoration, {place});
  }
  return values.convert(values.load(pointer), type);
}

Value Varyings::builtIn(Values& values, const std::string& name, const Type& type) {
  if (name == "RayTmaxKHR" && stage_ == "intersection")
    return {&type, values.builder().load(rays_->reach())};
  if (name == "SampleId" || name == "SamplePosition")
    addContract(outside::kShadingSubject, outside::kPerSample);
  return load(values, "builtin." + name, type, Op::Builtin, context_.module.string(name));
}

Value Varyings::size(Values& values, const Type& type) {
  std::vector<Value> axes;
  for (Inst* axis : wrapper_->decoration(Op::EntryPoint)->operands())
    axes.push_back({values.word(0).type, axis});
  return values.assemble(type, axes);
}

Value Varyings::readSystemValue(Values& values, const Type& type, const std::string& semantic) {
  const SystemValue& row = findSystemValue(kSystemInputs, semantic);
  if (stage_ != "vertex" && !row.extra.empty())
    throw Unsupported(semantic + " after the vertex stage");
  const Type& given = typeOf(context_.types, row);
  Value whole = builtIn(values, std::string(row.builtIn), given);
  if (!row.extra.empty()) {
    whole.inst = values.builder().compute(
        Op::Sub, {whole.inst, builtIn(values, std::string(row.extra), given).inst});
  }
  if (row.lanes == 1 || type.count == given.count) return values.cast(whole, type);
  if (type.shape != Type::Shape::Vector) return values.cast(values.member(whole, 0), type);
  std::vector<Value> lanes;
  lanes.reserve(type.count);
  for (std::uint32_t lane = 0; lane < type.count; ++lane) {
    lanes.push_back(values.cast(values.member(whole, lane), *type.element));
  }
  return values.assemble(type, lanes);
}

/// `slot` moves on past a value with no layout of its own, such as an element.
Value Varyings::readAt(Values& values, const Type& type, const Node* varLayout, Slot& slot) {
  const Budget::Step step(context_.budget);
  if (type.shape != Type::Shape::Record && !slot.systemValue.empty()) {
    return readSystemValue(values, type, slot.systemValue);
  }
  if (type.shape <= Type::Shape::Vector) {
    if (stage_ == "compute")
      throw Unsupported("an input of a compute shader that is no system value");
    requireLocated(type);
    const std::string key = fmt::format("in.{}", slot.location);
    std::set<std::string> qualifiers = slot.qualifiers;
    if (!isFloatLike(type.ir)) qualifiers.insert("Flat");
    if (qualifiers.contains("Sample")) addContract(outside::kShadingSubject, outside::kPerSample);
    const char* kind = isFloatLike(type.ir) ? "float" : isSigned(type.ir) ? "int" : "uint";
    for (unsigned word = 0;
         stage_ == "fragment" && varLayout != nullptr && word < laneCount(type.ir); ++word) {
      addContract(fmt::format("{} word {}", key, word),
                  fmt::format("{}{}{}{}", kind, bitWidth(type.ir), qualifiers.empty() ? "" : " ",
                              fmt::join(qualifiers, " ")));
    }
    return load(values, key, type, Op::Location, u32Const(context_.module, slot.location++));
  }
  if (const Type* columns = transposeOf(context_, type)) {
    return transposed(values, readAt(values, *columns, nullptr, slot), type);
  }
  if (!type.isList() && !type.term->defines("struct"))
    throw Unsupported("an input of type " + type.term->describe());
  std::vector<Value> members;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    const Node* key = type.isList() ? nullptr : type.keys[index]->node;
    const Node* field = varLayout != nullptr ? fieldLayout((*varLayout)[0], key) : nullptr;
    Slot own = field != nullptr ? enter(slot, *field, key) : Slot();
    members.push_back(readAt(values, type.member(index), field, field != nullptr ? own : slot));
  }
  return values.assemble(type, members);
}

Value Varyings::read(Values& values, const Node& parameter, const Type& type) {
  if (const Node* known = parameter.decoration("TargetBuiltinVar")) {
    return readSystemValue(values, type, std::string(nameAt(kTargetBuiltIns, (*known)[0])));
  }
  const std::string_view name = nameInTarget(parameter);
  if (name == "blockDim") return size(values, type);
  for (const auto& [spelling, semantic] : kTargetIndices) {
    if (spelling == name) return readSystemValue(values, type, std::string(semantic));
  }

  Slot slot = enter({}, layoutOf(parameter), &parameter);
  return readAt(values, type, &layoutOf(parameter), slot);
}

Value Varyings::output(Values& values, const Node& parameter, const Type& pointer) {
  auto& [declared, variable] = outputs_[parameter.line];
  if (std::exchange(declared, &parameter) != nullptr) return variable;
  const Type& type = *pointer.element;
  if (type.ir == nullptr || type.holdsHandles)
    refuse(parameter, "an output of type " + type.term->describe());
  variable = {&pointer, makeGlobal(context_.module, parameter.sourceName(),
                                   ptrType(type.ir, Space::Private))};
  if (!pointer.term->is("OutParam")) values.store(variable, read(values, parameter, type));
  return variable;
}

void Varyings::writeSystemValue(Values& values, const Value& value, const std::string& semantic) {
  const SystemValue& row = findSystemValue(kSystemOutputs, semantic);
  if (row.builtIn == "FragDepth") modes_.insert("DepthReplacing");
  if (!row.extra.empty()) modes_.emplace(row.extra);
  Inst* given = row.lanes != 0 ? values.cast(value, typeOf(context_.types, row)).inst : value.inst;
  if (row.lanes == 0 && isScalar(given->type()))
    given = values.builder().construct(arrayType(given->type(), 1), {given});
  const Written written{Op::Builtin, context_.module.string(row.builtIn), given};
  if (!written_.emplace(fmt::format("builtin.{}", row.builtIn), written).second) {
    throw Unsupported("several outputs that are " + semantic);
  }
}

void Varyings::writeAt(Values& values, const Value& value, const Node* varLayout, Slot& slot) {
  const Budget::Step step(context_.budget);
  const Type& type = *value.type;
  if (type.shape != Type::Shape::Record && !slot.systemValue.empty()) {
    return writeSystemValue(values, value, slot.systemValue);
  }
  if (type.shape <= Type::Shape::Vector) {
    requireLocated(type);
    const Written written{Op::Location, u32Const(context_.module, slot.location), value.inst};
    if (!written_.emplace(fmt::format("out.{}", slot.location++), written).second) {
      throw Unsupported("several outputs at one location");
    }
    return;
  }
  if (const Type* columns = transposeOf(context_, type)) {
    return writeAt(values, transposed(values, value, *columns), nullptr, slot);
  }
  if (!type.isList() && !type.term->defines("struct"))
    throw Unsupported("an output of type " + type.term->describe());
  for (std::uint32_t index = 0; index < type.count; ++index) {
    const Node* key = type.isList() ? nullptr : type.keys[index]->node;
    const Node* field = varLayout != nullptr ? fieldLayout((*varLayout)[0], key) : nullptr;
    Slot own = field != nullptr ? enter(slot, *field, key) : Slot();
    writeAt(values, values.member(value, index), field, field != nullptr ? own : slot);
  }
}

void Varyings::finish(Values& values, const Value& result) {
  const auto write = [&](const Value& value, const Node& varLayout) {
    Slot slot = enter({.isOutput = true}, varLayout, nullptr);
    writeAt(values, value, &varLayout, slot);
  };
  if (!result.type->term->is("Void") && stage_ != "compute") write(result, layoutOf(entry_)[1]);
  for (const auto& [line, output] : outputs_)
    write(values.load(output.second), layoutOf(*output.first));
  Module& module = context_.module;
  for (const auto& [key, written] : written_) {
    Inst* type = written.value->type();
    Inst* global = makeGlobal(module, key, ptrType(type, Space::Output));
    global->decorate(written.decoration, {written.place});
    values.builder().store(global, written.value);
    if (written.decoration == Op::Builtin && key != "builtin.Position") {
      outside::emitQuiet(values.builder(),
                         fmt::format("output {} of {}", key, memberCount(type).value_or(1)), {});
    }
  }
  if (rays_) rays_->finish(values.builder(), wrapper_->firstChild());
  if (stage_ != "compute" || !modes_.empty()) {
    addContract("stage",
                fmt::format("{}{}{}", stage_, modes_.empty() ? "" : " ", fmt::join(modes_, " ")));
  }
  for (const auto& [subject, text] : contracts_) {
    wrapper_->decorate(Op::Contract, {module.string(subject), module.string(text)});
  }
}

} // namespace passproof::ir::slang::in
