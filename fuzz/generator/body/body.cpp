#include "passproof/fuzz/generator/body/body.h"

#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

constexpr std::size_t kStatementBytes = 16;

bool keepsSlotsInMemory(ByteSource& source, const GeneratorSettings& settings) {
  return source.percent(settings.focus == Focus::Control ? 65 : 40) || settings.forSlang;
}

} // namespace

Body::Body(Program& program, Environment environment, ByteSource& bytes, Inst* func)
    : program_(program), environment_(std::move(environment)), func_(func), bytes_(bytes),
      source_(bytes.split(kStatementBytes)), builder_(ir::atEnd(func->firstChild())),
      pool_(source_), slots_(builder_, keepsSlotsInMemory(source_, program.settings)),
      outputs_(isMain()) {
  for (Inst* outer : environment_.values) pool_.add(outer);
  for (Inst* param : func->params().toVector()) addParam(param);
  Inst* first = pool_.pick(ir::u32Type(program.module));
  slots_.add(first != nullptr ? first : u32(source_.below(8)));
}

void Body::addParam(Inst* param) {
  if (param->type()->is(Op::PtrType)) {
    pool_.addPointer(param);
    pool_.add(builder_.load(param));
    return;
  }
  if (param->type()->is(Op::TableType)) learn(param);
  pool_.add(param);
}

Inst* Body::resultType() const {
  return ir::resolve(ir::resultOf(func_->type()));
}

ir::Place Body::placeForHelper() const {
  Inst* outermost = func_;
  while (!outermost->parent()->is(Op::Module)) outermost = outermost->parent();
  return ir::before(outermost);
}

void Body::beginStatement() {
  source_ = bytes_.split(kStatementBytes);
}

Inst* Body::u32(std::uint32_t value) {
  return ir::u32Const(program_.module, value);
}

Body::Mark Body::mark() const {
  return {pool_.mark(), slots_.size(), environment_.types.size(), environment_.witnesses.size()};
}

void Body::forget(const Mark& mark) {
  pool_.forget(mark.pool);
  slots_.keepFirst(mark.slots);
  environment_.types.resize(mark.types);
  environment_.witnesses.resize(mark.witnesses);
}

} // namespace passproof::fuzz::generator
