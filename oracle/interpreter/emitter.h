#pragma once

#include <cstdint>

#include "passproof/oracle/interpreter/code.h"

namespace passproof::oracle {

/// Where a value is.
struct Slot {
  std::uint32_t at = 0;
  /// Whether the cells already hold the value, and always will.
  bool isConstant = false;
  /// Null if that depends on the run; then the one cell says where the value is.
  const Type* type = nullptr;
  /// Of what a pointer into a buffer points to.
  MatrixLayout matrix;
};

/// The same cells under another type. SSA values never change, so they can share cells.
Slot retyped(Slot value, const Type& type);

/// Thrown when the instruction being translated always has undefined behaviour.
struct AlwaysTraps {
  TrapCause cause;
};

/// Adds steps and cells to `Code`. Throws `ir::Unsupported` when there are too many of either.
class Emitter {
public:
  explicit Emitter(Code& code) : code_(code) {}

  [[nodiscard]] Code& code() { return code_; }

  /// The instruction that the next steps come from.
  void setOrigin(const ir::Inst& origin) { origin_ = &origin; }
  [[nodiscard]] std::uint32_t nextStep() const { return lowHalf(code_.steps.size()); }
  /// The same, for a step that will be jumped to.
  std::uint32_t placeLabel() { return latestLabel_ = nextStep(); }
  std::uint32_t emit(Step step);

  /// Cells that stay for as long as the code does.
  std::uint32_t allocate(std::uint64_t count);
  Slot fresh(const Type& type) { return {.at = allocate(type.leafCount), .type = &type}; }
  Slot constant(const Type& type, std::uint64_t bits);
  [[nodiscard]] std::uint64_t bitsOf(const Slot& constant) const {
    return code_.firstBits[constant.at];
  }
  /// Copies a constant without a step, into new cells that no step will write.
  void preset(std::uint32_t to, const Slot& constant);

  void copy(std::uint32_t to, const Slot& value);
  Slot copyOf(const Slot& value);

private:
  bool joinMove(std::uint32_t to, std::uint32_t from);

  Code& code_;
  const ir::Inst* origin_ = nullptr;
  /// Where the latest block starts. No step there may be joined to the one before it.
  std::uint32_t latestLabel_ = 0;
};

} // namespace passproof::oracle
