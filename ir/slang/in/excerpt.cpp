#include "passproof/ir/slang/in/excerpt.h"

#include <array>
#include <deque>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/images.h"
#include "passproof/ir/spirv/in/body.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// Lower ids are the numbers themselves.
constexpr spirv::Id kFirstOwnId = 0x3f0000;

/// The operands of a `TextureType`.
enum TexturePart : std::uint8_t {
  TextureShape = 1,
  TextureIsArray,
  TextureIsMultisampled,
  TextureAccess = 5,
  TextureIsCombined = 7,
  TextureFormat
};

constexpr auto kTextureShapes = std::to_array<std::pair<std::string_view, spv::Dim>>({
    {"TextureShape1DType", spv::Dim::Dim1D},
    {"TextureShape2DType", spv::Dim::Dim2D},
    {"TextureShape3DType", spv::Dim::Dim3D},
    {"TextureShapeCubeDType", spv::Dim::Cube},

    {"TextureShapeBufferType", spv::Dim::Buffer},
});

/// By Slang's number.
constexpr auto kImageFormats = [] {
  using enum spv::ImageFormat;
  return std::array{Unknown, Rgba32f,     Rgba16f,    Rg32f,     Rg16f,     R11fG11fB10f, R32f,
                    R16f,    Rgba16,      Rgb10A2,    Rgba8,     Rg16,      Rg8,          R16,
                    R8,      Rgba16Snorm, Rgba8Snorm, Rg16Snorm, Rg8Snorm,  R16Snorm,     R8Snorm,
                    Rgba32i, Rgba16i,     Rgba8i,     Rg32i,     Rg16i,     Rg8i,         R32i,
                    R16i,    R8i,         Rgba32ui,   Rgba16ui,  Rgb10a2ui, Rgba8ui,      Rg32ui,
                    Rg16ui,  Rg8ui,       R32ui,      R16ui,     R8ui,      R64ui,        R64i};
}();

void append(Excerpt::Words& words, spv::Op opcode, const Excerpt::Words& operands) {
  if (operands.size() >= UINT8_MAX) throw Unsupported("a malformed SPIR-V instruction");
  words.push_back(static_cast<std::uint32_t>((operands.size() + 1) << 16U) |
                  static_cast<std::uint32_t>(opcode));
  words.insert(words.end(), operands.begin(), operands.end());
}

bool declares(spv::Op opcode) {
  using enum spv::Op;
  return (opcode >= OpTypeVoid && opcode <= OpConstantNull) || opcode == OpDecorate;
}

/// Narrow texels are sampled as words.
Inst* sampledLaneOf(const Type& texel) {
  if (texel.shape > Type::Shape::Vector || isBoolLike(texel.ir))
    throw Unsupported("a texture of " + texel.term->describe());
  Module& module = texel.ir->module();
  const unsigned width = std::max(bitWidth(texel.ir), 32U);
  return isFloatLike(texel.ir) ? floatType(module, width)
                               : intType(module, width, isSigned(texel.ir));
}

} // namespace

const Type& texelOf(Context& context, const Type& texture) {
  return context.types.of((*texture.term)[0]);
}

Excerpt::Excerpt(Program& program, Values& values)
    : program_(program), values_(values), next_(kFirstOwnId),
      declarations_{spv::MagicNumber, 0x10000, 0, kFirstOwnId + UINT16_MAX, 0} {}

Excerpt::Id Excerpt::declare(spv::Op opcode, const Words& operands) {
  Id& id = types_[{opcode, operands}];
  if (id != 0) return id;
  Words words{id = newId()};
  words.insert(words.end(), operands.begin(), operands.end());
  append(declarations_, opcode, words);
  return id;
}

Excerpt::Id Excerpt::glslSet() {
  return declare(spv::Op::OpExtInstImport, {0x4c534c47, 0x6474732e, 0x3035342e, 0});
}

Excerpt::Id Excerpt::scalarTypeOf(Inst* scalar) {
  if (isBoolLike(scalar)) return declare(spv::Op::OpTypeBool, {});
  if (isFloatLike(scalar)) return declare(spv::Op::OpTypeFloat, {bitWidth(scalar)});
  return declare(spv::Op::OpTypeInt, {bitWidth(scalar), isSigned(scalar) ? 1U : 0U});
}

Excerpt::Id Excerpt::typeOf(const Type& type) {
  using enum spv::Op;
  if (type.term->is("Void")) return declare(OpTypeVoid, {});
  if (type.shape <= Type::Shape::Vector && isScalar(type.ir)) return scalarTypeOf(type.ir);
  if (type.shape == Type::Shape::Vector)
    return declare(OpTypeVector, {typeOf(*type.element), type.count});
  if (type.isList() && type.ir->is(Op::MatrixType))
    return declare(OpTypeMatrix, {typeOf(*type.element), type.count});
  if (type.isList() && type.count != 0) {
    Id& length = types_[{OpConstant, {type.count}}];
    if (length == 0)
      append(declarations_, OpConstant,
             {typeOf(*values_.word(0).type), length = newId(), type.count});
    return declare(OpTypeArray, {typeOf(*type.element), length});
  }
  throw Unsupported("SPIR-V on " + type.term->describe());
}

Excerpt::Id Excerpt::sampledTypeOf(const Type& texel) {
  return declare(spv::Op::OpTypeVector, {scalarTypeOf(sampledLaneOf(texel)), 4});
}

Excerpt::Id Excerpt::imageTypeOf(const Value& texture) {
  const Term& type = *texture.type->term;
  if (!type.is("TextureType") && !type.is("SubpassInputType"))
    throw Unsupported("SPIR-V on " + type.describe());
  const Id lane = scalarTypeOf(sampledLaneOf(texelOf(values_.context(), *texture.type)));
  const auto part = [&](std::size_t index) {
    return static_cast<std::uint32_t>(type[index]->bits);
  };
  if (type.is("SubpassInputType")) {
    return declare(spv::Op::OpTypeImage,
                   {lane, static_cast<Id>(spv::Dim::SubpassData), 2, 0, part(1), 2, 0});
  }
  const auto shape = std::ranges::find(kTextureShapes, type[TextureShape]->op,
                                       [](const auto& row) { return row.first; });
  const bool isPair = texture.handles != nullptr && texture.handles->is("handles");
  auto format = static_cast<std::uint64_t>(
      isPair ? 0 : program_.parameters().descriptorOf(values_, texture).format);
  if (format == 0) format = part(TextureFormat);
  if (shape == kTextureShapes.end() || format >= kImageFormats.size())
    throw Unsupported("this kind of texture");
  return declare(spv::Op::OpTypeImage,
                 {lane, static_cast<Id>(shape->second), 2, part(TextureIsArray),
                  part(TextureIsMultisampled), part(TextureAccess) == 0 ? 1U : 2U,
                  static_cast<Id>(kImageFormats.at(format))});
}

Excerpt::Id Excerpt::bind(Id type, Inst* value, std::optional<Id> id) {
  const Id result = id ? *id : newId();
  if (!typesOfIds_.emplace(result, type).second) return result;
  append(operands_, spv::Op::OpUndef, {type, result});
  given_.push_back(value);
  return result;
}

Excerpt::Id Excerpt::number(std::uint32_t value) {
  if (value >= kFirstOwnId) return idOf(values_.word(value));
  return bind(typeOf(*values_.word(0).type), values_.word(value).inst, value);
}

Excerpt::Id Excerpt::descriptorOf(const Value& handle) {
  const Term& type = *handle.type->term;
  Parameters& parameters = program_.parameters();
  Id id = 0;
  bool isNonUniform = Handles::isNonUniform(handle.handles);
  if (type.op.starts_with("Sampler")) {
    id = bind(declare(spv::Op::OpTypeSampler, {}), parameters.descriptorOf(values_, handle).words);
  } else if (const Id image = imageTypeOf(handle);
             !type.is("TextureType") || type[TextureIsCombined]->bits == 0) {
    id = bind(image, parameters.descriptorOf(values_, handle).words);
  } else {
    const auto [texture, sampler] = halvesOf(handle);
    Inst* first = parameters.descriptorOf(values_, texture).words;
    Inst* second = parameters.descriptorOf(values_, sampler).words;
    id = bind(declare(spv::Op::OpTypeSampledImage, {image}),
              spirv::combineDescriptors(values_.builder(), first, second));
    isNonUniform = Handles::isNonUniform(texture.handles) || Handles::isNonUniform(sampler.handles);
  }
  if (isNonUniform) add(spv::Op::OpDecorate, {id, static_cast<Id>(spv::Decoration::NonUniform)});
  return id;
}

Excerpt::Id Excerpt::idOf(const Value& value) {
  if (value.type->shape == Type::Shape::Handle) return descriptorOf(value);
  if (value.type->shape != Type::Shape::Pointer) return bind(typeOf(*value.type), value.inst);
  using enum spv::StorageClass;
  spv::StorageClass storage = PhysicalStorageBuffer;
  if (!isByAddress(value)) {
    const Space space = spaceOf(value.inst->type());
    storage = space == Space::Function    ? Function
              : space == Space::Private   ? Private
              : space == Space::Workgroup ? Workgroup
                                          : StorageBuffer;
  }
  return bind(declare(spv::Op::OpTypePointer, {static_cast<Id>(storage), typeOf(pointeeOf(value))}),
              value.inst);
}

Excerpt::Id Excerpt::typeOfId(Id id) const {
  const auto found = typesOfIds_.find(id);
  if (found == typesOfIds_.end()) throw Unsupported("SPIR-V with an id that it does not define");
  return found->second;
}

void Excerpt::add(spv::Op opcode, const Words& operands) {
  Words& words = declares(opcode) ? declarations_ : code_;
  const std::size_t start = words.size();
  append(words, opcode, operands);
  const auto added =
      spirv::Instruction(std::span<const std::uint32_t>(words).subspan(start), start);
  if (added.type() != 0) typesOfIds_[added.result()] = added.type();
}

Excerpt::Id Excerpt::compute(spv::Op opcode, Id type, Words operands) {
  const Id result = newId();
  operands.insert(operands.begin(), {type, result});
  add(opcode, operands);
  return result;
}

Excerpt::Id Excerpt::converted(Id value, Inst* from, Inst* to, std::uint32_t lanes) {
  using enum spv::Op;
  if (from == to) return value;
  const Id type = lanes == 1 ? scalarTypeOf(to) : declare(OpTypeVector, {scalarTypeOf(to), lanes});
  return compute(isFloatLike(to) ? OpFConvert
                 : isSigned(to)  ? OpSConvert
                                 : OpUConvert,
                 type, {value});
}

Excerpt::Id Excerpt::narrow(Id sampled, const Type& texel) {
  using enum spv::Op;
  Inst* lane = sampledLaneOf(texel);
  const std::uint32_t lanes = laneCount(texel.ir);
  if (lanes == 1) sampled = compute(OpCompositeExtract, scalarTypeOf(lane), {sampled, 0});
  if (lanes == 2 || lanes == 3) {
    Words operands{sampled, sampled, 0, 1, 2};
    operands.resize(2 + lanes);
    sampled =
        compute(OpVectorShuffle, declare(OpTypeVector, {scalarTypeOf(lane), lanes}), operands);
  }
  return converted(sampled, lane, scalarOf(texel.ir), lanes);
}

Excerpt::Id Excerpt::widen(const Value& texel) {
  return converted(idOf(texel), scalarOf(texel.type->ir), sampledLaneOf(*texel.type),
                   laneCount(texel.type->ir));
}

Value Excerpt::finish(Id result, const Type& type) try {
  Context& context = values_.context();
  context.budget.spend((declarations_.size() + code_.size()) / 4);
  const spirv::Index index(declarations_);
  spirv::Definitions definitions(index, context.module);
  spirv::Stage stage;
  definitions.enter(stage);
  spirv::BodyImporter importer(definitions, context.source.spirv.rules(), [](Id) -> Inst* {
    throw Unsupported("SPIR-V that calls a function");
  });
  importer.locals().builder().moveTo(values_.builder().place());
  operands_.insert(operands_.end(), code_.begin(), code_.end());
  std::deque<spirv::Instruction> instructions;
  for (std::size_t at = 0; at < operands_.size(); at += operands_[at] >> 16U) {
    const spirv::Instruction& instruction =
        instructions.emplace_back(std::span(operands_).subspan(at, operands_[at] >> 16U), at);
    if (instructions.size() <= given_.size()) {
      importer.locals().bind(instruction, given_[instructions.size() - 1]);
    } else {
      importer.translate(instruction);
    }
  }
  values_.builder().moveTo(importer.locals().builder().place());
  if (result == 0 || type.term->is("Void")) return values_.nothing();
  Inst* value = importer.locals().value(result);
  if (value->type() != type.ir) throw Unsupported("SPIR-V that gives " + type.term->describe());
  return {&type, value};
} catch (const Error& error) {
  // A position in these words would mean nothing.
  throw Unsupported(error.what());
}

} // namespace passproof::ir::slang::in
