#include "passproof/oracle/interpreter/crowd/races.h"

#include <ranges>

#include <fmt/format.h>

#include "passproof/ir/text.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

using ir::outside::AtomicKind;

constexpr std::uint64_t kWorkToNote = 8;

MemoryClass classOf(const Spot& spot) {
  if (spot.kind == Spot::Kind::Workgroup) return MemoryClass::Workgroup;
  return spot.kind == Spot::Kind::Texel ? MemoryClass::Image : MemoryClass::Buffer;
}

/// Whether two atomic writes leave the same in memory in either order.
bool commute(const Touch& one, const Touch& other) {
  const auto groupOf = [](AtomicKind kind) {
    return kind == AtomicKind::Sub        ? AtomicKind::Add
           : kind == AtomicKind::Exchange ? AtomicKind::Store
                                          : kind;
  };
  const AtomicKind group = groupOf(*one.atomic);
  if (group != groupOf(*other.atomic) || group == AtomicKind::Compare) return false;
  return group != AtomicKind::Store || one.operand == other.operand;
}

const char* verbOf(const Touch& access) {
  if (access.atomic) return access.writes ? "atomically writes" : "atomically reads";
  return access.writes ? "writes" : "reads";
}

} // namespace

std::string describe(const Spot& spot) {
  switch (spot.kind) {
  case Spot::Kind::Workgroup: return "workgroup memory";
  case Spot::Kind::Buffer:
    return fmt::format("word {} of buffer {}", spot.index, keyOfBinding(spot.object));
  case Spot::Kind::Address: return fmt::format("the word at address {:#x}", 4 * spot.index);
  case Spot::Kind::Texel: break;
  }
  return "a texel of image " + keyOfBinding(spot.object);
}

void Races::start(const Launch& launch, bool isVulkanModel, bool atomicsOrder) {
  *this = {};
  launch_ = &launch;
  isVulkanModel_ = isVulkanModel;
  atomicsOrder_ = atomicsOrder;
  order_.start(launch, isVulkanModel);
}

const char* Races::flawBetween(const Record& earlier, const Record& later, MemoryClass memory,
                               bool isOrdered) const {
  const Sharing needed = order_.distance(earlier.invocation, later.invocation);
  if (earlier.atomic && later.atomic) {
    if (std::min(earlier.sharing, later.sharing) >= needed) return nullptr;
    if (!isOrdered) return "outside each other's scope";
  }
  if (!isOrdered) return "with no barrier that orders them";
  if (!earlier.writes && !isVulkanModel_) return nullptr;
  if (earlier.sharing == Sharing::Private || later.sharing == Sharing::Private) {
    return isVulkanModel_ ? "and one access is private" : "and one access is not coherent";
  }
  if (!earlier.writes) return nullptr;
  const auto index = static_cast<std::size_t>(memory);
  if (earlier.sharing < needed && lastAvailable_.at(index) < earlier.time)
    return "and nothing makes the write available";
  const bool isVisible =
      later.writes || later.sharing >= needed || lastVisible_.at(index) >= earlier.time;
  return isVisible ? nullptr : "and nothing makes the write visible";
}

void Races::report(const Spot& spot, const Record& earlier, const Record& later, const char* flaw) {
  for (const Record* access : {&earlier, &later}) {
    if (!access->writes) racyReads_.emplace(access->invocation, access->epoch, spot, access->place);
  }
  std::string& first = earlier.writes && later.writes ? writeRace_ : readRace_;
  if (!first.empty()) return;
  first = fmt::format("a data race on {}: {} {} it at {}, and {} {} it at {}, {}", describe(spot),
                      launch_->describe(earlier.invocation), verbOf(earlier),
                      ir::describe(*earlier.place), launch_->describe(later.invocation),
                      verbOf(later), ir::describe(*later.place), flaw);
}

bool Races::compare(const Spot& spot, const Record& earlier, const Record& later,
                    Contention& contention) {
  ++work_;
  if ((earlier.bytes & later.bytes) == 0) return false;
  const bool isOwn = earlier.invocation == later.invocation;
  const bool isOrdered =
      isOwn || order_.precedes(earlier.invocation, earlier.epoch, later.invocation, classOf(spot));
  if (const char* flaw = isOwn ? nullptr : flawBetween(earlier, later, classOf(spot), isOrdered)) {
    report(spot, earlier, later, flaw);
    // One race on a spot tells as much as all of them.
    return later.writes;
  }
  if (!isOrdered) {
    hasContention_ = true;
    if (earlier.isResultUsed || later.isResultUsed) work_ += kWorkToNote;
    if (earlier.isResultUsed && later.writes)
      contended_.emplace(earlier.invocation, earlier.epoch, spot, nullptr);
    if (later.isResultUsed && earlier.writes)
      contended_.emplace(later.invocation, later.epoch, spot, nullptr);
    contention.ofMemory |= earlier.writes && later.writes && !commute(earlier, later);
    return false;
  }
  // Whatever would race with the earlier access must race with the later one too.
  const bool isAlike =
      earlier.atomic == later.atomic && earlier.isResultUsed == later.isResultUsed &&
      (!later.atomic || (isOwn && earlier.epoch == later.epoch && commute(earlier, later)));
  return later.writes && (earlier.bytes & ~later.bytes) == 0 && (!later.atomic || isAlike) &&
         (!isOwn || later.sharing <= earlier.sharing);
}

Contention Races::touch(const Spot& spot, const Touch& access) {
  const Record later = {access, order_.epochOf(access.invocation), ++time_};
  History& history = histories_[spot];
  Contention contention;
  const auto settle = [&](std::vector<Record>& list) {
    std::erase_if(list,
                  [&](const Record& earlier) { return compare(spot, earlier, later, contention); });
  };
  settle(history.writes);
  if (later.writes) settle(history.reads);

  std::vector<Record>& list = later.writes ? history.writes : history.reads;
  bool repeats = false;
  for (const Record& last : std::views::reverse(list)) {
    if (repeats || later.writes || last.invocation != later.invocation || last.epoch != later.epoch)
      break;
    repeats = last.place == later.place && last.bytes == later.bytes;
  }
  if (!repeats) list.push_back(later);
  contention.ofValue = distrusted_ != nullptr &&
                       (distrusted_->contains({later.invocation, later.epoch, spot, nullptr}) ||
                        distrusted_->contains({later.invocation, later.epoch, spot, later.place}));
  return contention;
}

void Races::noteFence(const Fence& fence) {
  hasReleases_ = hasReleases_ || fence.releases;
  for (std::size_t memory = 0; memory < kMemoryClasses; ++memory) {
    if (fence.covers.at(memory) && fence.makesAvailable) lastAvailable_.at(memory) = time_;
    if (fence.covers.at(memory) && fence.makesVisible) lastVisible_.at(memory) = time_;
  }
}

void Races::orderAround(const Spot& spot, const Touch& access, const Fence& fence) {
  noteFence(fence);
  mayHandOver_ = mayHandOver_ || (hasReleases_ && access.isResultUsed);
  const bool isLinked = atomicsOrder_ && hasReleases_;
  if (isLinked && access.atomic == AtomicKind::Store) messages_.erase(spot);
  if (isLinked) order_.receive(access.invocation, access.sharing, messages_[spot]);
  order_.acquire(access.invocation, fence);
  order_.release(access.invocation, fence);
  if (isLinked && access.writes) order_.send(access.invocation, access.sharing, messages_[spot]);
}

void Races::memoryBarrier(std::uint32_t invocation, const Fence& fence) {
  noteFence(fence);
  order_.acquire(invocation, fence);
  order_.release(invocation, fence);
}

void Races::controlBarrier(std::span<const std::uint32_t> invocations, const Fence& fence) {
  noteFence(fence);
  for (const std::uint32_t invocation : invocations) order_.release(invocation, fence);
  order_.meet(invocations);
  for (const std::uint32_t invocation : invocations) order_.acquire(invocation, fence);
}

} // namespace passproof::oracle
