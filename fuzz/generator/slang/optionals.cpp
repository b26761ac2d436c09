#include "passproof/fuzz/generator/slang/optionals.h"

#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

using ir::slang::out::optionalContent;

Inst* makeOptional(Body& body, Inst* type, unsigned depth) {
  Inst* none = ir::zeroConst(type);
  if (body.source().percent(15)) return body.builder().load(body.builder().var(type, none));
  Inst* content = optionalContent(type);
  Inst* some = body.builder().makeAny(chooseValue(body, content, depth),
                                      ir::specialize(body.program().slang.some, {content}));
  return body.source().percent(40) ? body.builder().select(chooseCondition(body), some, none)
                                   : some;
}

void absorbOptional(Body& body, Inst* optional) {
  Inst* isFull = body.builder().emit(Op::HasValue, ir::boolType(body.module()), {optional});
  if (body.source().percent(20)) return absorb(body, isFull);
  guarded(body, isFull, [&] {
    Inst* content = optionalContent(optional->type());
    absorb(body, body.builder().emit(Op::AssumeType, content, {body.builder().valueOf(optional)}),
           true);
  });
}

} // namespace passproof::fuzz::generator
