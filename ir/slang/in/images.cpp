#include "passproof/ir/slang/in/images.h"

#include <array>

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// Core functions use it at once, so the two places need not fit a handle's type.
Value combine(const Operation& operation) {
  const Value texture = operation[0];
  const Value sampler = operation[1];
  Inst* places = operation.values.builder().construct(vectorType(texture.inst->type(), 2),
                                                      {texture.inst, sampler.inst});
  return {&operation.type(), places,
          operation.context().handles.group({texture.handles, sampler.handles})};
}

Value textureIn(const Operation& operation) {
  Value texture = halvesOf(operation[0]).first;
  texture.type = &operation.type();
  return texture;
}

/// Its operands are the image, the coordinates, and for a multisampled one the sample.
Excerpt::Words texelOperands(Excerpt& excerpt, const std::vector<Value>& place,
                             const Value* stored) {
  if (place.size() < 2 || place.size() > 3) throw Unsupported("a texel with a separate layer");
  Excerpt::Words operands{excerpt.idOf(place[0]), excerpt.idOf(place[1])};
  if (stored != nullptr) operands.push_back(excerpt.widen(*stored));
  if (place.size() == 3) {
    operands.insert(operands.end(), {static_cast<std::uint32_t>(spv::ImageOperandsMask::Sample),
                                     excerpt.idOf(place[2])});
  }
  return operands;
}

Value readTexel(const Operation& operation, const std::vector<Value>& place, const Type& texel) {
  Excerpt excerpt(operation.body.program(), operation.values);
  const Excerpt::Words operands = texelOperands(excerpt, place, nullptr);
  const spirv::Id read =
      excerpt.compute(spv::Op::OpImageRead, excerpt.sampledTypeOf(texel), operands);
  return excerpt.finish(excerpt.narrow(read, texel), texel);
}

Value writeTexel(const Operation& operation, const std::vector<Value>& place, const Value& texel) {
  Excerpt excerpt(operation.body.program(), operation.values);
  excerpt.add(spv::Op::OpImageWrite, texelOperands(excerpt, place, &texel));
  return excerpt.finish(0, *texel.type);
}

std::vector<Value> placeOfTexel(const Operation& operation) {
  const Node& pointer = operation.node[0];
  return Operation{operation.body, operation.values,
                   pointer.is("getElementPtr") ? pointer[0] : pointer, operation.scope}
      .operands();
}

/// Those that an access picks; none for the whole texel.
std::vector<Value> lanesPicked(const Operation& operation) {
  const Node& pointer = operation.node[0];
  if (pointer.is("getElementPtr")) return {operation.body.valueOf(pointer[1], operation.scope)};
  return operation.node.is("swizzledStore") ? operation.operands(2) : std::vector<Value>();
}

Value loadFromImage(const Operation& operation) {
  return readTexel(operation, operation.operands(), operation.type());
}

Value storeToImage(const Operation& operation) {
  std::vector<Value> place = operation.operands();
  const Value texel = operation[2];
  place.erase(place.begin() + 2);
  return writeTexel(operation, place, texel);
}

Value loadFromSubpass(const Operation& operation) {
  Types& types = operation.context().types;
  std::vector<Value> place = operation.operands();
  if (place.empty()) throw Unsupported("too few operands");
  place.insert(place.begin() + 1, operation.values.zero(types.vectorOf(types.named("Int"), 2)));
  return readTexel(operation, place, operation.type());
}

constexpr auto kImageRules = std::to_array<Rule>({
    {"makeCombinedTextureSampler", combine},
    {"CombinedTextureSamplerGetTexture", textureIn},
    {"imageLoad", loadFromImage},
    {"imageStore", storeToImage},
    {"SubpassLoad", loadFromSubpass},
});

} // namespace

std::span<const Rule> imageRules() {
  return kImageRules;
}

std::pair<Value, Value> halvesOf(const Value& combined) {
  if (combined.handles == nullptr || !combined.handles->is("handles")) return {combined, combined};
  Inst* places = combined.inst;
  if (!places->is(Op::Construct)) throw Unsupported("a combined sampler that is passed on");
  return {{combined.type, places->operand(0), Handles::memberOf(combined.handles, 0)},
          {combined.type, places->operand(1), Handles::memberOf(combined.handles, 1)}};
}

bool isTexel(const Node& pointer) {
  return pointer.is("imageSubscript") ||
         (pointer.is("getElementPtr") && pointer[0].is("imageSubscript"));
}

Value loadTexel(const Operation& operation) {
  const std::vector<Value> place = placeOfTexel(operation);
  const Value texel = readTexel(operation, place, texelOf(operation.context(), *place.at(0).type));
  const std::vector<Value> lanes = lanesPicked(operation);
  return lanes.empty() ? texel : operation.values.element(texel, lanes.front());
}

Value storeTexel(const Operation& operation) {
  Values& values = operation.values;
  const std::vector<Value> place = placeOfTexel(operation);
  const Type& type = texelOf(operation.context(), *place.at(0).type);
  const Value source = operation[1];
  const std::vector<Value> lanes = lanesPicked(operation);
  if (lanes.empty()) return writeTexel(operation, place, values.convert(source, type));
  Value texel = readTexel(operation, place, type);
  for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
    texel = values.withElement(texel, lanes[lane],
                               lanes.size() == 1 ? source : values.member(source, lane));
  }
  return writeTexel(operation, place, texel);
}

spirv::Id texelPointer(const Operation& operation, Excerpt& excerpt) {
  const std::vector<Value> place = placeOfTexel(operation);
  const Excerpt::Words given = texelOperands(excerpt, place, nullptr);
  const spirv::Id texel = excerpt.typeOf(texelOf(operation.context(), *place[0].type));
  const spirv::Id type = excerpt.declare(spv::Op::OpTypePointer,
                                         {static_cast<spirv::Id>(spv::StorageClass::Image), texel});
  return excerpt.compute(
      spv::Op::OpImageTexelPointer, type,
      {given[0], given[1], place.size() == 3 ? given.back() : excerpt.number(0)});
}

} // namespace passproof::ir::slang::in
