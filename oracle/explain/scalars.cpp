#include "passproof/oracle/explain/scalars.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/ir/constants.h"
#include "passproof/oracle/interpreter/cell.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

/// What has no name of its own goes by its id.
bool isOwn(const std::string& name) {
  return name.find_first_not_of("0123456789") != std::string::npos;
}

/// A stage input or output is copied to or from a part of a variable. Gives that part, or null.
const Inst* variableBehind(const Inst& pointer) {
  for (const Inst* user : pointer.users()) {
    if (user->is(Op::Store) && user->operand(1)->is(Op::Load)) return user->operand(1)->operand(0);
    if (!user->is(Op::Load) || user->position().column != 0) continue;
    for (const Inst* taker : user->users()) {
      if (taker->is(Op::Store)) return taker->operand(0);
    }
  }
  return nullptr;
}

std::string nameOfPointer(const Inst& pointer) {
  if (!pointer.is(Op::Address)) return isOwn(pointer.name()) ? pointer.name() : "";
  std::string name = nameOfPointer(*pointer.operand(0));
  for (const Inst* step : pointer.operands(1))
    name += step->is(Op::Key) ? "." + step->name()
                              : fmt::format("[{}]", ir::literalBits(*step).value_or(0));
  return name;
}

/// The name of the port's variable, or with `key` of the one that this field of it stands for.
std::string nameOfStaged(const Port& port, const Inst* key) {
  const Inst* pointer = port.values.front();
  for (const Inst* user : pointer->users()) {
    if (key != nullptr && user->is(Op::Address) && user->operand(1) == key) pointer = user;
  }
  const Inst* variable =
      pointer->name() == port.key || key != nullptr ? variableBehind(*pointer) : pointer;
  return variable != nullptr ? nameOfPointer(*variable) : "";
}

std::string stepInto(const Type& type, std::uint64_t index) {
  if (type.is(Op::Struct)) return "." + type.fields[index].key->name();
  return type.is(Op::VectorType) && type.count <= 4 ? fmt::format(".{}", "xyzw"[index])
                                                    : fmt::format("[{}]", index);
}

std::optional<ScalarPlace> inBuffer(const Type& type, MatrixLayout matrix, ScalarPlace place,
                                    std::uint64_t byte) {
  if (type.isScalar()) {
    place.type = &type;
    return byte < place.byte + bytesOfScalar(type.width) ? std::optional(place) : std::nullopt;
  }
  const std::uint64_t offset = byte - place.byte;
  if (type.is(Op::MatrixType)) {
    const std::vector<Leaf> leaves = bufferLeaves(type, matrix);
    for (std::size_t index = 0; index < leaves.size(); ++index) {
      const Leaf& leaf = leaves[index];
      if (offset < leaf.offset || offset >= leaf.offset + bytesOfScalar(leaf.type->width)) continue;
      const std::size_t rows = type.element->count;
      return ScalarPlace{fmt::format("{}[{}][{}]", place.name, index / rows, index % rows),
                         leaf.type, place.byte + leaf.offset};
    }
    return std::nullopt;
  }
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    const Field& field = type.fields[index];
    if (offset < field.offset) continue;
    if (auto found = inBuffer(
            *field.type, field.matrix,
            {place.name + stepInto(type, index), nullptr, place.byte + field.offset}, byte))
      return found;
  }
  const std::uint64_t stride = type.element != nullptr ? bufferStride(type, matrix) : 0;
  if (stride == 0 || (!type.is(Op::UnsizedType) && offset / stride >= type.count))
    return std::nullopt;
  return inBuffer(*type.element, matrix,
                  {place.name + stepInto(type, offset / stride), nullptr, byte - offset % stride},
                  byte);
}

/// Outside buffers, each scalar has whole words.
std::optional<ScalarPlace> inWords(const Port& port, std::uint64_t byte) {
  ScalarPlace place{nameOfStaged(port, nullptr), port.type};
  if (byte >= 4 * std::uint64_t{wordCount(*port.type)}) return std::nullopt;
  while (!place.type->isScalar()) {
    const Type& type = *place.type;
    std::uint32_t index = 0;
    for (; byte >= place.byte + 4 * std::uint64_t{wordCount(type.member(index))}; ++index)
      place.byte += 4 * std::uint64_t{wordCount(type.member(index))};
    const bool isPacked = &type == port.type && type.is(Op::Struct);
    place.name =
        isPacked ? nameOfStaged(port, type.fields[index].key) : place.name + stepInto(type, index);
    place.type = &type.member(index);
  }
  return place;
}

} // namespace

bool hasNames(const Port& port) {
  if (port.kind == Port::Kind::Argument) return false;
  if (port.kind == Port::Kind::Spec) return isOwn(port.values.front()->name());
  const std::vector<Field>& fields = port.type->fields;
  if (port.kind != Port::Kind::Buffer)
    return !nameOfStaged(port, fields.empty() ? nullptr : fields.back().key).empty();
  return isOwn(port.values.front()->name()) ||
         (!fields.empty() && fields.front().key->name() != "m0");
}

std::optional<ScalarPlace> scalarAt(const Port& port, std::uint64_t byte) {
  std::optional<ScalarPlace> place =
      port.kind == Port::Kind::Buffer
          ? inBuffer(*port.type, {}, {nameOfPointer(*port.values.front())}, byte)
          : inWords(port, byte);
  if (place && place->name.starts_with('.')) place->name.erase(0, 1);
  return place;
}

} // namespace passproof::oracle
