#include "passproof/fuzz/generator/body/pool.h"

#include <algorithm>

#include "passproof/ir/generics.h"

namespace passproof::fuzz::generator {

using ir::Inst;

Inst* Pool::add(Inst* value, std::uint32_t cost) {
  values_.push_back({value, ir::resolve(value->type()), cost});
  return value;
}

void Pool::addCounter(Inst* counter, Inst* below) {
  add(counter);
  values_.back().below = below;
}

bool Pool::holds(const Inst* type) const {
  return std::ranges::any_of(values_, [&](const Value& value) { return value.type == type; });
}

Inst* Pool::pick(Inst* type) {
  const Inst* wanted = ir::resolve(type);
  return pickWhere([&](const Inst* have) { return have == wanted; });
}

void Pool::forget(const Mark& mark) {
  values_.resize(mark.values);
  pointers_.resize(mark.pointers);
}

} // namespace passproof::fuzz::generator
