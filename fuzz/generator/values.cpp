#include <algorithm>

#include "passproof/fuzz/generator/body.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

bool isArithmetic(Inst* type) {
  return ir::bitWidth(type) != 0;
}

} // namespace

Inst* Body::pick(Inst* type) {
  const Inst* wanted = ir::resolve(type);
  return pickWhere([&](const Inst* have) { return have == wanted; });
}

Inst* Body::pickComposite() {
  return pickWhere(isComposite);
}

Inst* Body::pickExistential() {
  const auto isFull = [](Inst* type) {
    return type->is(Op::AnyType) && ir::slang::out::optionalContent(type) == nullptr;
  };
  if (Inst* known = pickWhere(isFull); known != nullptr && source_.percent(50)) {
    return known;
  }
  Inst* type = ir::anyType(pickWitness(nullptr)->interface);
  if (!canMake(type)) return nullptr;
  Inst* first = makeExistential(type, 1);
  if (source_.percent(15)) return add(first);
  Inst* second = makeExistential(type, 1);
  return add(builder_.select(condition(), first, second));
}

bool Body::canMake(Inst* type) {
  type = ir::resolve(type);
  if (isArithmetic(type)) return true;
  if (std::any_of(values_.begin(), values_.end(), [&](const Value& v) { return v.type == type; })) {
    return true;
  }
  if (Inst* pointee = ir::pointeeOf(type)) return canMake(pointee);
  if (Inst* element = ir::elementOf(type)) return canMake(element);
  if (Inst* content = ir::slang::out::optionalContent(type)) return canMake(content);
  if (ir::isStruct(type)) {
    const std::vector<ir::Member> fields = ir::fieldsOf(type);
    return std::all_of(fields.begin(), fields.end(),
                       [&](const ir::Member& field) { return canMake(field.type); });
  }
  // Signatures name these only once they have a table, or a function, outside any generic.
  if (type->is(Op::AnyType)) {
    const std::vector<Inst*>& known = program_.environment.types;
    return std::find(known.begin(), known.end(), type) != known.end();
  }
  return type->is(Op::FuncType) || type->is(Op::TableType);
}

Inst* Body::value(Inst* type, unsigned depth) {
  type = ir::resolve(type);
  const bool isAbstract = !isArithmetic(type) && !isComposite(type) && !type->is(Op::AnyType);
  if (isAbstract || source_.percent(depth == 0 ? 75 : 60)) {
    if (Inst* known = pick(type)) return known;
  } else if (isPlain(type) && source_.percent(depth == 0 ? 100 : 50)) {
    return chooseConstant(program_, source_, type);
  }
  if (depth > 0 || !isArithmetic(type)) return add(make(type, depth > 0 ? depth - 1 : 0));
  if (!ir::isScalar(type) || source_.percent(40)) return chooseConstant(program_, source_, type);
  return add(fromWord(type, word()));
}

Inst* Body::make(Inst* type, unsigned depth) {
  if (ir::slang::out::optionalContent(type) != nullptr) return makeOptional(type, depth);
  if (type->is(Op::AnyType)) return makeExistential(type, depth);
  const bool byLanes = type->is(Op::VectorType) && (pick(type) == nullptr || source_.percent(25));
  if (isArithmetic(type) && !byLanes) return arithmetic(type, depth);
  return isComposite(type) || ir::isStruct(type) ? makeComposite(type, depth) : pick(type);
}

Inst* Body::makeComposite(Inst* type, unsigned depth) {
  const std::vector<ir::Member> fields = ir::fieldsOf(type);
  Inst* element = ir::elementOf(type);
  // It may be at hand although its abstract parts are not.
  const auto lacks = [&](const ir::Member& field) { return !canMake(field.type); };
  if (element != nullptr ? !canMake(element) : std::any_of(fields.begin(), fields.end(), lacks)) {
    return pick(type);
  }
  const std::optional<std::uint64_t> count = ir::memberCount(type);
  if (!count || (element != nullptr && source_.percent(20))) {
    Inst* same = builder_.emit(Op::Splat, type, {value(element, depth)});
    Inst* other = value(element, depth);
    return builder_.insert(same, other, {index(type, type->operand(1))});
  }

  std::vector<Inst*> members(*count);
  for (std::size_t at = 0; at < members.size(); ++at) {
    members[at] = value(element != nullptr ? element : fields[at].type, depth);
  }
  if (source_.percent(85) || program_.settings.forSlang) return builder_.construct(type, members);
  Inst* chain = ir::undefConst(type);
  for (std::uint32_t at = 0; at < members.size(); ++at) {
    chain = builder_.insert(chain, members[at], {element != nullptr ? u32(at) : fields[at].key});
  }
  return chain;
}

/// A `u32` that is unlikely to be known before the program runs.
Inst* Body::word() {
  Inst* known = source_.percent(85) ? pick(ir::u32Type(program_.module)) : nullptr;
  if (known != nullptr) return known;
  Inst* sum = read(0);
  if (!sum->has(ir::IsConstant)) return sum;
  return builder_.load(builder_.address(program_.input, {u32(source_.below(kInputWords))}));
}

/// Most conditions go both ways on random inputs.
Inst* Body::condition() {
  if (source_.percent(35)) return value(ir::boolType(program_.module), 2);
  Inst* tested = word();
  if (source_.percent(30)) {
    const Op op = source_.pick({Op::ULt, Op::UGe, Op::SLt, Op::SGt});
    return builder_.compute(op, {tested, source_.percent(50) ? word() : u32(source_.below(9))});
  }
  Inst* bit = masked(tested, source_.pick({1U, 1U, 2U, 3U, 4U}));
  return builder_.compute(source_.pick({Op::Eq, Op::Ne}), {bit, u32(0)});
}

/// An index that is in range for a composite type of this length.
Inst* Body::index(Inst* composite, Inst* length) {
  const std::optional<std::uint64_t> count = ir::literalBits(*length);
  for (const Value& counter : values_) {
    if (counter.below == nullptr) continue;
    const bool fits =
        counter.below == length ||
        (count && ir::literalBits(*counter.below) <= count && counter.below->is(Op::Const));
    if (fits && source_.percent(70)) return counter.inst;
  }
  if (source_.percent(composite->is(Op::VectorType) || composite->is(Op::MatrixType) ? 75 : 50)) {
    return u32(source_.below(count.value_or(1)));
  }
  Inst* raw = word();
  if (count && (*count & (*count - 1)) == 0) return masked(raw, *count - 1);
  if (count && source_.percent(30)) {
    return builder_.compute(Op::UMin, {raw, u32(static_cast<std::uint32_t>(*count) - 1)});
  }
  return builder_.compute(Op::URem, {raw, length});
}

/// One step or more into a composite type. If that is an unsized array, `unsized` is its value.
std::vector<Inst*> Body::path(Inst* type, Inst* unsized) {
  std::vector<Inst*> steps;
  do {
    type = ir::resolve(type);
    if (ir::isStruct(type)) {
      steps.push_back(source_.pick(ir::fieldsOf(type)).key);
    } else if (type->is(Op::UnsizedType)) {
      Inst* length = builder_.emit(Op::Length, ir::u32Type(program_.module), {unsized});
      steps.push_back(index(type, length));
    } else {
      steps.push_back(index(type, type->operand(1)));
    }
    type = ir::typeAtPath(type, {steps.back()});
  } while (isComposite(type) && source_.percent(60));
  return steps;
}

void Body::computeStatement() {
  Inst* type = ir::resolve(source_.percent(75) ? types().arithmetic() : types().data());
  if (source_.percent(85)) {
    add(make(type, source_.between(1, 2)));
    return;
  }
  Inst* first = value(type);
  Inst* second = value(type);
  add(builder_.select(condition(), first, second));
}

void Body::extractStatement() {
  Inst* composite = pickComposite();
  if (composite == nullptr) return computeStatement();
  add(builder_.extract(composite, path(composite->type(), composite)));
}

/// A chain of inserts, whose depths may differ.
void Body::insertStatement() {
  Inst* composite = pickComposite();
  if (composite == nullptr || composite->type()->is(Op::UnsizedType) || source_.percent(25)) {
    composite = value(types().array());
  }
  for (std::uint32_t count = source_.between(1, 3); count > 0; --count) {
    const std::vector<Inst*> steps = path(composite->type());
    Inst* type = ir::typeAtPath(composite->type(), steps);
    if (canMake(type)) composite = builder_.insert(composite, value(type, 0), steps);
  }
  add(composite);
  absorb(composite);
}

/// Does again what was done before, perhaps with a store in between, for passes that merge twins.
void Body::repeatStatement() {
  std::vector<Value> candidates;
  for (const Value& earlier : values_) {
    const Inst& inst = *earlier.inst;
    if (inst.parent() == nullptr || !inst.parent()->is(Op::Block)) continue;
    if (inst.is(Op::Load) || inst.is(Op::Call)) candidates.insert(candidates.end(), 3, earlier);
    if (inst.has(ir::Pure)) candidates.push_back(earlier);
  }
  if (candidates.empty()) return computeStatement();
  const Value earlier = source_.pick(candidates);
  const Inst& inst = *earlier.inst;
  if (!inst.has(ir::Pure) && source_.percent(60)) {
    source_.percent(50) ? storeStatement() : writeOutput(word());
  }
  std::vector<Inst*> operands = inst.operands();
  const bool swappable = inst.has(ir::Commutative) || inst.is(Op::Sub) || inst.is(Op::ULt);
  if (swappable && source_.percent(40)) std::swap(operands[0], operands[1]);
  cost_ += earlier.cost * repeats_;
  // Without its flags: swapped operands may wrap.
  absorb(add(builder_.emit(inst.op(), inst.type(), operands), earlier.cost));
}

} // namespace passproof::fuzz::generator
