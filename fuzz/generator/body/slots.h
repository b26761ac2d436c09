#pragma once

#include <cstddef>
#include <vector>

#include "passproof/ir/builder.h"

namespace passproof::fuzz::generator {

/// A function's mutable variables: all in memory, or all carried through block parameters. The
/// first is the running sum.
class Slots {
  struct Slot {
    ir::Inst* type;
    ir::Inst* var;
    ir::Inst* current;
  };

public:
  using Snapshot = std::vector<Slot>;

  Slots(ir::Builder& builder, bool inMemory) : builder_(builder), inMemory_(inMemory) {}

  [[nodiscard]] bool inMemory() const { return inMemory_; }
  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  [[nodiscard]] ir::Inst* type(std::size_t slot) const { return slots_[slot].type; }

  void add(ir::Inst* initial);
  ir::Inst* read(std::size_t slot);
  void write(std::size_t slot, ir::Inst* value);
  ir::Inst* sum() { return read(0); }
  void setSum(ir::Inst* value) { write(0, value); }

  // The first `count` slots cross a branch as block arguments, unless they are in memory.
  void addParams(ir::Inst* block, std::size_t count) const;
  [[nodiscard]] std::vector<ir::Inst*> arguments(std::size_t count) const;
  /// Makes the block's parameters the current values.
  void takeParams(ir::Inst* block);

  void keepFirst(std::size_t count) { slots_.resize(count); }
  [[nodiscard]] Snapshot snapshot() const { return slots_; }
  void restore(const Snapshot& snapshot) { slots_ = snapshot; }

private:
  ir::Builder& builder_;
  bool inMemory_;
  std::vector<Slot> slots_;
};

} // namespace passproof::fuzz::generator
