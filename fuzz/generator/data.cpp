#include <limits>

#include "passproof/fuzz/generator/program.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/layout.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

/// Roughly how many scalars a value holds.
std::uint64_t weightOf(Inst* type) {
  constexpr std::uint64_t kUnknown = 3;
  if (ir::isScalar(type)) return 1;
  if (Inst* element = ir::elementOf(type)) {
    return ir::memberCount(type).value_or(kUnknown) * weightOf(element);
  }
  if (!ir::isStruct(type)) return kUnknown;
  std::uint64_t weight = 0;
  for (const ir::Member& field : ir::fieldsOf(type)) weight += weightOf(field.type);
  return weight;
}

constexpr std::uint64_t kHeaviest = 12;

Inst* chooseFloat(const Program& program, ByteSource& source, Inst* type) {
  using Limits = std::numeric_limits<double>;
  if (program.settings.forVulkan || source.percent(60)) {
    return ir::floatConst(type, source.pick({0.0, 1.0, -1.0, 2.0, 0.5, 3.0, -1.5, 4.0, 10.0}));
  }
  if (source.percent(25)) return ir::literal(type, boundaryBits(source, ir::bitWidth(type)));
  return ir::floatConst(type, source.pick({-0.0, Limits::quiet_NaN(), Limits::quiet_NaN(), 0.1,
                                           Limits::infinity(), -Limits::infinity(), 16777216.0}));
}

} // namespace

Inst* Program::addBuffer(std::string name, Inst* contents, std::uint32_t binding) const {
  Inst* global = ir::makeGlobal(module, std::move(name), ir::ptrType(contents, ir::Space::Storage));
  global->decorate(Op::Binding, {ir::u32Const(module, 0), ir::u32Const(module, binding)});
  return global;
}

void Environment::learn(Inst* table, bool boxable) {
  const Inst* type = ir::resolve(table->type());
  witnesses.push_back({type->operand(0), type->operand(1), table, boxable});
  // What a known table leads to is known already.
  if (table->is(Op::Table) && table->parent()->is(Op::Module)) return;
  for (const ir::Member& requirement : ir::requirementsOf(table)) {
    if (requirement.type->is(Op::TableType)) learn(ir::lookup(table, requirement.key), boxable);
  }
}

Inst* TypeChooser::integer() {
  const Features& features = program.features;
  unsigned width = 32;
  if (features.wideIntegers && source.percent(35)) width = 64;
  if (features.narrowIntegers && source.percent(30)) width = source.pick({8U, 16U});
  return ir::intType(program.module, width, features.signedIntegers && source.percent(35));
}

Inst* TypeChooser::scalar() {
  if (source.percent(8)) return ir::boolType(program.module);
  if (!program.features.floats || !source.percent(30)) return integer();
  const bool anyWidth = !program.settings.forVulkan && source.percent(30);
  return ir::floatType(program.module, anyWidth ? source.pick({16U, 64U}) : 32);
}

Inst* TypeChooser::arithmetic() {
  Inst* lane = scalar();
  const bool isVector = program.features.vectors && source.percent(25);
  return isVector ? ir::vectorType(lane, source.between(2, 4)) : lane;
}

Inst* TypeChooser::array() {
  Inst* element = source.percent(60) ? ir::u32Type(program.module) : data();
  if (weightOf(element) > kHeaviest / 3 || !admitsPart(program, element))
    element = ir::u32Type(program.module);
  if (!environment.lengths.empty() && source.percent(70)) {
    return ir::arrayType(element, source.pick(environment.lengths));
  }
  return ir::arrayType(element, source.pick({1U, 2U, 2U, 3U, 3U, 4U}));
}

Inst* TypeChooser::data() {
  Inst* type = nullptr;
  const std::uint32_t kind = source.below(16);
  if (kind < 3) {
    type = array();
  } else if (kind < 8 && !environment.types.empty()) {
    type = source.pick(environment.types);
  } else if (kind == 8 && !program.genericStructs.empty()) {
    Inst* argument = chooseTypeArgument(*this);
    type = ir::specialize(source.pick(program.genericStructs), {argument});
  } else if (kind >= 14 && program.features.floats && program.features.vectors) {
    const std::uint32_t rows = source.between(2, 3);
    Inst* column = ir::vectorType(ir::floatType(program.module, 32), rows);
    type = ir::matrixType(column, source.percent(75) ? 5 - rows : rows);
  }
  return type != nullptr && weightOf(type) <= kHeaviest ? type : arithmetic();
}

Inst* TypeChooser::plain() {
  Inst* type = data();
  return isPlain(type) ? type : arithmetic();
}

Inst* TypeChooser::newStruct(ir::Place place, Inst* first) {
  std::vector<Inst*> fields;
  if (first != nullptr) fields.push_back(first);
  std::uint64_t weight = 0;
  for (const std::uint32_t count = source.between(1, 3); fields.size() < count;) {
    Inst* type = data();
    const bool fits = weight + weightOf(type) <= kHeaviest * 2 / 3 && admitsPart(program, type);
    fields.push_back(fits ? type : scalar());
    weight += weightOf(fields.back());
  }
  Inst* type = ir::makeStruct(place, program.freshName("S"));
  for (Inst* field : fields) {
    ir::addField(type, ir::makeKey(program.module, program.freshName("m")), field);
  }
  return type;
}

std::uint64_t boundaryBits(ByteSource& source, unsigned width) {
  const std::uint64_t sign = ir::signBit(width);
  switch (source.below(10)) {
  case 0:
  case 1: return source.below(3);
  case 2:
  case 3: return source.between(2, 9);
  case 4: return ir::lowMask(width) - source.pick({0U, 0U, 1U, 6U});
  case 5: return source.pick({sign, sign - 1, sign + 1, sign + (sign >> 1U)});
  case 6: return std::uint64_t{1} << source.below(width);
  case 7: return ir::lowMask(source.between(1, width));
  case 8: return source.pick({7U, 8U, 15U, 16U, 31U, 32U, 63U, 100U});
  default: return source.bits(width);
  }
}

Inst* chooseConstant(const Program& program, ByteSource& source, Inst* type) {
  type = ir::resolve(type);
  if (type->is(Op::FloatType)) return chooseFloat(program, source, type);
  if (type->is(Op::BoolType)) return ir::literal(type, source.below(2));
  if (type->is(Op::IntType)) return ir::literal(type, boundaryBits(source, ir::bitWidth(type)));
  if (source.percent(15)) return ir::zeroConst(type);

  const std::vector<ir::Member> fields = ir::fieldsOf(type);
  std::vector<Inst*> members(*ir::memberCount(type));
  for (std::size_t index = 0; index < members.size(); ++index) {
    members[index] =
        chooseConstant(program, source, fields.empty() ? ir::elementOf(type) : fields[index].type);
  }
  return ir::compositeConst(type, members);
}

bool isComposite(Inst* type) {
  return !ir::fieldsOf(type).empty() || ir::elementOf(type) != nullptr;
}

bool isPlain(Inst* type) {
  return !type->is(Op::TableType) && !type->is(Op::UnsizedType) && ir::naturalLayout(type);
}

} // namespace passproof::fuzz::generator
