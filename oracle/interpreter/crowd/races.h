#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "passproof/ir/inst.h"
#include "passproof/oracle/interpreter/crowd/happens_before.h"

namespace passproof::oracle {

/// A word of a buffer, a cell of workgroup memory, or a texel.
struct Spot {
  enum class Kind : std::uint8_t { Workgroup, Buffer, Address, Texel };
  Kind kind = Kind::Workgroup;
  /// The workgroup, or the binding of the buffer or image.
  std::uint32_t object = 0;
  std::uint64_t index = 0;

  auto operator<=>(const Spot&) const = default;
};

struct SpotHash {
  std::size_t operator()(const Spot& spot) const {
    return (spot.index * 31 + spot.object) * 4 + static_cast<std::size_t>(spot.kind);
  }
};

/// One invocation's access to one spot.
struct Touch {
  std::uint32_t invocation = 0;
  const ir::Inst* place = nullptr;
  bool writes = false;
  /// For an atomic, its scope.
  Sharing sharing = Sharing::Private;
  /// A bit for each byte of the word.
  std::uint8_t bytes = 0xF;
  std::optional<ir::outside::AtomicKind> atomic;
  /// Of an atomic: whether anything uses its result, and the bits of its operand.
  bool isResultUsed = false;
  std::uint64_t operand = 0;
};

/// What the other invocations leave open about an access.
struct Contention {
  /// What it reads. This is known only from an earlier run; see `Races::distrust`.
  bool ofValue = false;
  /// What an atomic leaves in memory.
  bool ofMemory = false;
};

/// Finds data races: two accesses to the same bytes by two invocations, one of them a write, that
/// are neither atomics in each other's scope nor ordered by the memory model.
class Races {
public:
  /// An invocation's reads of a spot in one epoch, by one instruction or, with null, by any.
  using Reads = std::set<std::tuple<std::uint32_t, std::uint32_t, Spot, const ir::Inst*>>;

  /// Unless `atomicsOrder`, releases and acquires on atomics order nothing, since another schedule
  /// would have them meet the other way round.
  void start(const Launch& launch, bool isVulkanModel, bool atomicsOrder);
  void startGroup() { order_.startGroup(); }
  /// Names the reads whose value is open in this run. They must outlast it.
  void distrust(const Reads& reads) { distrusted_ = &reads; }

  Contention touch(const Spot& spot, const Touch& access);
  /// For an atomic that has just touched the spot.
  void orderAround(const Spot& spot, const Touch& access, const Fence& fence);
  void memoryBarrier(std::uint32_t invocation, const Fence& fence);
  void controlBarrier(std::span<const std::uint32_t> invocations, const Fence& fence);

  /// The first race between two writes, and the first between a write and a read. Else empty.
  [[nodiscard]] const std::string& writeRace() const { return writeRace_; }
  [[nodiscard]] const std::string& readRace() const { return readRace_; }
  [[nodiscard]] const Reads& racyReads() const { return racyReads_; }
  /// The atomics whose result is used, and depends on the schedule.
  [[nodiscard]] const Reads& contendedAtomics() const { return contended_; }
  [[nodiscard]] bool hasContention() const { return hasContention_; }
  /// Whether an atomic whose result is used came after a release.
  [[nodiscard]] bool mayHandOver() const { return mayHandOver_; }
  /// What looking at earlier accesses has cost, in steps.
  [[nodiscard]] std::uint64_t work() const { return work_; }

private:
  struct Record : Touch {
    std::uint32_t epoch = 0;
    std::uint64_t time = 0;
  };
  /// The accesses that a later one could still race with.
  struct History {
    std::vector<Record> writes;
    std::vector<Record> reads;
  };

  void noteFence(const Fence& fence);
  /// Null if the two do not race.
  [[nodiscard]] const char* flawBetween(const Record& earlier, const Record& later,
                                        MemoryClass memory, bool isOrdered) const;
  /// Returns whether `later` now stands for `earlier`.
  bool compare(const Spot& spot, const Record& earlier, const Record& later,
               Contention& contention);
  void report(const Spot& spot, const Record& earlier, const Record& later, const char* flaw);

  const Launch* launch_ = nullptr;
  bool isVulkanModel_ = false;
  bool atomicsOrder_ = false;
  bool hasReleases_ = false;
  HappensBefore order_;
  std::unordered_map<Spot, History, SpotHash> histories_;
  std::unordered_map<Spot, HappensBefore::Message, SpotHash> messages_;
  std::uint64_t time_ = 0;
  /// By `MemoryClass`, when a barrier last made writes available, and visible.
  std::array<std::uint64_t, kMemoryClasses> lastAvailable_{};
  std::array<std::uint64_t, kMemoryClasses> lastVisible_{};
  const Reads* distrusted_ = nullptr;
  std::string writeRace_;
  std::string readRace_;
  Reads racyReads_;
  Reads contended_;
  bool hasContention_ = false;
  bool mayHandOver_ = false;
  std::uint64_t work_ = 0;
};

/// For people, such as `word 3 of buffer 0.1`.
std::string describe(const Spot& spot);

} // namespace passproof::oracle
