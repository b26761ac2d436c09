// Values as words, laid out as Slang's own marshalling functions do it.

#include <map>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/layout.h"
#include "passproof/ir/slang/in/values.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

class Packer {
public:
  explicit Packer(Values& values)
      : values_(values), builder_(values.builder()), module_(values.context().module),
        rules_(Packing::Natural, values.context().options.rowMajor) {}

  void write(const Value& value, std::uint64_t offset, std::uint64_t laneStride = 0) {
    if (isScalar(value.type->ir) && !value.type->holdsHandles)
      return writeScalar(value.inst, offset);
    const std::vector<Value> members = values_.members(value);
    const Places places = placesIn(*value.type, laneStride);
    for (std::size_t index = 0; index < members.size(); ++index) {
      write(members[index], offset + places.offsetOf(index), places.laneStride);
    }
  }

  Value read(const Type& type, std::uint64_t offset, std::uint64_t laneStride = 0) {
    if (isScalar(type.ir) && !type.holdsHandles) return {&type, readScalar(type.ir, offset)};
    values_.context().budget.spend(type.count);
    const Places places = placesIn(type, laneStride);
    std::vector<Value> members;
    members.reserve(type.count);
    for (std::uint32_t index = 0; index < type.count; ++index) {
      members.push_back(
          read(type.member(index), offset + places.offsetOf(index), places.laneStride));
    }
    return values_.assemble(type, members);
  }

private:
  struct Places {
    Extent extent;
    /// For the rows of a column-major matrix, whose lanes lie apart.
    std::uint64_t laneStride = 0;

    [[nodiscard]] std::uint64_t offsetOf(std::size_t index) const {
      return extent.offsets.empty() ? index * extent.stride : extent.offsets[index];
    }
  };

  Places placesIn(const Type& type, std::uint64_t laneStride) {
    if (type.holdsHandles) throw Unsupported(type.term->describe() + " in a packed value");
    values_.context().budget.spend(type.weight);
    Places places{.extent = extentOf(type, rules_)};
    if (laneStride != 0) places.extent.stride = laneStride;
    if (type.shape == Type::Shape::Matrix && !isRowMajor(type, rules_)) {
      places.laneStride = places.extent.stride;
      places.extent.stride = extentOf(*type.element, rules_).stride;
    }
    return places;
  }

  Inst* word(std::uint64_t offset) {
    const auto found = words_.find(offset / 4);
    return found != words_.end() ? found->second : u32Const(module_, 0);
  }

  Inst* shifted(Op op, Inst* value, std::uint64_t bits) {
    if (bits == 0) return value;
    return builder_.compute(op, {value, u32Const(module_, static_cast<std::uint32_t>(bits))});
  }

  Inst* resized(Inst* value, unsigned width) {
    if (bitWidth(value->type()) == width) return value;
    return builder_.emit(Op::UConvert, intType(module_, width, false), {value});
  }

  void writeScalar(Inst* value, std::uint64_t offset) {
    const unsigned width = bitWidth(value->type());
    if (isFloatLike(value->type()) && width != 32) values_.context().packsOddFloats = true;
    Inst* bits = width == 1 ? builder_.select(value, u32Const(module_, 1), u32Const(module_, 0))
                            : builder_.bitcast(intType(module_, width, false), value);
    Inst* low = shifted(Op::Shl, resized(bits, 32), offset % 4 * 8);
    if (words_.contains(offset / 4)) low = builder_.compute(Op::Or, {word(offset), low});
    words_[offset / 4] = low;
    if (width == 64) words_[(offset / 4) + 1] = resized(shifted(Op::LShr, bits, 32), 32);
  }

  Inst* readScalar(Inst* type, std::uint64_t offset) {
    const unsigned width = bitWidth(type);
    if (width == 1) return builder_.compute(Op::Ne, {word(offset), u32Const(module_, 0)});
    Inst* bits = resized(shifted(Op::LShr, word(offset), offset % 4 * 8), width);
    if (width == 64) {
      Inst* high = shifted(Op::Shl, resized(word(offset + 4), 64), 32);
      bits = builder_.compute(Op::Or, {bits, high});
    }
    return builder_.bitcast(type, bits);
  }

  Values& values_;
  Builder& builder_;
  Module& module_;
  LayoutRules rules_;
  std::map<std::uint64_t, Inst*> words_;
};

} // namespace

Value Values::reinterpret(const Value& value, const Type& type) {
  if (value.type == &type) return value;
  if (value.type->ir == nullptr || type.ir == nullptr) return convert(value, type);
  const bool bothPacked =
      value.type->shape == Type::Shape::Words && type.shape == Type::Shape::Words;
  if (bothPacked && value.type->ir == type.ir) return {&type, value.inst};
  Packer packer(*this);
  packer.write(value, 0);
  return packer.read(type, 0);
}

} // namespace passproof::ir::slang::in
