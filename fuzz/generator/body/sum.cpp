#include "passproof/fuzz/generator/body/sum.h"

#include <algorithm>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/calls.h"
#include "passproof/fuzz/generator/body/existentials.h"
#include "passproof/fuzz/generator/body/tables.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/slang/optionals.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

void absorb(Body& body, Inst* value, bool thorough) {
  Inst* type = ir::resolve(value->type());
  if (ir::isScalar(type)) return absorbWord(body, toWord(body, value));
  if (type->is(Op::FuncType)) {
    if (Inst* result = invoke(body, value, 1)) absorb(body, result);
  } else if (ir::slang::out::optionalContent(type) != nullptr) {
    absorbOptional(body, value);
  } else if (type->is(Op::AnyType)) {
    absorb(body, openExistential(body, value));
  } else if (thorough && ir::isStruct(type)) {
    for (const ir::Member& field : ir::fieldsOf(type)) {
      absorb(body, body.builder().extract(value, {field.key}));
    }
  } else if (isComposite(type)) {
    absorb(body, body.builder().extract(value, choosePath(body, type, value)));
  } else if (Inst* word = wordFromAbstract(body, value)) {
    absorbWord(body, word);
  }
}

void absorbWord(Body& body, Inst* word) {
  // Each of these keeps every bit of both operands alive.
  const Op op = body.source().pick({Op::Add, Op::Xor, Op::Sub, Op::Add});
  Inst* sum = body.slots().sum();
  if (sum == word || body.source().percent(10)) {
    sum = body.builder().compute(
        Op::Mul, {sum, body.u32(sum == word ? 4 : body.source().pick({3U, 5U, 31U}))});
  }
  body.slots().setSum(body.builder().compute(op, {sum, word}));
}

void absorbUnused(Body& body, std::size_t first) {
  // Absorbing may add values; those are used by the time that they are reached.
  for (std::size_t index = first; index < body.pool().values().size(); ++index) {
    Inst* value = body.pool().values()[index].inst;
    if (value->uses().empty()) absorb(body, value);
  }
}

void closeScope(Body& body, const Body::Mark& mark) {
  for (std::size_t slot = std::max<std::size_t>(mark.slots, 1); slot < body.slots().size();
       ++slot) {
    absorb(body, body.slots().read(slot));
  }
  for (std::size_t index = mark.pool.pointers; index < body.pool().pointers().size(); ++index) {
    if (body.pool().pointers()[index]->is(Op::Var)) {
      absorb(body, body.builder().load(body.pool().pointers()[index]));
    }
  }
  absorbUnused(body, mark.pool.values);
  body.forget(mark);
}

} // namespace passproof::fuzz::generator
