#include "passproof/oracle/interpreter/crowd/happens_before.h"

#include <algorithm>
#include <utility>

#include <spirv/unified1/spirv.hpp11>

#include "passproof/ir/outside/sharing.h"

namespace passproof::oracle {
namespace {

using Epochs = std::map<std::uint32_t, std::vector<std::uint32_t>>;

/// How many of the scopes, from the narrowest, lie within this one.
std::size_t scopesWithin(Sharing scope) {
  return scope < Sharing::Subgroup
             ? 0
             : 1 + static_cast<std::size_t>(scope) - static_cast<std::size_t>(Sharing::Subgroup);
}

void raise(Epochs& epochs, const Epochs& others) {
  for (const auto& [group, theirs] : others) {
    std::vector<std::uint32_t>& ours = epochs[group];
    ours.resize(theirs.size());
    std::ranges::transform(ours, theirs, ours.begin(),
                           [](std::uint32_t a, std::uint32_t b) { return std::max(a, b); });
  }
}

} // namespace

Fence::Fence(const ir::outside::Ordering& ordering)
    : scope(ir::outside::coherentWithin(
          ordering.scope.value_or(static_cast<std::uint64_t>(spv::Scope::Device)))) {
  using enum spv::MemorySemanticsMask;
  const auto has = [&](spv::MemorySemanticsMask bit) {
    return (ordering.semantics.value_or(0) & static_cast<std::uint32_t>(bit)) != 0;
  };
  covers = {has(WorkgroupMemory), has(UniformMemory), has(ImageMemory)};
  const bool doesBoth = has(AcquireRelease) || has(SequentiallyConsistent);
  releases = doesBoth || has(Release);
  acquires = doesBoth || has(Acquire);
  makesAvailable = has(MakeAvailable);
  makesVisible = has(MakeVisible);
}

void HappensBefore::start(const Launch& launch, bool isVulkanModel) {
  launch_ = &launch;
  isVulkanModel_ = isVulkanModel;
}

void HappensBefore::startGroup() {
  members_.assign(launch_->groupSize(), {});
}

bool HappensBefore::precedes(std::uint32_t earlier, std::uint32_t epoch, std::uint32_t later,
                             MemoryClass memory) const {
  const Clock& known = of(later).channels.at(static_cast<std::size_t>(memory)).known;
  if (known == nullptr) return false;
  const auto group = known->find(launch_->groupOf(earlier));
  return group != known->end() && group->second[earlier % members_.size()] >= epoch;
}

Sharing HappensBefore::distance(std::uint32_t one, std::uint32_t other) const {
  if (launch_->groupOf(one) != launch_->groupOf(other)) return Sharing::Device;
  return launch_->subgroupOf(one) == launch_->subgroupOf(other) ? Sharing::Subgroup
                                                                : Sharing::Workgroup;
}

HappensBefore::Clock HappensBefore::join(const Clock& one, const Clock& other) {
  if (one == nullptr || one == other) return other;
  if (other == nullptr) return one;
  if (one != lastJoin_[0] || other != lastJoin_[1]) {
    Epochs both = *one;
    raise(both, *other);
    lastJoin_ = {one, other,
                 both == *other ? other
                 : both == *one ? one
                                : std::make_shared<const Epochs>(std::move(both))};
  }
  return lastJoin_[2];
}

void HappensBefore::release(std::uint32_t invocation, const Fence& fence) {
  if (!fence.releases) return;
  Knowledge& own = of(invocation);
  for (std::size_t memory = 0; memory < kMemoryClasses; ++memory) {
    Channel& channel = own.channels.at(memory);
    if (fence.covers.at(memory))
      std::fill_n(channel.released.begin(), scopesWithin(fence.scope),
                  Released{own.epoch, channel.known});
  }
  ++own.epoch;
}

void HappensBefore::acquire(std::uint32_t invocation, const Fence& fence) {
  for (std::size_t memory = 0; fence.acquires && memory < kMemoryClasses; ++memory) {
    Channel& channel = of(invocation).channels.at(memory);
    for (std::size_t scope = 0; fence.covers.at(memory) && scope < scopesWithin(fence.scope);
         ++scope) {
      channel.known = join(channel.known, std::exchange(channel.pending.at(scope), nullptr));
    }
  }
}

HappensBefore::Clock HappensBefore::releasedBy(std::span<const std::uint32_t> invocations,
                                               std::size_t memory, std::size_t scope,
                                               const Clock& start) const {
  Epochs epochs = start != nullptr ? *start : Epochs();
  const Epochs* last = nullptr;
  for (const std::uint32_t invocation : invocations) {
    const Released& released = of(invocation).channels.at(memory).released.at(scope);
    if (released.epoch == 0) continue;
    if (released.known != nullptr && released.known.get() != last)
      raise(epochs, *(last = released.known.get()));
    std::vector<std::uint32_t>& group = epochs[launch_->groupOf(invocation)];
    group.resize(members_.size());
    std::uint32_t& own = group[invocation % members_.size()];
    own = std::max(own, released.epoch);
  }
  return epochs.empty() ? nullptr : std::make_shared<const Epochs>(std::move(epochs));
}

void HappensBefore::learn(std::uint32_t invocation, std::size_t memory, std::size_t scope,
                          const Clock& clock) {
  Channel& channel = of(invocation).channels.at(memory);
  Clock& target = isVulkanModel_ ? channel.pending.at(scope) : channel.known;
  target = join(target, clock);
}

void HappensBefore::exchange(std::span<const std::uint32_t> invocations, std::size_t memory,
                             std::size_t scope) {
  const Clock clock = releasedBy(invocations, memory, scope, nullptr);
  if (clock == nullptr) return;
  for (const std::uint32_t invocation : invocations) learn(invocation, memory, scope, clock);
}

void HappensBefore::meet(std::span<const std::uint32_t> invocations) {
  for (std::size_t memory = 0; memory < kMemoryClasses; ++memory) {
    const bool isWide =
        launch_->subgroupOf(invocations.front()) != launch_->subgroupOf(invocations.back());
    if (isWide) exchange(invocations, memory, 1);
    // Under GLSL450, subgroups have nothing more to tell unless a release was only that wide.
    const bool hasMore = !isWide || isVulkanModel_ ||
                         std::ranges::any_of(invocations, [&](std::uint32_t invocation) {
                           const auto& released = of(invocation).channels.at(memory).released;
                           return released[0].epoch != released[1].epoch;
                         });
    for (auto first = invocations.begin(); hasMore && first != invocations.end();) {
      const auto end = std::find_if(first, invocations.end(), [&](std::uint32_t other) {
        return launch_->subgroupOf(other) != launch_->subgroupOf(*first);
      });
      exchange({first, end}, memory, 0);
      first = end;
    }
  }
  for (const std::uint32_t invocation : invocations) ++of(invocation).epoch;
}

void HappensBefore::send(std::uint32_t invocation, Sharing scope, Message& message) {
  // The widest scope in which the invocation has released anything lately decides how far it goes.
  for (std::size_t memory = 0; memory < kMemoryClasses; ++memory) {
    const auto& released = of(invocation).channels.at(memory).released;
    std::size_t widest = scopesWithin(scope);
    while (widest > 0 && released.at(widest - 1).epoch != released[0].epoch) --widest;
    if (widest == 0 || released[0].epoch == 0) continue;
    message.clocks.at(memory) =
        releasedBy({&invocation, 1}, memory, widest - 1, message.clocks.at(memory));
    message.sender = invocation;
    message.scope = static_cast<Sharing>(static_cast<std::size_t>(Sharing::Subgroup) + widest - 1);
  }
}

void HappensBefore::receive(std::uint32_t invocation, Sharing scope, const Message& message) {
  const Sharing needed = distance(invocation, message.sender);
  if (std::min(scope, message.scope) < needed) return;
  for (std::size_t memory = 0; memory < kMemoryClasses; ++memory) {
    learn(invocation, memory, scopesWithin(needed) - 1, message.clocks.at(memory));
  }
}

} // namespace passproof::oracle
