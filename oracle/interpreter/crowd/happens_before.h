#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "passproof/ir/outside/operation.h"
#include "passproof/oracle/interpreter/crowd/launch.h"

namespace passproof::oracle {

/// The kinds of memory that SPIR-V's semantics tell apart.
enum class MemoryClass : std::uint8_t { Workgroup, Buffer, Image };
inline constexpr std::size_t kMemoryClasses = 3;

using ir::outside::Sharing;

/// What a barrier or an atomic says of the order of other accesses.
struct Fence {
  Fence() = default;
  explicit Fence(const ir::outside::Ordering& ordering);

  Sharing scope = Sharing::Private;
  /// By `MemoryClass`.
  std::array<bool, kMemoryClasses> covers{};
  bool releases = false;
  bool acquires = false;
  bool makesAvailable = false;
  bool makesVisible = false;
};

/// Which accesses of other invocations are ordered before each invocation's next one.
///
/// An invocation's *epoch* rises at each release and each barrier. For each class of memory it has
/// a vector clock: the last epoch of every other invocation that it is ordered after.
class HappensBefore {
public:
  /// By workgroup, then by place in it. Many invocations share one, so it never changes.
  using Clock = std::shared_ptr<const std::map<std::uint32_t, std::vector<std::uint32_t>>>;

  /// What the releases on one atomic location have published.
  struct Message {
    std::uint32_t sender = 0;
    Sharing scope = Sharing::Private;
    std::array<Clock, kMemoryClasses> clocks;
  };

  /// Under GLSL450 a barrier acquires whatever was released before it.
  void start(const Launch& launch, bool isVulkanModel);
  /// Workgroups run one after another.
  void startGroup();

  [[nodiscard]] std::uint32_t epochOf(std::uint32_t invocation) const {
    return of(invocation).epoch;
  }
  [[nodiscard]] bool precedes(std::uint32_t earlier, std::uint32_t epoch, std::uint32_t later,
                              MemoryClass memory) const;
  /// The narrowest scope that holds both.
  [[nodiscard]] Sharing distance(std::uint32_t one, std::uint32_t other) const;

  void release(std::uint32_t invocation, const Fence& fence);
  void acquire(std::uint32_t invocation, const Fence& fence);
  /// A control barrier, between the releases and the acquires of those that wait at it. They are
  /// in rising order.
  void meet(std::span<const std::uint32_t> invocations);
  /// An atomic write passes on what its invocation has released, and an atomic read takes it up.
  void send(std::uint32_t invocation, Sharing scope, Message& message);
  void receive(std::uint32_t invocation, Sharing scope, const Message& message);

private:
  /// `Subgroup`, `Workgroup` and `Device`.
  static constexpr std::size_t kScopes = 3;
  struct Released {
    std::uint32_t epoch = 0;
    Clock known;
  };
  struct Channel {
    Clock known;
    /// By scope: its last release that wide, and what an acquire that wide would learn.
    std::array<Released, kScopes> released;
    std::array<Clock, kScopes> pending;
  };
  struct Knowledge {
    std::uint32_t epoch = 1;
    std::array<Channel, kMemoryClasses> channels;
  };

  [[nodiscard]] const Knowledge& of(std::uint32_t invocation) const {
    return members_[invocation % members_.size()];
  }
  Knowledge& of(std::uint32_t invocation) { return members_[invocation % members_.size()]; }
  Clock join(const Clock& one, const Clock& other);
  [[nodiscard]] Clock releasedBy(std::span<const std::uint32_t> invocations, std::size_t memory,
                                 std::size_t scope, const Clock& start) const;
  void learn(std::uint32_t invocation, std::size_t memory, std::size_t scope, const Clock& clock);
  void exchange(std::span<const std::uint32_t> invocations, std::size_t memory, std::size_t scope);

  const Launch* launch_ = nullptr;
  bool isVulkanModel_ = false;
  std::vector<Knowledge> members_;
  /// The operands and the result of the last `join`, which a whole workgroup tends to repeat.
  std::array<Clock, 3> lastJoin_;
};

} // namespace passproof::oracle
