#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/floats.h"
#include "passproof/ir/slang/in/parameters.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {

Value Parameters::readSpecConstant(const Node& parameter, const Type& type, std::uint32_t id) {
  if (type.shape != Type::Shape::Scalar) refuse(parameter, "a composite specialisation constant");
  Inst*& constant = globals_[&parameter];
  if (constant != nullptr) return {&type, constant};
  Inst* initial = literal(type.ir, 0);
  if (const Node* given = parameter.decoration("DefaultValue")) {
    const Term* term = context_.evaluator.evaluate((*given)[0], nullptr);
    if (term->kind == Term::Kind::Integer && !isFloatLike(type.ir)) {
      initial = literal(type.ir, extendedBits(term));
    } else if (term->kind == Term::Kind::Real && isFloatLike(type.ir)) {
      initial = printedFloat(context_, term->op, type.ir, parameter.op);
    } else {
      refuse(parameter, "a computed default of a specialisation constant");
    }
  }
  Module& module = context_.module;
  constant = module.create(atEnd(module.root()), Op::SpecConst, type.ir, {initial});
  constant->setName(parameter.sourceName());
  constant->decorate(Op::SpecId, {u32Const(module, id)});
  return {&type, constant};
}

} // namespace passproof::ir::slang::in
