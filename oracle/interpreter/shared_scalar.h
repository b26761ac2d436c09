#pragma once

#include <optional>

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// A scalar in memory that other invocations can reach: in a buffer, at an address, or in workgroup
/// memory. Making one checks that it is there, and using it looks for races.
class SharedScalar {
public:
  /// These stop the invocation, and give nothing, for a place that is not valid.
  static std::optional<SharedScalar> inBuffer(InvocationState& state, std::uint32_t region,
                                              std::uint64_t byte, unsigned width, bool writes);
  static std::optional<SharedScalar> atAddress(InvocationState& state, Cell address, unsigned width,
                                               const Reference& reference);
  /// A word of the memory that the input's aliases share, or nothing if it is past the end.
  static std::optional<SharedScalar> inAliases(InvocationState& state, std::uint64_t byte,
                                               unsigned width, const Reference& reference);
  static SharedScalar inWorkgroup(InvocationState& state, std::uint32_t cell);

  Cell load(Sharing sharing);
  void store(Sharing sharing, Cell value);

  // The parts of those two, for an atomic.
  [[nodiscard]] Spot spot() const { return spot_; }
  Contention touch(Touch access);
  [[nodiscard]] Cell read() const;
  void write(Cell value);

private:
  SharedScalar(InvocationState& state, Spot spot, Cell* words, std::uint64_t byte, unsigned width)
      : state_(&state), spot_(spot), words_(words), byte_(byte), width_(width) {}

  InvocationState* state_;
  /// Of its first byte.
  Spot spot_;
  /// Null at an address.
  Cell* words_;
  std::uint64_t byte_;
  unsigned width_;
  /// Whether any invocation can write it.
  bool mayRace_ = true;
  std::optional<Reference> reference_;
};

/// What a read of `width` bits gives, when the run does not trust its value.
Cell distrusted(const InvocationState& state, Cell value, unsigned width);

} // namespace passproof::oracle
