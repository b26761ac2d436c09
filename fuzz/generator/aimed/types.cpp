#include "passproof/fuzz/generator/aimed/types.h"

#include <algorithm>

#include "passproof/ir/clone.h"
#include "passproof/ir/layout.h"

namespace passproof::fuzz::aimed {
namespace {

/// Roughly how many scalars a value holds.
std::uint64_t scalarsIn(Inst* type) {
  if (!hasParts(type)) return 1;
  if (Inst* element = ir::elementOf(type)) {
    return ir::memberCount(type).value_or(2) * scalarsIn(element);
  }
  std::uint64_t count = 0;
  for (Inst* part : partTypes(type)) count += scalarsIn(part);
  return count;
}

Inst* smallType(Context& at) {
  Inst* type = at.source.percent(45) ? scalarType(at) : dataType(at);
  return scalarsIn(type) <= 3 ? type : at.world.word();
}

bool holdsOnlyNumbers(Inst* type) {
  type = ir::resolve(type);
  if (ir::isScalar(type)) return true;
  return hasParts(type) && !type->is(Op::IdType) && !type->is(Op::UnsizedType) &&
         std::ranges::all_of(partTypes(type), holdsOnlyNumbers);
}

/// Leaves a gap before each field.
void spreadFields(World& world, Inst* type) {
  std::uint32_t offset = 0;
  for (Inst* field : type->children()) {
    Inst* part = field->operand(1);
    if (ir::bitWidth(part) == 0 && !part->is(Op::MatrixType)) return;
  }
  for (Inst* field : type->children()) {
    std::vector<Inst*> operands{field->operand(0), field->operand(1), world.u32(offset)};
    if (operands[1]->is(Op::MatrixType)) {
      operands.insert(operands.end(), {world.u32(16), ir::boolConst(world.module, offset != 0)});
    }
    field->setOperands(operands);
    offset += operands.size() > 3 ? 64 : 32;
  }
}

Inst* scalarConstant(Context& at, Inst* type) {
  if (type->is(Op::BoolType)) return ir::literal(type, at.source.below(2));
  const std::uint32_t kind = at.source.below(8);
  if (kind == 0 && at.world.has(Feature::OddConstants)) return ir::zeroConst(type);
  const std::uint64_t number = kind < 3 ? at.source.below(3) : at.world.freshNumber();
  if (type->is(Op::FloatType)) return ir::floatConst(type, static_cast<double>(number) - 1.5);
  // With bits in every byte, and often the sign.
  const bool isBusy = kind >= 3 && type != at.world.word();
  return ir::literal(type, isBusy ? number * 0x9e3779b97f4a7c15U : number);
}

Inst* idConstant(Context& at, Inst* type) {
  const Inst* table = at.pickWhere([&](const Value& value) {
    return value.inst->decoration(Op::SequentialId) != nullptr &&
           value.type->operand(0) == type->operand(0);
  });
  if (table == nullptr) return nullptr;
  return ir::compositeConst(type,
                            {table->decoration(Op::SequentialId)->operand(0), at.world.u32(0)});
}

/// One that is in scope and needs no function to run.
Inst* outerValue(Context& at, const Inst* type) {
  return at.pickWhere(
      [&](const Value& value) { return value.type == type && !value.inst->scope()->is(Op::Func); });
}

} // namespace

Inst* integerType(Context& at) {
  if (!at.sometimes(Feature::MixedWidths, 75)) return at.world.word();
  const unsigned width = at.source.pick({8U, 8U, 16U, 32U, 32U, 64U});
  return ir::intType(at.world.module, width, at.source.percent(45));
}

Inst* scalarType(Context& at) {
  if (at.sometimes(Feature::MixedWidths, 12)) return ir::boolType(at.world.module);
  if (!at.sometimes(Feature::Floats, 40)) return integerType(at);
  return ir::floatType(at.world.module, at.source.pick({32U, 32U, 16U, 64U}));
}

Inst* numberType(Context& at) {
  Inst* lane = scalarType(at);
  return at.sometimes(Feature::Vectors, 40) ? ir::vectorType(lane, at.source.pick({2U, 2U, 3U, 4U}))
                                            : lane;
}

Inst* arrayOf(Context& at, Inst* element) {
  World& world = at.world;
  Inst* length = !at.scope.lengths.empty() && at.source.percent(65)
                     ? at.source.pick(at.scope.lengths)
                     : world.u32(at.source.pick({2U, 2U, 2U, 3U, 3U, 1U}));
  if (!ir::isScalar(element) || !at.sometimes(Feature::Layouts, 40)) {
    return ir::arrayType(element, length);
  }
  return world.module.intern(Op::ArrayType,
                             {element, length, world.u32(at.source.pick({8U, 16U}))});
}

Inst* raggedType(Context& at, unsigned depth) {
  std::vector<Inst*> fields(at.source.between(depth == 0 ? 1 : 2, depth == 0 ? 2 : 3));
  for (Inst*& field : fields) {
    field = depth > 0 && at.source.percent(45)
                ? raggedType(at, depth - 1)
                : ir::intType(at.world.module, at.source.pick({8U, 16U, 32U, 64U, 64U}),
                              at.source.percent(40));
    if (at.source.percent(10)) field = ir::boolType(at.world.module);
    if (at.source.percent(10)) field = ir::arrayType(field, 2);
  }
  Inst* type = ir::makeStruct(at.world.top(), at.world.freshName("S"));
  for (Inst* field : fields) ir::addField(type, at.world.keyFor(*type, at.source), field);
  return type;
}

Inst* newStruct(Context& at, ir::Place place) {
  Inst* nested = at.sometimes(Feature::MixedWidths, 45) ? raggedType(at, 0) : nullptr;
  Inst* type = ir::makeStruct(place, at.world.freshName("S"));
  Inst* field = nullptr;
  for (std::uint32_t count = at.source.pick({1U, 2U, 2U, 2U, 3U, 3U, 4U}); count > 0; --count) {
    if (field == nullptr || at.source.percent(65)) {
      field = at.sometimes(Feature::Vectors, 25) ? numberType(at) : smallType(at);
    }
    if (nested != nullptr && at.source.percent(45)) field = nested;
    if (at.world.has(Feature::Floats) && at.sometimes(Feature::Vectors, 15)) {
      Inst* column = ir::vectorType(ir::floatType(at.world.module, 32), at.source.between(2, 3));
      field = ir::matrixType(column, at.source.pick({2U, 2U, 3U, 4U}));
    }
    ir::addField(type, at.world.keyFor(*type, at.source), field);
  }
  if (at.sometimes(Feature::Layouts, 40)) spreadFields(at.world, type);
  return type;
}

Inst* compositeType(Context& at, ir::Place place) {
  if (at.sometimes(Feature::Vectors, 25)) return ir::vectorType(scalarType(at), 2);
  const bool isArray = at.source.percent(at.world.topic == Topic::Arrays ? 85 : 40);
  return isArray ? arrayOf(at, smallType(at)) : newStruct(at, place);
}

Inst* lookalike(Context& at, Inst* type) {
  type = ir::resolve(type);
  World& world = at.world;
  if (type->is(Op::Struct) && isClosed(*type)) {
    Inst* twin = ir::Cloner(world.module).clone(*type, ir::after(type));
    twin->setName(world.freshName("S"));
    // The same keys may name other fields.
    if (Inst* first = twin->firstChild(); first != twin->lastChild() && at.source.percent(40)) {
      Inst* key = first->operand(0);
      first->setOperand(0, twin->lastChild()->operand(0));
      twin->lastChild()->setOperand(0, key);
    }
    return twin;
  }
  if (!type->is(Op::ArrayType)) return type;
  std::vector<Inst*> operands{lookalike(at, type->operand(0)), type->operand(1)};
  if (type->operandCount() == 2 && ir::isScalar(operands[0])) operands.push_back(world.u32(16));
  return world.module.intern(Op::ArrayType, operands);
}

Inst* dataType(Context& at) {
  return *at.pickFrom(at.scope.types, [](const Inst*) { return true; });
}

bool hasParts(Inst* type) {
  return ir::elementOf(type) != nullptr || (ir::isStruct(type) && ir::memberCount(type) != 0);
}

std::vector<Inst*> partTypes(Inst* type) {
  if (Inst* element = ir::elementOf(type)) return {element};
  std::vector<Inst*> types;
  for (const ir::Member& field : ir::fieldsOf(type)) types.push_back(field.type);
  return types;
}

bool fitsBuffer(Inst* type) {
  return isClosed(*type) && holdsOnlyNumbers(type) && ir::naturalLayout(type);
}

Inst* constantOf(Context& at, Inst* type) {
  type = ir::resolve(type);
  if (ir::isScalar(type)) return scalarConstant(at, type);
  if (type->is(Op::TableType)) return outerValue(at, type);
  if (type->is(Op::IdType)) return idConstant(at, type);
  const std::optional<std::uint64_t> count = ir::memberCount(type);
  if (!count) return nullptr;
  if (at.sometimes(Feature::OddConstants, 12) && holdsOnlyNumbers(type)) return ir::zeroConst(type);
  const std::vector<Inst*> parts = partTypes(type);
  std::vector<Inst*> members;
  while (members.size() < *count) {
    Inst* part = parts[members.size() % parts.size()];
    Inst* member = at.sometimes(Feature::OuterValues, 25) ? outerValue(at, part) : nullptr;
    if (at.sometimes(Feature::Undefined, 8) && ir::isScalar(part)) member = ir::undefConst(part);
    members.push_back(member != nullptr ? member : constantOf(at, part));
    if (members.back() == nullptr) return nullptr;
  }
  return ir::compositeConst(type, members);
}

Inst* nearLiteral(Context& at, Inst* type, std::uint64_t number) {
  const unsigned width = ir::bitWidth(type);
  if (!at.source.percent(width == 32 ? 10 : 25)) return ir::literal(type, number);
  return ir::literal(type, number + (1ULL << at.source.pick({width - 1, width / 2})));
}

Inst* indexConstant(Context& at, std::uint32_t index) {
  if (!at.sometimes(Feature::OddConstants, 45)) return at.world.u32(index);
  const unsigned width = at.source.pick({32U, 32U, 8U, 64U});
  Inst* type = ir::intType(at.world.module, width, at.source.percent(60));
  return index == 0 && at.source.percent(30) ? ir::zeroConst(type) : ir::literal(type, index);
}

} // namespace passproof::fuzz::aimed
