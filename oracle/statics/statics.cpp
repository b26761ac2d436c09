#include "passproof/oracle/statics/statics.h"

#include <algorithm>
#include <array>

#include "passproof/ir/constants.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/types.h"

namespace passproof::oracle {
namespace {

using ir::ConstantOp;
using ir::ExpressionOp;
using ir::Inst;
using ir::Op;
using ir::TypeOp;

constexpr unsigned kMaxStaticDepth = 600;
constexpr std::size_t kMaxStatics = 1U << 20U;

std::uint32_t indexOrZero(const Static* value) {
  return value != nullptr ? value->index : 0;
}

std::uint64_t hashOf(const Static& value) {
  auto hash = static_cast<std::uint64_t>(value.op);
  const auto mix = [&hash](std::uint64_t part) {
    hash = (hash ^ part ^ hash >> 29U) * 0x9E3779B97F4A7C15ULL;
  };
  mix(value.definition != nullptr ? value.definition->id() : 0);
  mix(indexOrZero(value.environment));
  mix(value.bits);
  for (const Static* operand : value.operands) mix(operand->index);
  return hash;
}

bool areEqual(const Static& left, const Static& right) {
  return left.op == right.op && left.definition == right.definition && left.bits == right.bits &&
         left.environment == right.environment &&
         std::equal(left.operands.begin(), left.operands.end(), right.operands.begin(),
                    right.operands.end());
}

/// Drops what `value` cannot depend on, so that a definition has one environment for each instance.
Environment environmentOf(const Inst& value, Environment environment) {
  const Inst* scope = value.scope();
  if (scope->is(Op::Func)) return environment;
  if (scope->is(Op::Module)) return nullptr;
  while (environment != nullptr && environment->definition != scope) {
    environment = environment->environment;
  }
  if (environment == nullptr) {
    throw ir::Unsupported("a member of a generic or interface is used outside it",
                          value.position());
  }
  return environment;
}

const Static* boundValue(Environment environment, const Inst& runtimeValue) {
  for (; environment != nullptr && environment->is(Op::Param);
       environment = environment->environment) {
    if (environment->definition == &runtimeValue) return environment->operands[0];
  }
  return nullptr;
}

const Static* argumentFor(const Inst& parameter, const Static& instance) {
  std::size_t index = 0;
  for (const Inst* other = parameter.previous(); other != nullptr; other = other->previous()) {
    ++index;
  }
  if (index >= instance.operands.size()) throw ir::Unsupported("too few generic arguments");
  return instance.operands[index];
}

/// What tells apart the types of one opcode that have the same operands.
std::uint64_t typeBits(const Inst& type) {
  // The queries take a mutable pointer only because they may intern values.
  Inst* query = type.module().byId(type.id());
  switch (static_cast<TypeOp>(type.op())) {
  case TypeOp::IntType:
    return ir::bitWidth(query) | (ir::isSigned(query) ? Statics::kSignedType : 0);
  case TypeOp::FloatType: return ir::bitWidth(query);
  case TypeOp::PtrType: return static_cast<std::uint64_t>(ir::spaceOf(query));
  case TypeOp::TypeKind:
  case TypeOp::GenericKind:
  case TypeOp::VoidType:
  case TypeOp::BoolType:
  case TypeOp::VectorType:
  case TypeOp::MatrixType:
  case TypeOp::ArrayType:
  case TypeOp::UnsizedType:
  case TypeOp::FuncType:
  case TypeOp::TableType:
  case TypeOp::AnyType:
  case TypeOp::IdType:
  case TypeOp::PayloadType: break;
  }
  return 0;
}

} // namespace

Statics::Descent::Descent(Statics& statics) : depth_(&statics.depth_) {
  if (*depth_ == kMaxStaticDepth) throw ir::Unsupported("a type or constant nests too deeply");
  ++*depth_;
}

Statics::Statics(const ir::Module& module) : module_(&module), memos_(module.idBound()) {}

const Static* Statics::intern(const Static& pattern) {
  const std::uint64_t hash = hashOf(pattern);
  for (auto [at, end] = interned_.equal_range(hash); at != end; ++at) {
    if (areEqual(*at->second, pattern)) return at->second;
  }
  if (values_.size() == kMaxStatics) throw ir::Unsupported("over a million generic instances");
  Static& value = values_.emplace_back(pattern);
  value.index = static_cast<std::uint32_t>(values_.size());
  if (const std::size_t count = pattern.operands.size(); count != 0) {
    const Static** copy = std::pmr::polymorphic_allocator<const Static*>(&arena_).allocate(count);
    std::copy(pattern.operands.begin(), pattern.operands.end(), copy);
    value.operands = {copy, count};
  }
  interned_.emplace(hash, &value);
  return &value;
}

const Static* Statics::wordType() {
  return intern({.op = Op::IntType, .bits = 32});
}

Statics::Memo& Statics::memoOf(const Inst& inst) {
  if (inst.id() >= memos_.size()) memos_.resize(module_->idBound());
  return memos_[inst.id()];
}

const Static* Statics::evaluate(const Inst& value, Environment environment) {
  if (const Memo& memo = memoOf(value); memo.value != nullptr) {
    if (memo.environment == nullptr || memo.environment == environment) return memo.value;
  }
  if (isRuntimeValue(value)) {
    const Static* bound = boundValue(environment, value);
    if (bound == nullptr) throw ir::Unsupported("a run-time value in a type", value.position());
    return bound;
  }
  environment = environmentOf(value, environment);
  const std::uint64_t key = std::uint64_t{indexOrZero(environment)} << 32U | value.id();
  const auto known = environment != nullptr ? instances_.find(key) : instances_.end();
  const Static* result = known != instances_.end() ? known->second : compute(value, environment);
  if (environment != nullptr) instances_.emplace(key, result);
  Memo& memo = memoOf(value);
  memo.environment = environment;
  memo.value = result;
  return result;
}

const Static* Statics::compute(const Inst& value, Environment environment) {
  const Descent descent(*this);
  if (ir::info(value.op()).typing == ir::Typing::Type) return computeType(value, environment);
  if (value.is(Op::Param)) return argumentFor(value, *environment);
  switch (static_cast<ExpressionOp>(value.op())) {
  case ExpressionOp::Specialize: return specialize(value, environment);
  case ExpressionOp::Lookup: return lookupThrough(value, environment);
  case ExpressionOp::TypeOf:
  case ExpressionOp::TableOf: {
    const Static* contents = open(evaluate(*value.operand(0), environment));
    return contents != nullptr ? contents->operands[value.is(Op::TypeOf) ? 0 : 1] : nullptr;
  }
  }
  switch (static_cast<ConstantOp>(value.op())) {
  case ConstantOp::Const:
  case ConstantOp::Zero: {
    const Type* type = shapeOf(*value.storedType(), environment);
    if (type == nullptr) return nullptr;
    if (type->isScalar()) return scalar(*type, value.is(Op::Const) ? value.bits() : 0);
    break;
  }
  case ConstantOp::Composite:
  case ConstantOp::Undef:
  case ConstantOp::String: break;
  }
  return intern({.op = value.op(), .definition = &value, .environment = environment});
}

/// An operand that becomes part of an identity, where integers count by value.
const Static* Statics::argument(const Inst& value, Environment environment) {
  const Static* result = evaluate(value, environment);
  if (result == nullptr || result->definition == nullptr) return result;
  if (ir::info(result->op).typing == ir::Typing::Definition && !result->is(Op::SpecConst)) {
    return result;
  }
  return fold(result);
}

const Static* Statics::computeType(const Inst& type, Environment environment) {
  std::vector<const Static*> operands;
  operands.reserve(type.operandCount());
  for (const ir::Use& use : type.operandUses()) {
    operands.push_back(argument(*use.value(), environment));
    if (operands.back() == nullptr) return nullptr;
  }
  return intern({.op = type.op(), .bits = typeBits(type), .operands = operands});
}

const Static* Statics::specialize(const Inst& specialization, Environment environment) {
  const Static* generic = evaluate(*specialization.operand(0), environment);
  if (generic == nullptr) return nullptr;
  if (!generic->is(Op::Generic)) throw ir::Unsupported("a specialisation of what is no generic");
  std::vector<const Static*> arguments;
  arguments.reserve(specialization.operandCount());
  for (const ir::Use& use : specialization.operandUses().subspan(1)) {
    arguments.push_back(argument(*use.value(), environment));
    if (arguments.back() == nullptr) return nullptr;
  }
  const Environment instance = intern({.op = Op::Specialize,
                                       .definition = generic->definition,
                                       .environment = generic->environment,
                                       .operands = arguments});
  return evaluate(*generic->definition->operand(0), instance);
}

const Static* Statics::lookupThrough(const Inst& expression, Environment environment) {
  const Static* table = evaluate(*expression.operand(0), environment);
  if (table != nullptr && !table->is(Op::Table)) {
    const Type* type = typeOfStatic(*table);
    if (type != nullptr && type->is(Op::IdType)) {
      const Static* id = memberOf(table, 0);
      table = id != nullptr && id->is(Op::Const)
                  ? tableWithId(*type->identity->operands[0], id->bits)
                  : nullptr;
    } else {
      table = fold(table);
    }
  }
  return table != nullptr ? lookup(*table, *expression.operand(1)) : nullptr;
}

const Static* Statics::lookup(const Static& table, const Inst& key) {
  if (!table.is(Op::Table)) return nullptr;
  for (const Inst* entry : table.definition->children()) {
    if (entry->operand(0) == &key) return evaluate(*entry->operand(1), table.environment);
  }
  throw ir::Unsupported("a key that its table lacks at run time", table.definition->position());
}

const Static* Statics::open(const Static* existential) {
  existential = fold(existential);
  if (existential == nullptr || existential->is(Op::TableOf)) return existential;
  if (!existential->is(Op::MakeAny)) return nullptr;
  const Inst& made = *existential->definition;
  const Type* type = typeOfValue(*made.operand(0), existential->environment);
  const Static* table = argument(*made.operand(1), existential->environment);
  return type != nullptr && table != nullptr ? opened(*type->identity, *table) : nullptr;
}

const Type* Statics::shapeOf(const Inst& type, Environment environment) {
  const Static* identity = argument(type, environment);
  return identity != nullptr ? &shapeOf(*identity) : nullptr;
}

const Type* Statics::typeOfValue(const Inst& value, Environment environment) {
  if (value.storedType() != nullptr) return shapeOf(*value.storedType(), environment);
  if (isRuntimeValue(value)) return &shapeOf(*intern({.op = Op::VoidType}));
  const Static* known = evaluate(value, environment);
  return known != nullptr ? typeOfStatic(*known) : nullptr;
}

const Type* Statics::typeOfStatic(const Static& value) {
  if (value.is(Op::Const)) return &shapeOf(*value.operands[0]);
  if (value.definition != nullptr && value.definition->storedType() != nullptr) {
    return shapeOf(*value.definition->storedType(), value.environment);
  }
  return &shapeOf(*intern({.op = value.is(Op::Generic) ? Op::GenericKind : Op::TypeKind}));
}

std::span<const Inst* const> Statics::runtimeValues(const Inst& value) {
  if (!value.has(ir::Hoistable) || !value.parent()->is(Op::Func)) return {};
  if (const auto* known = memoOf(value).runtimeValues) return *known;
  const Descent descent(*this);
  std::pmr::vector<const Inst*> found(&arena_);
  const auto add = [&found](const Inst* inst) {
    if (std::find(found.begin(), found.end(), inst) == found.end()) found.push_back(inst);
  };
  const auto addBeneath = [&](const Inst* inst) {
    if (inst == nullptr) return;
    for (const Inst* inner : runtimeValues(*inst)) add(inner);
  };
  addBeneath(value.storedType());
  for (const ir::Use& use : value.operandUses()) {
    const bool isRuntime = isRuntimeValue(*use.value());
    addBeneath(isRuntime ? use.value()->storedType() : use.value());
    if (isRuntime) add(use.value());
  }
  memoOf(value).runtimeValues = &runtimeLists_.emplace_back(std::move(found));
  return runtimeLists_.back();
}

Environment Statics::bind(Environment outer, const Inst& runtimeValue, const Static& value) {
  const std::array operands = {&value};
  return intern(
      {.op = Op::Param, .definition = &runtimeValue, .environment = outer, .operands = operands});
}

bool Statics::isBound(Environment environment, const Inst& runtimeValue) {
  return boundValue(environment, runtimeValue) != nullptr;
}

const Static* Statics::opened(const Static& type, const Static& table) {
  const std::array operands = {&type, &table};
  return intern({.op = Op::TableOf, .operands = operands});
}

const Static* Statics::scalar(const Type& type, std::uint64_t bits) {
  const std::array operands = {type.identity};
  return intern({.op = Op::Const, .bits = bits, .operands = operands});
}

const std::map<std::uint64_t, const Static*>& Statics::tablesById(const Static& interface) {
  if (const auto known = tablesById_.find(interface.index); known != tablesById_.end()) {
    return known->second;
  }
  const Descent descent(*this);
  std::map<std::uint64_t, const Static*> tables;
  for (const Inst* child : module_->root()->children()) {
    const Inst* id = child->is(Op::Table) ? child->decoration(Op::SequentialId) : nullptr;
    if (id == nullptr) continue;
    const Static* type = evaluate(*child->storedType(), nullptr);
    if (type != nullptr && type->is(Op::TableType) && type->operands[0] == &interface) {
      tables.emplace(ir::knownBits(*id->operand(0)), evaluate(*child, nullptr));
    }
  }
  return tablesById_[interface.index] = std::move(tables);
}

const Static* Statics::tableWithId(const Static& interface, std::uint64_t id) {
  const auto& tables = tablesById(interface);
  const auto found = tables.find(id);
  return found != tables.end() ? found->second : nullptr;
}

} // namespace passproof::oracle
