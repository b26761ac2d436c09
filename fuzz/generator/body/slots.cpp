#include "passproof/fuzz/generator/body/slots.h"

namespace passproof::fuzz::generator {

using ir::Inst;

void Slots::add(Inst* initial) {
  slots_.push_back({initial->type(), inMemory_ ? builder_.var(initial->type()) : nullptr, {}});
  write(slots_.size() - 1, initial);
}

Inst* Slots::read(std::size_t slot) {
  return inMemory_ ? builder_.load(slots_[slot].var) : slots_[slot].current;
}

void Slots::write(std::size_t slot, Inst* value) {
  if (inMemory_) builder_.store(slots_[slot].var, value);
  slots_[slot].current = value;
}

void Slots::addParams(Inst* block, std::size_t count) const {
  if (inMemory_) return;
  for (std::size_t slot = 0; slot < count; ++slot) ir::addParam(block, slots_[slot].type);
}

std::vector<Inst*> Slots::arguments(std::size_t count) const {
  if (inMemory_) return {};
  std::vector<Inst*> values(count);
  for (std::size_t slot = 0; slot < count; ++slot) values[slot] = slots_[slot].current;
  return values;
}

void Slots::takeParams(Inst* block) {
  if (inMemory_) return;
  std::size_t slot = 0;
  for (Inst* param : block->params()) {
    if (slot < slots_.size()) slots_[slot++].current = param;
  }
}

} // namespace passproof::fuzz::generator
