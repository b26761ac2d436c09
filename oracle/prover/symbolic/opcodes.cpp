#include "passproof/oracle/prover/symbolic/opcodes.h"

#include <string>

#include "passproof/ir/op_groups.h"
#include "passproof/oracle/prover/symbolic/relaxed.h"

namespace passproof::oracle::prover {
namespace {

[[noreturn]] void lackMeaning(ir::Op op) {
  throw GiveUp(Reason::Unsupported, "the prover lacks " + std::string(ir::info(op).text));
}

bool isExternal(ir::Op op) {
  return ir::info(op).typing == ir::Typing::External;
}

} // namespace

using ir::MemoryOp;
using ir::ValueOp;

Value Opcodes::compute(const Site& site) {
  if (ir::isLanewise(site.inst().op())) return arithmetic_.lanewise(site);
  const Type& type = site.type();
  return movedBy(graph_, path_.condition(), site.inst(), type, computeWhole(site));
}

Value Opcodes::computeWhole(const Site& site) {
  const ir::Op op = site.inst().op();
  switch (static_cast<ValueOp>(op)) {
  case ValueOp::Bitcast: return arithmetic_.bitcast(site);
  case ValueOp::Select: return composites_.select(site);
  case ValueOp::Construct:
  case ValueOp::Splat: return composites_.construct(site);
  case ValueOp::Extract: return composites_.extract(site);
  case ValueOp::Insert: return composites_.insert(site);
  case ValueOp::Relayout: return site.operand(0);
  case ValueOp::Unsize: return composites_.unsize(site);
  case ValueOp::Length: return composites_.length(site);
  case ValueOp::MakeAny: return existentials_.makeAny(site);
  case ValueOp::ValueOf: return existentials_.valueOf(site);
  case ValueOp::HasValue: return existentials_.hasValue(site);
  case ValueOp::SameType: return arithmetic_.sameType(site);
  case ValueOp::AssumeType: return Existentials::assumeType(site);
  case ValueOp::Pack: return existentials_.pack(site);
  case ValueOp::Unpack: return existentials_.unpack(site);
  }
  switch (static_cast<MemoryOp>(op)) {
  case MemoryOp::Var: return allocator_.variable(site);
  case MemoryOp::Address: return addressing_.address(site);
  case MemoryOp::Load: return memory_.load(site);
  case MemoryOp::Store:       // `perform` takes it.
  case MemoryOp::Call: break; // `Control` takes it.
  }
  if (isExternal(op)) return externals_.compute(site);
  lackMeaning(op);
}

void Opcodes::perform(const Site& site) {
  const ir::Op op = site.inst().op();
  if (op == ir::Op::Store) return memory_.store(site);
  if (isExternal(op)) return externals_.perform(site);
  lackMeaning(op);
}

} // namespace passproof::oracle::prover
