#include "passproof/ir/slang/in/types.h"

#include <algorithm>
#include <string>
#include <utility>

#include "passproof/ir/builder.h"
#include "passproof/ir/slang/in/layout.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

constexpr std::uint64_t kHeaviestType = 20'000;
constexpr std::uint32_t kDeepestType = 64;
constexpr std::uint64_t kMostPackedBytes = 16'384;

std::uint32_t lengthIn(const Term* count) {
  if (count->kind != Term::Kind::Integer || count->bits > INT32_MAX) {
    throw Unsupported("a length that is " + count->describe());
  }
  return static_cast<std::uint32_t>(count->bits);
}

Inst* irTypeOf(Module& module, Scalar scalar) {
  if (scalar.isFloat) return floatType(module, scalar.width);
  return scalar.width == 1 ? boolType(module) : intType(module, scalar.width, scalar.isSigned);
}

void requireData(const Type& type) {
  if (type.shape == Type::Shape::Pointer) throw Unsupported("a pointer that is kept as data");
  if (type.ir == nullptr || type.shape == Type::Shape::Unsized) {
    throw Unsupported("an unsized array inside another type");
  }
}

} // namespace

const Type& Type::member(std::uint64_t index) const {
  if (index >= count) throw Unsupported("a member that " + term->describe() + " does not have");
  return shape == Shape::Record ? *members[index] : *element;
}

std::optional<std::uint32_t> Type::indexOf(const Term* key) const {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - keys.begin());
}

const Type& Types::of(const Term* term) {
  term = withoutQualifiers(term);
  if (const auto found = types_.find(term); found != types_.end()) return found->second;
  const Budget::Step step(budget_);
  Type type = build(term);
  for (const Type* member : type.members) type.depth = std::max(type.depth, member->depth + 1);
  if (type.element != nullptr) type.depth = type.element->depth + 1;
  if (type.weight > kHeaviestType || type.depth > kDeepestType) {
    throw Unsupported("a type with too many parts");
  }
  budget_.spend(type.weight / 16);
  type.term = term;
  return types_.emplace(term, std::move(type)).first->second;
}

const Type& Types::vectorOf(const Type& lane, std::uint32_t count) {
  return of(terms_.builtin("Vec", {lane.term, terms_.integer(terms_.builtin("Int64"), count)}));
}

const Type& Types::pointerTo(const Type& pointee) {
  return of(terms_.builtin("Ptr", {pointee.term}));
}

const Type& Types::words(std::uint64_t bytes) {
  return of(terms_.builtin("AnyValueType", {terms_.integer(terms_.builtin("UInt64"), bytes)}));
}

Inst* Types::key(std::uint32_t index) {
  while (keys_.size() <= index) {
    keys_.push_back(makeKey(module_, "m" + std::to_string(keys_.size())));
  }
  return keys_[index];
}

Inst* Types::structOf(const std::vector<std::vector<Inst*>>& fields) {
  budget_.spend(fields.size());
  Inst*& type = structs_[fields];
  if (type != nullptr) return type;
  type = makeStruct(atEnd(module_.root()), "S" + std::to_string(structs_.size()));
  for (std::uint32_t index = 0; index < fields.size(); ++index) {
    std::vector<Inst*> operands{key(index)};
    operands.insert(operands.end(), fields[index].begin(), fields[index].end());
    module_.create(atEnd(type), Op::Field, nullptr, operands);
  }
  return type;
}

std::vector<const Type*> Types::each(const std::vector<const Term*>& terms) {
  std::vector<const Type*> types;
  types.reserve(terms.size());
  for (const Term* term : terms) types.push_back(&of(term));
  return types;
}

std::uint64_t Types::largestOf(const std::vector<const Term*>& terms) {
  std::uint64_t largest = 0;
  for (const Type* type : each(terms)) {
    largest = std::max(largest, extentOf(*type, Packing::Natural).size);
  }
  return largest;
}

Type Types::list(Type::Shape shape, const Type& element, const Term* count) {
  requireData(element);
  Type type{.shape = shape,
            .element = &element,
            .count = lengthIn(count),
            .holdsHandles = element.holdsHandles,
            .weight = element.weight + 1};
  const bool fitsLanes = type.count >= 2 && type.count <= 4;
  if (shape == Type::Shape::Vector) {
    if (element.shape != Type::Shape::Scalar || (!fitsLanes && type.count != 1)) {
      throw Unsupported("a vector of " + count->describe() + " " + element.term->describe());
    }
    type.ir = fitsLanes ? vectorType(element.ir, type.count) : element.ir;
  } else if (shape == Type::Shape::Matrix && fitsLanes && element.count > 1 &&
             isFloatLike(element.ir)) {
    type.ir = matrixType(element.ir, type.count);
  } else {
    type.ir = type.count != 0 ? arrayType(element.ir, type.count) : structOf({});
  }
  return type;
}

Type Types::record(std::vector<const Type*> members) {
  Type type{.shape = Type::Shape::Record, .count = static_cast<std::uint32_t>(members.size())};
  std::vector<std::vector<Inst*>> fields;
  for (const Type* member : members) {
    requireData(*member);
    fields.push_back({member->ir});
    type.holdsHandles = type.holdsHandles || member->holdsHandles;
    type.weight += member->weight;
  }
  type.ir = structOf(fields);
  type.members = std::move(members);
  return type;
}

Type Types::structure(const Term* term) {
  std::vector<const Term*> keys;
  std::vector<const Term*> members;
  for (const Node* field : term->node->children) {
    if (!field->is("field")) continue;
    keys.push_back(evaluator_.evaluate((*field)[0], term->scope));
    members.push_back(evaluator_.evaluate((*field)[1], term->scope));
  }
  Type type = record(each(members));
  type.keys = std::move(keys);
  // The linkage names of a user's types are mangled.
  const Node* linkage = term->node->decoration("export");
  type.isAnyValueStruct = linkage != nullptr && (*linkage)[0].op.starts_with("AnyValue");
  return type;
}

Type Types::packed(std::uint64_t bytes) {
  if (bytes > kMostPackedBytes) throw Unsupported("a packed value that is too large");
  const Type& word = named("UInt");
  const auto count = static_cast<std::uint32_t>((bytes + 3) / 4);
  return {.shape = Type::Shape::Words,
          .ir = structOf(std::vector(count, std::vector{word.ir})),
          .element = &word,
          .count = count,
          .weight = count + 1};
}

Type Types::build(const Term* term) {
  if (term->kind == Term::Kind::Builtin) return buildBuiltin(term);
  if (term->kind == Term::Kind::Choice) return packed(largestOf(term->args));
  if (term->defines("struct")) return structure(term);
  if (!term->defines("interface")) throw Unsupported("the type " + term->describe());
  // As Slang itself will hold it, so that the step which lowers it changes little.
  std::vector<const Term*> held = conformances_.tablesOf(term);
  for (const Term*& table : held) table = evaluator_.conformingType(table);
  return record({&named("UInt"), &words(largestOf(held))});
}

Type Types::buildBuiltin(const Term* term) {
  using enum Type::Shape;
  const Term& parts = *term;
  const std::string_view op = term->op;
  if (const auto scalar = scalarNamed(term)) {
    return {.shape = Scalar, .ir = irTypeOf(module_, *scalar)};
  }
  if (op == "Vec") return list(Vector, of(parts[0]), parts[1]);
  if (op == "Mat") return list(Matrix, vectorOf(of(parts[0]), lengthIn(parts[2])), parts[1]);
  if (op == "DescriptorHandle")
    return list(Vector, named("UInt"), terms_.integer(terms_.builtin("Int64"), 2));
  if (op == "Address") return {.shape = Address, .ir = intType(module_, 64, false)};
  if (op == "DiffPair" || op == "DiffRefPair") {
    const Type& primal = of(parts[0]);
    const bool isOwn = primal.shape <= Matrix &&
                       isFloatLike(primal.shape == Matrix ? primal.element->ir : primal.ir);
    return record(
        {&primal, isOwn ? &primal
                        : &of(evaluator_.lookUp(parts[1], op == "DiffPair"
                                                              ? CoreKey::Differential
                                                              : CoreKey::DifferentialPointer))});
  }
  if ((op == "Array" || op == "UnsizedArray") && of(parts[0]).shape == Handle) {
    return {.shape = Handle,
            .ir = u32Type(module_),
            .element = &of(parts[0]),
            .count = op == "Array" ? lengthIn(parts[1]) : 0,
            .holdsHandles = true};
  }
  if (op == "Array") return list(Array, of(parts[0]), parts[1]);
  if (op == "UnsizedArray") {
    const Type& element = of(parts[0]);
    requireData(element);
    return {.shape = Unsized, .element = &element, .holdsHandles = element.holdsHandles};
  }
  if (op == "Ptr" || op.ends_with("Param")) {
    const Type& pointee = of(parts[0]);
    return {.shape = Pointer, .element = &pointee, .holdsHandles = pointee.holdsHandles};
  }
  if (op == "Void" || op == "NoneTypeElement" || op == "OptionalNoneType") return record({});
  if (op == "tuple_type" || op == "TypePack") return record(each(parts.args));
  if (op == "Optional") return record({&of(parts[0]), &named("Bool")});
  if (op == "Result") return record({&named("Bool"), &of(parts[0]), &of(parts[1])});
  if (op == "Conditional") {
    return lengthIn(parts[1]) != 0 ? record({&of(parts[0])}) : record({});
  }
  if (op == "this_type" && parts[0]->defines("interface")) { // What an existential holds.
    return packed(of(parts[0]).member(1).count * 4ULL);
  }
  if (op == "AnyValueType") return packed(lengthIn(parts[0]));
  if (op == "UntaggedUnionType") return packed(largestOf(parts[0]->args));
  if (op == "TaggedUnionType") {
    const std::vector<const Term*>& held = parts[1]->args;
    return record({&named("UInt"), held.size() == 1 ? &of(held.front()) : &words(largestOf(held))});
  }
  return {.shape = Handle, .ir = u32Type(module_), .holdsHandles = true};
}

} // namespace passproof::ir::slang::in
