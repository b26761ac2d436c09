#include "passproof/ir/slang/in/layout.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

constexpr std::uint64_t kRowMajorMode = 1;
constexpr std::uint64_t kStd140Alignment = 16;

std::uint64_t roundUp(std::uint64_t size, std::uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

Extent asElement(Extent extent, Packing packing) {
  if (extent.size > INT32_MAX) throw Unsupported("a type of over 2 GB");
  if (packing == Packing::Std140) {
    extent.alignment = roundUp(extent.alignment, kStd140Alignment);
    extent.size = roundUp(extent.size, extent.alignment);
  }
  return extent;
}

Extent vectorExtent(const Type& lane, std::uint64_t count, Packing packing) {
  const std::uint64_t size = isBoolLike(lane.ir) ? 4 : bitWidth(lane.ir) / 8;
  const std::uint64_t alignedLanes = packing == Packing::Natural ? 1 : count == 3 ? 4 : count;
  return {.size = size * count, .alignment = size * alignedLanes, .stride = size};
}

Extent arrayExtent(Extent element, std::uint64_t count, Packing packing) {
  if (count == 0) return {};
  element = asElement(std::move(element), packing);
  const std::uint64_t stride = roundUp(element.size, element.alignment);
  return {.size = (stride * (count - 1)) + element.size,
          .alignment = element.alignment,
          .stride = stride};
}

/// Storage wrappers spell their strides out.
Extent sizedArrayExtent(const Type& type, LayoutRules rules) {
  const Extent element = extentOf(*type.element, rules);
  Extent extent = arrayExtent(element, type.count, rules.packing);
  if (type.term->args.size() > 2 && type.count != 0) {
    const std::uint64_t stride = std::min<std::uint64_t>(type.term->args[2]->bits, INT32_MAX);
    extent.size = extent.size - (extent.stride * (type.count - 1)) + (stride * (type.count - 1));
    extent.stride = stride;
  }
  return extent;
}

Extent recordExtent(const Type& type, LayoutRules rules) {
  Extent extent;
  std::uint64_t next = 0;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    const Type& member = *type.members[index];
    const Extent inner = extentOf(member, rules);
    if (inner.size == 0) { // Slang deletes such members before it lays anything out.
      extent.offsets.push_back(extent.size);
      continue;
    }
    const Term* key = type.keys.empty() ? nullptr : type.keys[index];
    if (key != nullptr && key->node != nullptr && rules.packing != Packing::Natural) {
      if (const Node* placed = key->node->decoration("vkStructOffset")) {
        next = static_cast<std::uint32_t>((*placed)[0].integer());
      }
    }
    extent.offsets.push_back(roundUp(next, inner.alignment));
    extent.alignment = std::max(extent.alignment, inner.alignment);
    next = extent.size = extent.offsets.back() + inner.size;
    if (next > INT32_MAX) throw Unsupported("a type of over 2 GB");
    if (rules.packing != Packing::Natural && member.shape > Type::Shape::Vector) {
      next = roundUp(next, inner.alignment);
    }
  }
  return extent.size != 0 ? asElement(std::move(extent), rules.packing) : extent;
}

Inst* wordConst(Module& module, std::uint64_t value) {
  if (value > INT32_MAX) throw Unsupported("a type of over 2 GB");
  return u32Const(module, static_cast<std::uint32_t>(value));
}

Inst* laidOut(Types& types, const Type& type, LayoutRules rules);

/// As in SPIR-V, the field says how the matrices beneath it lie.
std::vector<Inst*> fieldAt(Inst* ir, const Type& type, LayoutRules rules, std::uint64_t offset) {
  Module& module = ir->module();
  std::vector<Inst*> field{ir, wordConst(module, offset)};
  const Type* inner = &type;
  while (inner->shape == Type::Shape::Array && inner->count != 0) inner = inner->element;
  if (inner->ir->is(Op::MatrixType)) {
    field.push_back(wordConst(module, extentOf(*inner, rules).stride));
    // Slang's rows are the IR's columns.
    field.push_back(boolConst(module, !isRowMajor(*inner, rules)));
  }
  return field;
}

bool isResourceName(std::string_view op) {
  return op.ends_with("Buffer") || op == "ParameterBlock" || op == "TextureType" ||
         op.starts_with("Sampler") || op.ends_with("Array") || op == "SubpassInputType";
}

Inst* laidOut(Types& types, const Type& type, LayoutRules rules) {
  const bool isOpaque = type.shape == Type::Shape::Handle && !isResourceName(type.term->op);
  if (type.ir == nullptr || isOpaque || type.term->defines("interface") || type.isTagged()) {
    throw Unsupported(type.term->describe() + " in a buffer");
  }
  if (type.shape == Type::Shape::Handle) return types.structOf({});
  Module& module = type.ir->module();
  const Extent extent = extentOf(type, rules);
  if (type.shape == Type::Shape::Record) {
    std::vector<std::vector<Inst*>> fields;
    for (std::uint32_t index = 0; index < type.count; ++index) {
      const Type& member = *type.members[index];
      fields.push_back(
          fieldAt(laidOut(types, member, rules), member, rules, extent.offsets[index]));
    }
    return types.structOf(fields);
  }
  if (!type.ir->is(Op::ArrayType) || extent.size == 0) return type.ir;
  if (type.shape == Type::Shape::Matrix && !isRowMajor(type, rules)) {
    throw Unsupported("a column-major matrix in a buffer that is not of floats, 2 to 4 each way");
  }
  Inst* element = laidOut(types, *type.element, rules);
  return module.intern(Op::ArrayType,
                       {element, type.ir->operand(1), wordConst(module, extent.stride)});
}

} // namespace

std::optional<Packing> packingNamed(const Term* layout) {
  if (layout->is("Std140Layout")) return Packing::Std140;
  if (layout->is("Std430Layout")) return Packing::Std430;
  if (layout->is("ScalarLayout")) return Packing::Natural;
  if (layout->is("DefaultLayout") || layout->is("DefaultPushConstantLayout")) return std::nullopt;
  throw Unsupported("the layout " + layout->describe());
}

bool isRowMajor(const Type& matrix, LayoutRules rules) {
  const std::uint64_t mode = (*matrix.term)[3]->bits;
  return mode == 0 ? rules.rowMajor : mode == kRowMajorMode;
}

Extent extentOf(const Type& type, LayoutRules rules) {
  switch (type.shape) {
  case Type::Shape::Scalar: return vectorExtent(type, 1, rules.packing);
  case Type::Shape::Vector: return vectorExtent(*type.element, type.count, rules.packing);
  case Type::Shape::Matrix: {
    const Type& row = *type.element;
    const bool byRows = isRowMajor(type, rules);
    return arrayExtent(vectorExtent(*row.element, byRows ? row.count : type.count, rules.packing),
                       byRows ? type.count : row.count, rules.packing);
  }
  case Type::Shape::Array: return sizedArrayExtent(type, rules);
  case Type::Shape::Record: return recordExtent(type, rules);
  case Type::Shape::Words: return {.size = type.count * 4ULL, .alignment = 4, .stride = 4};
  case Type::Shape::Address: return {.size = 8, .alignment = 8};
  case Type::Shape::Handle: return {};
  default: throw Unsupported("the layout of " + type.term->describe());
  }
}

std::uint64_t strideOf(const Type& element, LayoutRules rules) {
  return arrayExtent(extentOf(element, rules), 1, rules.packing).stride;
}

Inst* bufferTypeOf(Types& types, const Type& type, LayoutRules rules, std::uint64_t offset,
                   bool isArray) {
  Inst* ir = laidOut(types, type, rules);
  if (isArray) {
    const std::uint64_t stride = strideOf(type, rules);
    if (stride == 0) throw Unsupported("a buffer of empty elements");
    ir = ir->module().intern(Op::UnsizedType, {ir, wordConst(ir->module(), stride)});
  }
  return types.structOf({fieldAt(ir, type, rules, offset)});
}

} // namespace passproof::ir::slang::in
