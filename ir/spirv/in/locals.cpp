#include "passproof/ir/spirv/in/locals.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/spirv/in/promises.h"

namespace passproof::ir::spirv {

Inst* Locals::value(Id id) {
  const auto local = values_.find(id);
  return local != values_.end() ? local->second.value : definitions_.value(id);
}

const Instruction& Locals::originalOf(Id id) {
  if (const auto local = values_.find(id); local != values_.end()) return *local->second.original;
  definitions_.value(id);
  return index_.definition(id);
}

Chained Locals::chainOf(Id pointer) {
  using enum spv::Op;
  Chained chain{&originalOf(pointer)};
  while (chain.root->is(OpAccessChain) || chain.root->is(OpInBoundsAccessChain) ||
         chain.root->is(OpPtrAccessChain) || chain.root->is(OpInBoundsPtrAccessChain)) {
    if (chain.root->size() > 1) chain.firstIndex = (*chain.root)[1];
    chain.root = &originalOf((*chain.root)[0]);
  }
  return chain;
}

bool Locals::isNonUniform(Id id) {
  return index_.has(id, spv::Decoration::NonUniform) ||
         index_.has(originalOf(id).result(), spv::Decoration::NonUniform);
}

Placing Locals::placingOf(Id address) {
  const Id original = originalOf(address).result();
  Placing placing = placings_[original];
  placing.flags |= definitions_.accessFlags(original);
  return placing;
}

std::uint64_t Locals::settingAt(const Instruction& source, std::size_t index) {
  const std::optional<std::uint64_t> bits = literalBits(*value(source[index]));
  if (!bits) refuse(source, "a scope or memory semantics that is no constant");
  return *bits;
}

void Locals::bind(const Instruction& source, Inst* result) {
  if (!result->has(Hoistable) && result->name().empty())
    result->setName(index_.name(source.result()));
  const Instruction& original = source.is(spv::Op::OpCopyObject) ? originalOf(source[0]) : source;
  if (!values_.emplace(source.result(), Local{result, &original}).second)
    refuse(source, "a second definition of one id");
  promiseOfResult(*this, source, result);
}

void Locals::bindMove(const Instruction& source, Inst* result) {
  using spv::Decoration;
  const Id id = source.result();
  if (result->type()->is(Op::PtrType) ||
      index_.definition(source.type()).is(spv::Op::OpTypePointer)) {
    index_.allowOnly(id, {Decoration::RelaxedPrecision, Decoration::Volatile, Decoration::Aliased,
                          Decoration::NonWritable});
  } else {
    index_.allowOnly(id, {Decoration::RelaxedPrecision});
    if (index_.has(id, Decoration::RelaxedPrecision) && definitions_.holdsNumbers(source.type())) {
      result = relax(builder_, source, result);
    }
  }
  bind(source, result);
}

void Locals::bindParam(const Instruction& source, Inst* param) {
  param->setName(index_.name(source.result()));
  bindMove(source, param);
}

} // namespace passproof::ir::spirv
