#include "passproof/oracle/interpreter/emit_leaves.h"

#include <vector>

#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::Op;

/// A packed leaf is a scalar, or else a table, which takes the two words of its id.
bool isPackedAsId(const Type& leaf) {
  if (!leaf.isScalar() && !leaf.is(Op::TableType)) {
    throw ir::Unsupported("packing a value that holds more than numbers and tables");
  }
  return !leaf.isScalar();
}

} // namespace

void emitUndefine(Emitter& out, const Slot& slot, std::uint32_t source) {
  const std::vector<Leaf> leaves = naturalLeaves(*slot.type);
  for (std::uint32_t first = 0, end = 0; first < leaves.size(); first = end) {
    const Type& type = *leaves[first].type;
    while (end < leaves.size() && leaves[end].type == &type) ++end;
    out.emit({.action = Action::Undefine,
              .width = widthOf(type),
              .to = slot.at + first,
              .a = type.is(Op::AnyType) ? 1U : 0U,
              .b = first,
              .c = end - first,
              .d = source});
  }
}

Slot emitProbe(Emitter& out, const ir::Inst& inst, const Slot& value) {
  const auto& probes = out.code().probes;
  const auto probe = probes.empty() ? probes.end() : probes.find(&inst);
  if (probe == probes.end()) return value;
  const bool canSpoil = value.type != nullptr && value.type->isPlain;
  const Slot result = canSpoil ? out.copyOf(value) : value;
  out.emit({.action = Action::Probe,
            .to = result.at,
            .a = probe->second,
            .c = canSpoil ? value.type->leafCount : 0,
            .d = canSpoil ? value.type->identity->index : 0});
  return result;
}

Slot emitRelax(Emitter& out, const Slot& value) {
  if (!value.type->isPlain) return value;
  const Slot result = out.fresh(*value.type);
  std::uint32_t index = 0;
  for (const Leaf& leaf : naturalLeaves(*value.type)) {
    const Action relaxation =
        leaf.type->is(Op::FloatType) ? Action::RelaxFloat : Action::RelaxInteger;
    out.emit({.action = leaf.type->width > 16 ? relaxation : Action::Move,
              .width = widthOf(*leaf.type),
              .resultWidth = widthOf(*leaf.type),
              .to = result.at + index,
              .a = value.at + index});
    ++index;
  }
  return result;
}

Slot emitBitcast(Emitter& out, const Slot& value, const Type& type) {
  if (value.type->leafCount == type.leafCount) return retyped(value, type);
  const std::uint32_t words = out.allocate((type.naturalSize + 3) / 4);
  // Bytes that an earlier run left beside a narrow value must not cast doubt on it.
  for (std::uint32_t word = 0; widthOf(*value.type) < 32 && word * 4 < type.naturalSize; ++word) {
    out.emit({.action = Action::Move, .to = words + word, .a = out.constant(type, 0).at});
  }
  emitPack(out, value, words);
  return emitUnpack(out, words, type);
}

void emitPack(Emitter& out, const Slot& value, std::uint32_t words) {
  const auto deposit = [&](std::uint32_t from, std::uint8_t width, std::uint32_t offset) {
    out.emit({.action = Action::Deposit, .width = width, .to = words, .a = from, .b = offset});
  };
  std::uint32_t from = value.at;
  for (const Leaf& leaf : naturalLeaves(*value.type)) {
    if (isPackedAsId(*leaf.type)) {
      const std::uint32_t id = out.allocate(2);
      out.emit({.action = Action::IdOfTable, .to = id, .a = from});
      deposit(id, 32, leaf.offset);
      deposit(id + 1, 32, leaf.offset + 4);
    } else {
      deposit(from, widthOf(*leaf.type), leaf.offset);
    }
    ++from;
  }
}

Slot emitUnpack(Emitter& out, std::uint32_t words, const Type& type) {
  const Slot result = out.fresh(type);
  std::uint32_t to = result.at;
  for (const Leaf& leaf : naturalLeaves(type)) {
    if (isPackedAsId(*leaf.type)) {
      out.emit({.action = Action::TableWithId,
                .to = to,
                .a = words + leaf.offset / 4,
                .d = leaf.type->identity->operands[0]->index});
    } else {
      out.emit({.action = Action::Fetch,
                .width = widthOf(*leaf.type),
                .to = to,
                .a = words,
                .b = leaf.offset});
    }
    ++to;
  }
  return result;
}

} // namespace passproof::oracle
