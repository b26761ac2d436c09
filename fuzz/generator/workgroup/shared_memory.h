#pragma once

#include "passproof/fuzz/generator/body/body.h"
#include <vector>

namespace passproof::fuzz::generator {

/// How the invocations use a region between two barriers. Accesses within one turn cannot race.
struct Turn {
  enum class Kind : std::uint8_t {
    /// Nothing has touched it since the last barrier.
    None,
    /// Each invocation reads and writes the slot that is `detail` places after its own index.
    Own,
    /// Only the invocation with the index `detail` touches it.
    Lead,
    /// Any invocation reads any slot.
    Read,
    /// Any invocation updates any slot, by the `AtomicKind` in `detail`.
    Update,
    /// It depends on the way that led here.
    Mixed,
  };

  Kind kind = Kind::None;
  std::uint32_t detail = 0;

  bool operator==(const Turn&) const = default;
};

/// One for each region.
using Turns = std::vector<Turn>;

/// What holds where two ways meet.
Turns eitherOf(Turns first, const Turns& second);

/// Writes one function's accesses to the regions, and the barriers that keep them from racing. All
/// that may write a barrier is for places that the whole workgroup reaches together.
class SharedMemory {
public:
  SharedMemory(Body& body, std::vector<Region> regions, Turns turns);

  [[nodiscard]] Body& body() const { return body_; }
  [[nodiscard]] const Workgroup& workgroup() const { return body_.program().workgroup; }
  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  /// The invocation's index in its workgroup.
  [[nodiscard]] Inst* self() const { return self_; }

  [[nodiscard]] const Turns& turns() const { return turns_; }
  void setTurns(Turns turns) { turns_ = std::move(turns); }
  /// Starts this turn, after a barrier if the region is in another.
  void claim(std::size_t region, Turn turn);
  /// Makes it safe to run again what was written when the turns were `start`.
  void returnTo(const Turns& start);

  /// Ends the turns of the regions in the memory that `covered` names, as a `barrier` does.
  void barrier(std::uint32_t covered);
  /// It orders the accesses of one subgroup to this region, and so ends no turn.
  void subgroupBarrier(std::size_t region);
  /// One that does not wait, and so can stand anywhere.
  void memoryBarrier();

  Inst* load(std::size_t region, Inst* slot);
  void store(std::size_t region, Inst* slot, Inst* value);
  Inst* address(std::size_t region, Inst* slot);
  /// `pointer` leads into a region, or the totals.
  Inst* atomic(ir::outside::AtomicKind kind, Inst* pointer, std::vector<Inst*> operands);

private:
  [[nodiscard]] std::uint32_t coverOf(std::size_t region) const;

  Body& body_;
  std::vector<Region> regions_;
  Turns turns_;
  Inst* self_;
};

} // namespace passproof::fuzz::generator
