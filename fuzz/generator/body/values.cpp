#include "passproof/fuzz/generator/body/values.h"

#include <algorithm>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/existentials.h"
#include "passproof/fuzz/generator/slang/optionals.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

bool isArithmetic(Inst* type) {
  return ir::bitWidth(type) != 0;
}

Inst* makeComposite(Body& body, Inst* type, unsigned depth) {
  const std::vector<ir::Member> fields = ir::fieldsOf(type);
  Inst* element = ir::elementOf(type);
  // It may be at hand although its abstract parts are not.
  const auto lacks = [&](const ir::Member& field) { return !canMake(body, field.type); };
  if (element != nullptr ? !canMake(body, element)
                         : std::any_of(fields.begin(), fields.end(), lacks)) {
    return body.pool().pick(type);
  }
  const std::optional<std::uint64_t> count = ir::memberCount(type);
  if (!count || (element != nullptr && body.source().percent(20))) {
    Inst* same = body.builder().emit(Op::Splat, type, {chooseValue(body, element, depth)});
    Inst* other = chooseValue(body, element, depth);
    return body.builder().insert(same, other, {chooseIndex(body, type, type->operand(1))});
  }

  std::vector<Inst*> members(*count);
  for (std::size_t at = 0; at < members.size(); ++at) {
    members[at] = chooseValue(body, element != nullptr ? element : fields[at].type, depth);
  }
  if (body.source().percent(85) || body.settings().forSlang) {
    return body.builder().construct(type, members);
  }
  Inst* chain = ir::undefConst(type);
  for (std::uint32_t at = 0; at < members.size(); ++at) {
    chain = body.builder().insert(chain, members[at],
                                  {element != nullptr ? body.u32(at) : fields[at].key});
  }
  return chain;
}

} // namespace

bool canMake(Body& body, Inst* type) {
  type = ir::resolve(type);
  if (isArithmetic(type)) return true;
  if (body.pool().holds(type)) return true;
  if (Inst* pointee = ir::pointeeOf(type)) return canMake(body, pointee);
  if (Inst* element = ir::elementOf(type)) return canMake(body, element);
  if (Inst* content = ir::slang::out::optionalContent(type)) return canMake(body, content);
  if (ir::isStruct(type)) {
    const std::vector<ir::Member> fields = ir::fieldsOf(type);
    return std::all_of(fields.begin(), fields.end(),
                       [&](const ir::Member& field) { return canMake(body, field.type); });
  }
  // Signatures name these only once they have a table, or a function, outside any generic.
  if (type->is(Op::AnyType)) {
    const std::vector<Inst*>& known = body.program().environment.types;
    return std::find(known.begin(), known.end(), type) != known.end();
  }
  return type->is(Op::FuncType) || type->is(Op::TableType);
}

Inst* chooseValue(Body& body, Inst* type, unsigned depth) {
  type = ir::resolve(type);
  const bool isAbstract = !isArithmetic(type) && !isComposite(type) && !type->is(Op::AnyType);
  if (isAbstract || body.source().percent(depth == 0 ? 75 : 60)) {
    if (Inst* known = body.pool().pick(type)) return known;
  } else if (isPlain(type) && body.source().percent(depth == 0 ? 100 : 50)) {
    return chooseConstant(body.program(), body.source(), type);
  }
  if (depth > 0 || !isArithmetic(type)) {
    return body.pool().add(makeValue(body, type, depth > 0 ? depth - 1 : 0));
  }
  if (!ir::isScalar(type) || body.source().percent(40)) {
    return chooseConstant(body.program(), body.source(), type);
  }
  return body.pool().add(fromWord(body, type, chooseWord(body)));
}

Inst* makeValue(Body& body, Inst* type, unsigned depth) {
  if (ir::slang::out::optionalContent(type) != nullptr) return makeOptional(body, type, depth);
  if (type->is(Op::AnyType)) return makeExistential(body, type, depth);
  const bool byLanes =
      type->is(Op::VectorType) && (body.pool().pick(type) == nullptr || body.source().percent(25));
  if (isArithmetic(type) && !byLanes) return makeArithmetic(body, type, depth);
  return isComposite(type) || ir::isStruct(type) ? makeComposite(body, type, depth)
                                                 : body.pool().pick(type);
}

Inst* chooseWord(Body& body) {
  Inst* known = body.source().percent(85) ? body.pool().pick(ir::u32Type(body.module())) : nullptr;
  if (known != nullptr) return known;
  Inst* sum = body.slots().sum();
  if (!sum->has(ir::IsConstant)) return sum;
  return body.builder().load(
      body.builder().address(body.program().input, {body.u32(body.source().below(kInputWords))}));
}

Inst* chooseCondition(Body& body) {
  if (body.source().percent(35)) return chooseValue(body, ir::boolType(body.module()), 2);
  Inst* tested = chooseWord(body);
  if (body.source().percent(30)) {
    const Op op = body.source().pick({Op::ULt, Op::UGe, Op::SLt, Op::SGt});
    return body.builder().compute(
        op,
        {tested, body.source().percent(50) ? chooseWord(body) : body.u32(body.source().below(9))});
  }
  Inst* bit = masked(body, tested, body.source().pick({1U, 1U, 2U, 3U, 4U}));
  return body.builder().compute(body.source().pick({Op::Eq, Op::Ne}), {bit, body.u32(0)});
}

Inst* chooseIndex(Body& body, Inst* composite, Inst* length) {
  const std::optional<std::uint64_t> count = ir::literalBits(*length);
  for (const Pool::Value& counter : body.pool().values()) {
    if (counter.below == nullptr) continue;
    const bool fits =
        counter.below == length ||
        (count && ir::literalBits(*counter.below) <= count && counter.below->is(Op::Const));
    if (fits && body.source().percent(70)) return counter.inst;
  }
  if (body.source().percent(composite->is(Op::VectorType) || composite->is(Op::MatrixType) ? 75
                                                                                           : 50)) {
    return body.u32(body.source().below(count.value_or(1)));
  }
  Inst* raw = chooseWord(body);
  if (count && (*count & (*count - 1)) == 0) return masked(body, raw, *count - 1);
  if (count && body.source().percent(30)) {
    return body.builder().compute(Op::UMin,
                                  {raw, body.u32(static_cast<std::uint32_t>(*count) - 1)});
  }
  return body.builder().compute(Op::URem, {raw, length});
}

std::vector<Inst*> choosePath(Body& body, Inst* type, Inst* unsized) {
  std::vector<Inst*> steps;
  do {
    type = ir::resolve(type);
    if (ir::isStruct(type)) {
      steps.push_back(body.source().pick(ir::fieldsOf(type)).key);
    } else if (type->is(Op::UnsizedType)) {
      Inst* length = body.builder().emit(Op::Length, ir::u32Type(body.module()), {unsized});
      steps.push_back(chooseIndex(body, type, length));
    } else {
      steps.push_back(chooseIndex(body, type, type->operand(1)));
    }
    type = ir::typeAtPath(type, {steps.back()});
  } while (isComposite(type) && body.source().percent(60));
  return steps;
}

} // namespace passproof::fuzz::generator
