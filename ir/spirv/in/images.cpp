// Sampling, fetches, reads, writes and queries. Each has one form however it was spelled: unused
// coordinates are cut, a projection is divided out, and a missing offset or level is zero.

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

using outside::Dimension;
using outside::ImageRole;
using outside::ImageVerb;

enum ImageTrait : std::uint8_t {
  PlainAccess = 0,
  Implicit = 1U << 0U,
  Compares = 1U << 1U,
  Projects = 1U << 2U,
  Sparse = 1U << 3U,
};

struct ImageOpcode {
  spv::Op opcode;
  ImageVerb verb;
  unsigned traits;
};

constexpr auto kImageOpcodes = std::to_array<ImageOpcode>({
    {spv::Op::OpImageSampleImplicitLod, ImageVerb::Sample, Implicit},
    {spv::Op::OpImageSampleExplicitLod, ImageVerb::Sample, PlainAccess},
    {spv::Op::OpImageSampleDrefImplicitLod, ImageVerb::Sample, Implicit | Compares},
    {spv::Op::OpImageSampleDrefExplicitLod, ImageVerb::Sample, Compares},
    {spv::Op::OpImageSampleProjImplicitLod, ImageVerb::Sample, Implicit | Projects},
    {spv::Op::OpImageSampleProjExplicitLod, ImageVerb::Sample, Projects},
    {spv::Op::OpImageSampleProjDrefImplicitLod, ImageVerb::Sample, Implicit | Projects | Compares},
    {spv::Op::OpImageSampleProjDrefExplicitLod, ImageVerb::Sample, Projects | Compares},
    {spv::Op::OpImageSparseSampleImplicitLod, ImageVerb::Sample, Sparse | Implicit},
    {spv::Op::OpImageSparseSampleExplicitLod, ImageVerb::Sample, Sparse},
    {spv::Op::OpImageSparseSampleDrefImplicitLod, ImageVerb::Sample, Sparse | Implicit | Compares},
    {spv::Op::OpImageSparseSampleDrefExplicitLod, ImageVerb::Sample, Sparse | Compares},
    {spv::Op::OpImageGather, ImageVerb::Gather, PlainAccess},
    {spv::Op::OpImageDrefGather, ImageVerb::Gather, Compares},
    {spv::Op::OpImageSparseGather, ImageVerb::Gather, Sparse},
    {spv::Op::OpImageSparseDrefGather, ImageVerb::Gather, Sparse | Compares},
    {spv::Op::OpImageFetch, ImageVerb::Fetch, PlainAccess},
    {spv::Op::OpImageSparseFetch, ImageVerb::Fetch, Sparse},
    {spv::Op::OpImageRead, ImageVerb::Read, PlainAccess},
    {spv::Op::OpImageSparseRead, ImageVerb::Read, Sparse},
    {spv::Op::OpImageWrite, ImageVerb::Write, PlainAccess},
});

/// By `spv::Dim`.
constexpr std::array kDimensions = {Dimension::Line,   Dimension::Plane, Dimension::Volume,
                                    Dimension::Cube,   Dimension::Rect,  Dimension::Buffer,
                                    Dimension::Subpass};

outside::Texel texelOf(Inst* type) {
  using outside::TexelKind;
  if (isFloatLike(type)) return {TexelKind::Float, bitWidth(type)};
  return {isSigned(type) ? TexelKind::Signed : TexelKind::Unsigned, bitWidth(type)};
}

/// Gathers one operation's operands, and what its name says of them.
class ImageAccess {
public:
  /// `image` is an image, a sampled image, or a pointer to an image.
  ImageAccess(Locals& locals, Pointers& pointers, const Instruction& source, Id image,
              ImageVerb verb, bool isNonUniform = false);

  void add(ImageRole role, Inst* value) {
    image_.roles.push_back(role);
    operands_.push_back(value);
  }
  void addSampler();
  /// Gives what a projection divides by, or null.
  Inst* addCoordinates(Id id, bool projects, bool hasLayer = true);
  void addReference(Id id, Inst* divisor);
  /// Reads the mask at this operand, if there is one, and what follows it.
  void addImageOperands(std::size_t position);
  Inst* emit(Op op, Inst* type) { return outside::emit(builder_, op, type, image_, operands_); }
  Inst* emitResidency(Op op, Inst* type) {
    return outside::emit(builder_, op, type, outside::Zero{outside::Residency{image_}}, operands_);
  }
  void emitUpdate(const outside::Atomic& atomic) {
    image_.update = atomic;
    emit(Op::Effect, nullptr);
  }

  /// For an image that the shader's own stores may change. The prover then keeps their order.
  void pinToMemory() {
    outside::emitBarrier(builder_, outside::Quiet{"aliased image"},
                         static_cast<std::uint64_t>(spv::MemorySemanticsMask::UniformMemory));
    outside::emitQuiet(builder_, "aliased image", operands_);
  }

  [[nodiscard]] bool isSubpassInput() const { return image_.dimension == Dimension::Subpass; }
  [[nodiscard]] bool has(ImageRole role) const {
    return std::ranges::count(image_.roles, role) != 0;
  }

private:
  [[nodiscard]] unsigned axes() const { return outside::axesOf(*image_.dimension); }
  [[nodiscard]] Inst* withLanes(Inst* scalar, unsigned lanes) const {
    return lanes == 1 ? scalar : vectorType(scalar, lanes);
  }
  Inst* laneOf(Inst* value, std::uint32_t lane);
  void addDescriptor(ImageRole role, Inst* descriptor);

  Locals& locals_;
  Builder& builder_;
  const Instruction& source_;
  Inst* handle_;
  bool isNonUniform_;
  outside::Image image_;
  std::vector<Inst*> operands_;
};

ImageAccess::ImageAccess(Locals& locals, Pointers& pointers, const Instruction& source, Id image,
                         ImageVerb verb, bool isNonUniform)
    : locals_(locals), builder_(locals.builder()), source_(source), handle_(locals.value(image)),
      isNonUniform_(isNonUniform || locals.isNonUniform(image)), image_{.verb = verb} {
  const Index& index = locals.index();
  const Instruction* type = &locals.typeOf(image);
  if (type->is(spv::Op::OpTypePointer)) {
    if (!pointsToDescriptors(locals, image)) handle_ = pointers.loadThrough(source, image);
    type = &index.definition((*type)[1]);
  }
  const bool isCombined = type->is(spv::Op::OpTypeSampledImage);
  if (isCombined) type = &index.definition((*type)[0]);
  Inst* expected = isCombined ? sampledImageType(locals.module()) : descriptorType(locals.module());
  if (!type->is(spv::Op::OpTypeImage) || handle_->type() != expected) {
    refuse(source, "an operand that is no image");
  }
  if ((*type)[1] >= kDimensions.size()) refuse(source, fmt::format("Dim {}", (*type)[1]));
  image_.dimension = kDimensions.at((*type)[1]);
  image_.isArrayed = (*type)[3] != 0;
  image_.texel = texelOf(locals.definitions().type((*type)[0]));
  image_.isMultisampled = (*type)[4] != 0;
  if ((*type)[6] != 0) image_.format = (*type)[6];
  addDescriptor(ImageRole::Image, isCombined ? descriptorIn(builder_, handle_, 0) : handle_);
}

void ImageAccess::addDescriptor(ImageRole role, Inst* descriptor) {
  add(role, usable(builder_, descriptor, isNonUniform_));
}

void ImageAccess::addSampler() {
  if (handle_->type() != sampledImageType(locals_.module())) refuse(source_, "no sampler");
  addDescriptor(ImageRole::Sampler, descriptorIn(builder_, handle_, 1));
}

Inst* ImageAccess::laneOf(Inst* value, std::uint32_t lane) {
  if (bitWidth(value->type()) == 0 || lane >= laneCount(value->type())) {
    refuse(source_, "too few coordinates");
  }
  return isScalar(value->type()) ? value
                                 : builder_.extract(value, {u32Const(locals_.module(), lane)});
}

Inst* ImageAccess::addCoordinates(Id id, bool projects, bool hasLayer) {
  Inst* given = locals_.value(id);
  // The texels of a cube array count faces and layers together.
  const bool foldsLayer = image_.dimension == Dimension::Cube && !isFloatLike(given->type());
  const unsigned count = axes() + (image_.isArrayed && hasLayer && !foldsLayer ? 1 : 0);
  if (!projects && laneCount(given->type()) == count) {
    add(ImageRole::At, given);
    return nullptr;
  }
  Inst* divisor = projects ? laneOf(given, count) : nullptr;
  std::vector<Inst*> lanes;
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    Inst* part = laneOf(given, lane);
    lanes.push_back(projects ? builder_.compute(Op::FDiv, {part, divisor}, kVulkanFloat) : part);
  }
  add(ImageRole::At,
      count == 1 ? lanes[0] : builder_.construct(withLanes(lanes[0]->type(), count), lanes));
  return divisor;
}

void ImageAccess::addReference(Id id, Inst* divisor) {
  Inst* reference = locals_.value(id);
  add(ImageRole::Reference, divisor != nullptr
                                ? builder_.compute(Op::FDiv, {reference, divisor}, kVulkanFloat)
                                : reference);
}

void ImageAccess::addImageOperands(std::size_t position) {
  using enum spv::ImageOperandsShift;
  std::uint32_t mask = position < source_.size() ? source_[position++] : 0;
  const auto takes = [&mask](spv::ImageOperandsShift shift) {
    const std::uint32_t bit = 1U << static_cast<unsigned>(shift);
    return (std::exchange(mask, mask & ~bit) & bit) != 0;
  };
  const auto next = [&] { return locals_.value(source_[position++]); };
  Inst* word = intType(locals_.module(), 32, true);
  if (takes(Bias)) add(ImageRole::Bias, next());
  if (takes(Lod)) {
    add(ImageRole::Lod, next());
  } else if (image_.verb == ImageVerb::Fetch) {
    add(ImageRole::Lod, literal(word, 0));
  }
  if (takes(Grad)) {
    add(ImageRole::Dx, next());
    add(ImageRole::Dy, next());
  }
  // Optimisers turn one kind of offset into the other, and drop one that is zero.
  if (takes(ConstOffset) || takes(Offset)) {
    add(ImageRole::Offset, next());
  } else if (image_.verb != ImageVerb::Read && image_.verb != ImageVerb::Write) {
    add(ImageRole::Offset, literal(withLanes(word, axes()), 0));
  }
  if (takes(ConstOffsets)) add(ImageRole::Offsets, next());
  if (takes(Sample)) add(ImageRole::Sample, next());
  if (takes(MinLod)) add(ImageRole::MinLod, next());
  for (const spv::ImageOperandsShift kind : {MakeTexelAvailable, MakeTexelVisible}) {
    if (takes(kind)) image_.scopes.push_back(locals_.settingAt(source_, position++));
  }
  image_.isShared = takes(NonPrivateTexel);
  if (takes(Offsets)) add(ImageRole::Offsets, next());
  image_.extendsSign = takes(SignExtend);
  image_.extendsZero = takes(ZeroExtend);
  takes(Nontemporal);
  if (mask != 0) refuse(source_, fmt::format("image operand {:#x}", mask));
}

bool hasAliasedImage(const Index& index) {
  return std::ranges::any_of(index.variables(), [&](const Instruction* variable) {
    return static_cast<spv::StorageClass>((*variable)[0]) == spv::StorageClass::UniformConstant &&
           index.has(variable->result(), spv::Decoration::Aliased);
  });
}

void translateTexelAccess(Locals& locals, Pointers& pointers, const Instruction& source,
                          const ImageOpcode& row) {
  ImageAccess access(locals, pointers, source, source[0], row.verb);
  if (row.verb == ImageVerb::Sample || row.verb == ImageVerb::Gather) access.addSampler();
  Inst* divisor = access.addCoordinates(source[1], (row.traits & Projects) != 0);
  std::size_t position = 2;
  if ((row.traits & Compares) != 0) {
    access.addReference(source[position++], divisor);
  } else if (row.verb == ImageVerb::Gather || row.verb == ImageVerb::Write) {
    access.add(row.verb == ImageVerb::Gather ? ImageRole::Channel : ImageRole::Value,
               locals.value(source[position++]));
  }
  access.addImageOperands(position);
  if (row.verb == ImageVerb::Write) {
    access.emit(Op::Effect, nullptr);
    return;
  }
  Op op = (row.traits & Implicit) != 0 || access.has(ImageRole::Bias) ? Op::Collective : Op::Opaque;
  if (row.verb == ImageVerb::Read && !access.isSubpassInput()) op = Op::Observe;
  if (op != Op::Observe && hasAliasedImage(locals.index())) access.pinToMemory();
  Inst* type = locals.definitions().type(source.type());
  if ((row.traits & Sparse) == 0) return locals.bindMove(source, access.emit(op, type));

  const std::vector<Member> fields = fieldsOf(type);
  if (fields.size() != 2) refuse(source, "a result of the wrong type");
  Inst* code = access.emitResidency(op, fields[0].type);
  Inst* texel = access.emit(op, fields[1].type);
  locals.bindMove(source, locals.builder().construct(type, {code, texel}));
}

Inst* queryImage(Locals& locals, Pointers& pointers, const Instruction& source, ImageVerb verb) {
  ImageAccess access(locals, pointers, source, source[0], verb);
  const bool isLevel = source.is(spv::Op::OpImageQueryLod);
  if (isLevel) {
    access.addSampler();
    access.addCoordinates(source[1], false, false);
  } else if (source.is(spv::Op::OpImageQuerySizeLod)) {
    access.add(ImageRole::Lod, locals.value(source[1]));
  }
  return access.emit(isLevel ? Op::Collective : Op::Opaque,
                     locals.definitions().type(source.type()));
}

/// Null for an instruction that is none of these.
Inst* translateImageValue(Locals& locals, Pointers& pointers, const Instruction& source) {
  using enum spv::Op;
  Builder& builder = locals.builder();
  const auto operand = [&](std::size_t index, Inst* type) {
    Inst* value = locals.value(source[index]);
    if (value->type() != type) refuse(source, "an operand of the wrong type");
    return value;
  };
  switch (source.opcode()) {
  case OpSampledImage: {
    Inst* image = operand(0, descriptorType(locals.module()));
    return combineDescriptors(builder, image, operand(1, image->type()));
  }
  case OpImage: return descriptorIn(builder, operand(0, sampledImageType(locals.module())), 0);
  // It stands for nothing until an atomic looks at its operands.
  case OpImageTexelPointer: return undefConst(boolType(locals.module()));
  case OpImageQuerySize:
  case OpImageQuerySizeLod: return queryImage(locals, pointers, source, ImageVerb::Size);
  case OpImageQueryLevels: return queryImage(locals, pointers, source, ImageVerb::Levels);
  case OpImageQuerySamples: return queryImage(locals, pointers, source, ImageVerb::Samples);
  case OpImageQueryLod: return queryImage(locals, pointers, source, ImageVerb::Level);
  case OpImageSparseTexelsResident:
    return builder.compute(Op::Not, {outside::emit(builder, Op::Opaque, boolType(locals.module()),
                                                   outside::Zero{outside::Condition::MissesTexels},
                                                   {locals.value(source[0])})});
  default: return nullptr;
  }
}

} // namespace

Inst* imageAtomic(Locals& locals, Pointers& pointers, Id texelPointer,
                  const outside::Atomic& atomic, InstSpan arguments) {
  const Instruction& texel = locals.originalOf(texelPointer);
  ImageAccess access(locals, pointers, texel, texel[0], ImageVerb::Update,
                     locals.isNonUniform(texelPointer));
  access.addCoordinates(texel[1], false);
  access.add(ImageRole::Sample, locals.value(texel[2]));
  for (Inst* argument : arguments) access.add(ImageRole::Value, argument);
  access.emitUpdate(atomic);
  Inst* type = locals.definitions().type(locals.index().definition(texel.type())[1]);
  // It takes no operands, as an undefined one says nothing about what the texel held before.
  return outside::emit(locals.builder(), Op::Observe, type, outside::OldValue::Texel, {});
}

bool translateImage(Locals& locals, Pointers& pointers, const Instruction& source) {
  for (const ImageOpcode& row : kImageOpcodes) {
    if (!source.is(row.opcode)) continue;
    translateTexelAccess(locals, pointers, source, row);
    return true;
  }
  Inst* result = translateImageValue(locals, pointers, source);
  if (result != nullptr) locals.bindMove(source, result);
  return result != nullptr;
}

} // namespace passproof::ir::spirv
