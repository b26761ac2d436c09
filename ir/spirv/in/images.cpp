// Sampling, fetches, reads, writes and queries. Each has one form however it was spelled: unused
// coordinates are cut, a projection is divided out, and a missing offset or level is zero.

#include <array>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

enum ImageTrait : std::uint8_t {
  PlainAccess = 0,
  Implicit = 1U << 0U,
  Compares = 1U << 1U,
  Projects = 1U << 2U,
  Sparse = 1U << 3U,
};

struct ImageOpcode {
  spv::Op opcode;
  std::string_view verb;
  unsigned traits;
};

constexpr auto kImageOpcodes = std::to_array<ImageOpcode>({
    {spv::Op::OpImageSampleImplicitLod, "sample", Implicit},
    {spv::Op::OpImageSampleExplicitLod, "sample", PlainAccess},
    {spv::Op::OpImageSampleDrefImplicitLod, "sample", Implicit | Compares},
    {spv::Op::OpImageSampleDrefExplicitLod, "sample", Compares},
    {spv::Op::OpImageSampleProjImplicitLod, "sample", Implicit | Projects},
    {spv::Op::OpImageSampleProjExplicitLod, "sample", Projects},
    {spv::Op::OpImageSampleProjDrefImplicitLod, "sample", Implicit | Projects | Compares},
    {spv::Op::OpImageSampleProjDrefExplicitLod, "sample", Projects | Compares},
    {spv::Op::OpImageSparseSampleImplicitLod, "sample", Sparse | Implicit},
    {spv::Op::OpImageSparseSampleExplicitLod, "sample", Sparse},
    {spv::Op::OpImageSparseSampleDrefImplicitLod, "sample", Sparse | Implicit | Compares},
    {spv::Op::OpImageSparseSampleDrefExplicitLod, "sample", Sparse | Compares},
    {spv::Op::OpImageGather, "gather", PlainAccess},
    {spv::Op::OpImageDrefGather, "gather", Compares},
    {spv::Op::OpImageSparseGather, "gather", Sparse},
    {spv::Op::OpImageSparseDrefGather, "gather", Sparse | Compares},
    {spv::Op::OpImageFetch, "fetch", PlainAccess},
    {spv::Op::OpImageSparseFetch, "fetch", Sparse},
    {spv::Op::OpImageRead, "read", PlainAccess},
    {spv::Op::OpImageSparseRead, "read", Sparse},
    {spv::Op::OpImageWrite, "write", PlainAccess},
});

/// By `spv::Dim`.
constexpr std::array<std::string_view, 7> kDimensionNames = {"1d",   "2d",     "3d",     "cube",
                                                             "rect", "buffer", "subpass"};
constexpr std::array<unsigned, 7> kDimensionAxes = {1, 2, 3, 3, 2, 1, 2};

/// Gathers one operation's operands, and its name: `VERB DETAILS: ROLE OF EACH OPERAND`.
class ImageAccess {
public:
  /// `image` is an image, a sampled image, or a pointer to an image.
  ImageAccess(BodyImporter& body, const Instruction& source, Id image);

  void add(std::string_view role, Inst* value) {
    roles_ += fmt::format(" {}", role);
    operands_.push_back(value);
  }
  void addSampler();
  /// Gives what a projection divides by, or null.
  Inst* addCoordinates(Id id, bool projects, bool hasLayer = true);
  void addReference(Id id, Inst* divisor);
  /// Reads the mask at this operand, if there is one, and what follows it.
  void addImageOperands(std::size_t position, std::string_view verb);
  Inst* emit(Op op, Inst* type, std::string_view verb) {
    return emitNamed(builder_, op, type, fmt::format("{}{}:{}", verb, details_, roles_), operands_);
  }

  [[nodiscard]] bool isSubpassInput() const { return dimension_ == spv::Dim::SubpassData; }
  [[nodiscard]] bool has(std::string_view role) const {
    return roles_.find(role) != std::string::npos;
  }

private:
  [[nodiscard]] unsigned axes() const {
    return kDimensionAxes.at(static_cast<unsigned>(dimension_));
  }
  [[nodiscard]] Inst* withLanes(Inst* scalar, unsigned lanes) const {
    return lanes == 1 ? scalar : vectorType(scalar, lanes);
  }
  Inst* laneOf(Inst* value, std::uint32_t lane);

  BodyImporter& body_;
  Builder& builder_;
  const Instruction& source_;
  Inst* handle_;
  spv::Dim dimension_ = spv::Dim::Dim2D;
  bool isArrayed_ = false;
  std::string details_;
  std::string roles_;
  std::vector<Inst*> operands_;
};

ImageAccess::ImageAccess(BodyImporter& body, const Instruction& source, Id image)
    : body_(body), builder_(body.builder()), source_(source), handle_(body.value(image)) {
  const Index& index = body.index();
  const Instruction* type = &body.typeOf(image);
  if (type->is(spv::Op::OpTypePointer)) {
    if (!pointsToDescriptors(body, image)) handle_ = body.loadThrough(source, image);
    type = &index.definition((*type)[1]);
  }
  const bool isCombined = type->is(spv::Op::OpTypeSampledImage);
  if (isCombined) type = &index.definition((*type)[0]);
  Inst* expected = isCombined ? sampledImageType(body.module()) : descriptorType(body.module());
  if (!type->is(spv::Op::OpTypeImage) || handle_->type() != expected) {
    refuse(source, "an operand that is no image");
  }
  if ((*type)[1] >= kDimensionNames.size()) refuse(source, fmt::format("Dim {}", (*type)[1]));
  dimension_ = static_cast<spv::Dim>((*type)[1]);
  isArrayed_ = (*type)[3] != 0;

  Inst* texel = body.definitions().type((*type)[0]);
  const char* kind = isFloatLike(texel) ? "f" : isSigned(texel) ? "i" : "u";
  details_ = fmt::format(" {}{}{} {}{}", kDimensionNames.at((*type)[1]), isArrayed_ ? " array" : "",
                         (*type)[4] != 0 ? " ms" : "", kind, bitWidth(texel));
  if ((*type)[6] != 0) details_ += fmt::format(" format{}", (*type)[6]);
  // Without it, a device may take the descriptor of another invocation.
  if (index.has(image, spv::Decoration::NonUniform)) details_ += " nonuniform";
  add("image", usable(builder_, isCombined ? descriptorIn(builder_, handle_, 0) : handle_));
}

void ImageAccess::addSampler() {
  if (handle_->type() != sampledImageType(body_.module())) refuse(source_, "no sampler");
  add("sampler", usable(builder_, descriptorIn(builder_, handle_, 1)));
}

Inst* ImageAccess::laneOf(Inst* value, std::uint32_t lane) {
  if (bitWidth(value->type()) == 0 || lane >= laneCount(value->type())) {
    refuse(source_, "too few coordinates");
  }
  return isScalar(value->type()) ? value
                                 : builder_.extract(value, {u32Const(body_.module(), lane)});
}

Inst* ImageAccess::addCoordinates(Id id, bool projects, bool hasLayer) {
  Inst* given = body_.value(id);
  // The texels of a cube array count faces and layers together.
  const bool foldsLayer = dimension_ == spv::Dim::Cube && !isFloatLike(given->type());
  const unsigned count = axes() + (isArrayed_ && hasLayer && !foldsLayer ? 1 : 0);
  if (!projects && laneCount(given->type()) == count) {
    add("at", given);
    return nullptr;
  }
  Inst* divisor = projects ? laneOf(given, count) : nullptr;
  std::vector<Inst*> lanes;
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    Inst* part = laneOf(given, lane);
    lanes.push_back(projects ? builder_.compute(Op::FDiv, {part, divisor}, kVulkanFloat) : part);
  }
  add("at", count == 1 ? lanes[0] : builder_.construct(withLanes(lanes[0]->type(), count), lanes));
  return divisor;
}

void ImageAccess::addReference(Id id, Inst* divisor) {
  Inst* reference = body_.value(id);
  add("reference", divisor != nullptr
                       ? builder_.compute(Op::FDiv, {reference, divisor}, kVulkanFloat)
                       : reference);
}

void ImageAccess::addImageOperands(std::size_t position, std::string_view verb) {
  using enum spv::ImageOperandsShift;
  std::uint32_t mask = position < source_.size() ? source_[position++] : 0;
  const auto takes = [&mask](spv::ImageOperandsShift shift) {
    const std::uint32_t bit = 1U << static_cast<unsigned>(shift);
    return (std::exchange(mask, mask & ~bit) & bit) != 0;
  };
  const auto next = [&] { return body_.value(source_[position++]); };
  Inst* word = intType(body_.module(), 32, true);
  if (takes(Bias)) add("bias", next());
  if (takes(Lod)) {
    add("lod", next());
  } else if (verb == "fetch") {
    add("lod", literal(word, 0));
  }
  if (takes(Grad)) {
    add("dx", next());
    add("dy", next());
  }
  // Optimisers turn one kind of offset into the other, and drop one that is zero.
  if (takes(ConstOffset) || takes(Offset)) {
    add("offset", next());
  } else if (verb != "read" && verb != "write") {
    add("offset", literal(withLanes(word, axes()), 0));
  }
  if (takes(ConstOffsets)) add("offsets", next());
  if (takes(Sample)) add("sample", next());
  if (takes(MinLod)) add("minlod", next());
  for (const spv::ImageOperandsShift kind : {MakeTexelAvailable, MakeTexelVisible}) {
    if (takes(kind)) details_ += fmt::format(" scope{}", settingAt(body_, source_, position++));
  }
  if (takes(NonPrivateTexel)) details_ += " shared";
  if (takes(Offsets)) add("offsets", next());
  if (takes(SignExtend)) details_ += " signed";
  if (takes(ZeroExtend)) details_ += " unsigned";
  takes(Nontemporal);
  if (mask != 0) refuse(source_, fmt::format("image operand {:#x}", mask));
}

void translateTexelAccess(BodyImporter& body, const Instruction& source, const ImageOpcode& row) {
  ImageAccess access(body, source, source[0]);
  if (row.verb == "sample" || row.verb == "gather") access.addSampler();
  Inst* divisor = access.addCoordinates(source[1], (row.traits & Projects) != 0);
  std::size_t position = 2;
  if ((row.traits & Compares) != 0) {
    access.addReference(source[position++], divisor);
  } else if (row.verb == "gather" || row.verb == "write") {
    access.add(row.verb == "gather" ? "channel" : "value", body.value(source[position++]));
  }
  access.addImageOperands(position, row.verb);
  if (row.verb == "write") {
    access.emit(Op::Effect, nullptr, row.verb);
    return;
  }
  Op op = (row.traits & Implicit) != 0 || access.has("bias") ? Op::Collective : Op::Opaque;
  if (row.verb == "read" && !access.isSubpassInput()) op = Op::Observe;
  Inst* type = body.definitions().type(source.type());
  if ((row.traits & Sparse) == 0) return body.bindMove(source, access.emit(op, type, row.verb));

  const std::vector<Member> fields = fieldsOf(type);
  if (fields.size() != 2) refuse(source, "a result of the wrong type");
  Inst* code = access.emit(op, fields[0].type, fmt::format("zero residency of {}", row.verb));
  Inst* texel = access.emit(op, fields[1].type, row.verb);
  body.bindMove(source, body.builder().construct(type, {code, texel}));
}

Inst* queryImage(BodyImporter& body, const Instruction& source, std::string_view verb) {
  ImageAccess access(body, source, source[0]);
  const bool isLevel = source.is(spv::Op::OpImageQueryLod);
  if (isLevel) {
    access.addSampler();
    access.addCoordinates(source[1], false, false);
  } else if (source.is(spv::Op::OpImageQuerySizeLod)) {
    access.add("lod", body.value(source[1]));
  }
  return access.emit(isLevel ? Op::Collective : Op::Opaque, body.definitions().type(source.type()),
                     verb);
}

/// Null for an instruction that is none of these.
Inst* translateImageValue(BodyImporter& body, const Instruction& source) {
  using enum spv::Op;
  Builder& builder = body.builder();
  const auto operand = [&](std::size_t index, Inst* type) {
    Inst* value = body.value(source[index]);
    if (value->type() != type) refuse(source, "an operand of the wrong type");
    return value;
  };
  switch (source.opcode()) {
  case OpSampledImage: {
    Inst* image = operand(0, descriptorType(body.module()));
    return combineDescriptors(builder, image, operand(1, image->type()));
  }
  case OpImage: return descriptorIn(builder, operand(0, sampledImageType(body.module())), 0);
  // It stands for nothing until an atomic looks at its operands.
  case OpImageTexelPointer: return undefConst(boolType(body.module()));
  case OpImageQuerySize:
  case OpImageQuerySizeLod: return queryImage(body, source, "size");
  case OpImageQueryLevels: return queryImage(body, source, "levels");
  case OpImageQuerySamples: return queryImage(body, source, "samples");
  case OpImageQueryLod: return queryImage(body, source, "level");
  case OpImageSparseTexelsResident:
    return builder.compute(Op::Not, {emitNamed(builder, Op::Opaque, boolType(body.module()),
                                               "zero missing texels", {body.value(source[0])})});
  default: return nullptr;
  }
}

} // namespace

Inst* imageAtomic(BodyImporter& body, const Instruction& texel, const std::string& name,
                  InstSpan arguments) {
  ImageAccess access(body, texel, texel[0]);
  access.addCoordinates(texel[1], false);
  access.add("sample", body.value(texel[2]));
  for (Inst* argument : arguments) access.add("value", argument);
  access.emit(Op::Effect, nullptr, "update " + name);
  Inst* type = body.definitions().type(body.index().definition(texel.type())[1]);
  // It takes no operands, as an undefined one says nothing about what the texel held before.
  return emitNamed(body.builder(), Op::Observe, type, "updated texel", {});
}

bool translateImage(BodyImporter& body, const Instruction& source) {
  for (const ImageOpcode& row : kImageOpcodes) {
    if (!source.is(row.opcode)) continue;
    translateTexelAccess(body, source, row);
    return true;
  }
  Inst* result = translateImageValue(body, source);
  if (result != nullptr) body.bindMove(source, result);
  return result != nullptr;
}

} // namespace passproof::ir::spirv
