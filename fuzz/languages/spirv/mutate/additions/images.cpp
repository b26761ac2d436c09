// Images, samplers and derivatives.

#include "passproof/fuzz/languages/spirv/mutate/additions/additions.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using ir::spirv::word;
using spv::Op;
using spv::StorageClass;

constexpr Number kReal{Number::Kind::Float};

Id planeType(Editor& editor, Number texel, std::optional<spv::ImageFormat> format) {
  return editor.module.declare(
      {.op = Op::OpTypeImage,
       .operands = {editor.type(texel), word(spv::Dim::Dim2D), 0, 0, 0, format ? 2U : 1U,
                    word(format.value_or(spv::ImageFormat::Unknown))}});
}

Id pairOf(Editor& editor, Number lane, Id first, Id second) {
  return editor.emit(Op::OpCompositeConstruct, lane.withLanes(2), {first, second});
}

Id anyLane(Editor& editor, Number lane, Id texel) {
  return editor.emit(Op::OpCompositeExtract, lane, {texel, editor.source.pick({0U, 0U, 1U, 3U})});
}

Id constantOffset(Editor& editor) {
  return editor.constant(Number{.isSigned = true, .lanes = 2},
                         {editor.source.below(2), editor.source.below(2)});
}

/// Each invocation has a column of texels to itself.
class StorageImage {
public:
  explicit StorageImage(Host& host)
      : host_(host), editor_(host.editor),
        format_(editor_.source.pick<Format>({{spv::ImageFormat::R32ui, ~0U},
                                             {spv::ImageFormat::R32ui, ~0U},
                                             {spv::ImageFormat::Rgba32ui, ~0U},
                                             {spv::ImageFormat::Rgba16ui, 0xffff},
                                             {spv::ImageFormat::Rgba8ui, 0xff}})),
        type_(planeType(editor_, {}, format_.name)),
        image_(host.resource(StorageClass::UniformConstant, type_)) {}

  Id read() {
    return anyLane(editor_, {},
                   editor_.emit(Op::OpImageRead, Number().withLanes(4), {handle(), ownTexel()}));
  }

  void change(Id value) {
    if (format_.name == spv::ImageFormat::R32ui && editor_.source.percent(30)) {
      const Id type = editor_.pointerType(StorageClass::Image, editor_.type({}));
      const Id texel =
          editor_.emit(Op::OpImageTexelPointer, type, {image_, ownTexel(), host_.constant(0)});
      editor_.emit(Op::OpAtomicIAdd, Number(),
                   {texel, host_.constant(word(spv::Scope::Workgroup)), host_.constant(0), value});
      return;
    }
    // What does not fit the format is undefined.
    const Id lane = host_.masked(value, format_.mask);
    const Id texel = editor_.emit(Op::OpCompositeConstruct, Number().withLanes(4),
                                  {lane, lane, host_.constant(1), lane});
    editor_.add(Op::OpImageWrite, {handle(), ownTexel(), texel});
  }

private:
  struct Format {
    spv::ImageFormat name;
    std::uint32_t mask;
  };

  Id handle() { return editor_.emit(Op::OpLoad, type_, {image_}); }

  Id ownTexel() {
    const Id column = host_.place();
    return pairOf(editor_, {}, column, host_.constant(editor_.source.pick({0U, 0U, 1U})));
  }

  Host& host_;
  Editor& editor_;
  Format format_;
  Id type_;
  Id image_;
};

/// A combined image and sampler of floats.
class Texture {
public:
  explicit Texture(Host& host)
      : host_(host), editor_(host.editor),
        type_(editor_.module.declare(
            {.op = Op::OpTypeSampledImage, .operands = {planeType(editor_, kReal, {})}})),
        texture_(host.resource(StorageClass::UniformConstant, type_)) {}

  /// At a place that `word` picks. `more` are the operands after that.
  Id sample(Op op, Id word, const Words& more) {
    const Id step = editor_.emit(Op::OpConvertUToF, kReal, {host_.masked(word, 15)});
    const Id across = editor_.emit(Op::OpFMul, kReal, {step, real(1.0 / 16)});
    Words operands{editor_.emit(Op::OpLoad, type_, {texture_}),
                   pairOf(editor_, kReal, across, real(0.25))};
    operands.insert(operands.end(), more.begin(), more.end());
    return anyLane(editor_, kReal, editor_.emit(op, kReal.withLanes(4), operands));
  }

  Id real(double value) { return editor_.splat(kReal, ir::floatToBits(value, 32)); }

private:
  Host& host_;
  Editor& editor_;
  Id type_;
  Id texture_;
};

} // namespace

void addStorageImage(Host& host) {
  StorageImage image(host);
  ByteSource& source = host.editor.source;
  const bool reads = source.percent(80);
  host.atStores(false, [&](Id& stored) {
    const Id old = reads && source.percent(70) ? image.read() : 0;
    host.perhapsGuarded(stored, [&] { image.change(stored); });
    if (old != 0) stored = host.compute(Op::OpIAdd, stored, old);
    if (reads && source.percent(70)) stored = host.compute(Op::OpBitwiseXor, stored, image.read());
  });
}

void addFetches(Host& host) {
  Editor& editor = host.editor;
  const Id type = planeType(editor, {}, {});
  const bool isArray = editor.source.percent(50);
  const Id images = host.resource(
      StorageClass::UniformConstant,
      isArray ? editor.module.append({.op = Op::OpTypeArray, .operands = {type, host.constant(2)}})
              : type);
  if (isArray) {
    editor.require(spv::Capability::SampledImageArrayNonUniformIndexing);
    host.require(spv::Capability::ShaderNonUniform, "SPV_EXT_descriptor_indexing");
  }
  host.atStores(false, [&](Id& stored) {
    const Id pointer = !isArray
                           ? images
                           : editor.emit(Op::OpAccessChain,
                                         editor.pointerType(StorageClass::UniformConstant, type),
                                         {images, host.masked(stored, 1)});
    const Id image = editor.emit(Op::OpLoad, type, {pointer});
    if (isArray) {
      for (const Id marked : {pointer, image}) host.decorate(marked, spv::Decoration::NonUniform);
    }
    const Id column = host.masked(stored, 6);
    const Id at = pairOf(editor, {}, column, host.constant(1));
    const std::uint32_t mask =
        word(spv::ImageOperandsMask::Lod | spv::ImageOperandsMask::ConstOffset);
    const Id texel = editor.emit(Op::OpImageFetch, Number().withLanes(4),
                                 {image, at, mask, host.constant(0), constantOffset(editor)});
    stored = host.compute(Op::OpIAdd, stored, anyLane(editor, {}, texel));
  });
}

void addSamples(Host& host) {
  using Operands = spv::ImageOperandsMask;
  Editor& editor = host.editor;
  Texture texture(host);
  host.atStores(false, [&](const Id& stored) {
    const bool gathers = editor.source.percent(25);
    Words more = gathers ? Words{host.constant(editor.source.below(4)), word(Operands::ConstOffset)}
                         : Words{word(Operands::Lod | Operands::ConstOffset),
                                 texture.real(editor.source.below(2))};
    more.push_back(constantOffset(editor));
    const Id value =
        texture.sample(gathers ? Op::OpImageGather : Op::OpImageSampleExplicitLod, stored, more);
    host.perhapsGuarded(stored, [&] { host.report(value); });
  });
}

/// It is taken where the quad is whole, and used where it may not be.
void addDerivatives(Host& host) {
  if (host.hasOneInvocation()) return;
  Editor& editor = host.editor;
  const bool isFlat = host.rows() == 1;
  host.require(isFlat ? spv::Capability::ComputeDerivativeGroupLinearNV
                      : spv::Capability::ComputeDerivativeGroupQuadsNV,
               "SPV_NV_compute_shader_derivatives");
  host.addMode(isFlat ? spv::ExecutionMode::DerivativeGroupLinearNV
                      : spv::ExecutionMode::DerivativeGroupQuadsNV);

  host.writeAtStart();
  const Id place = host.place();
  const Id square = host.compute(Op::OpIMul, place, place);
  Id value = 0;
  if (editor.source.percent(30)) {
    value = Texture(host).sample(Op::OpImageSampleImplicitLod, square, {});
  } else {
    editor.require(spv::Capability::DerivativeControl);
    const auto op =
        static_cast<Op>(editor.source.between(word(Op::OpDPdx), word(Op::OpFwidthCoarse)));
    value = editor.emit(op, kReal, {editor.emit(Op::OpConvertUToF, kReal, {square})});
  }
  host.atStores(
      true, [&](const Id& stored) { host.perhapsGuarded(stored, [&] { host.report(value); }); });
}

} // namespace passproof::fuzz::spirv_edits
