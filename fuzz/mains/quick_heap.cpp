// Replaces `new` and `delete` in a worker or an engine target, so that only the code under test
// pays for AddressSanitizer's allocator. See support/heap.h.

#include <array>
#include <bit>
#include <cstddef>
#include <new>

#include "passproof/fuzz/support/heap.h"
#include "passproof/ir/inst.h"

namespace passproof::fuzz {
namespace {

/// Blocks of a few sizes, each size in pages of its own. One thread uses it.
class QuickHeap {
public:
  /// Null if the block is too large, or there is no room.
  void* take(std::size_t size) {
    if (size > kPageBytes) return nullptr;
    const std::size_t shelf = shelfFor(size);
    if (free_[shelf] == nullptr && !stock(shelf)) return nullptr;
    return std::exchange(free_[shelf], free_[shelf]->next);
  }

  /// False if it is no block of this heap.
  bool giveBack(void* block) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(memory_.data());
    if (offset >= memory_.size()) return false;
    shelve(block, shelves_[offset / kPageBytes]);
    return true;
  }

private:
  static constexpr std::size_t kPageBytes = 64 << 10;
  static constexpr std::size_t kPages = 1024;
  /// Sizes go up in steps as far as `kSteps` of them, and from there they double.
  static constexpr std::size_t kStep = 16;
  static constexpr std::size_t kSteps = 32;

  struct Block {
    Block* next;
  };

  static std::size_t shelfFor(std::size_t size) {
    const std::size_t steps = size == 0 ? 0 : (size - 1) / kStep;
    return steps < kSteps ? steps : kSteps - 1 + std::bit_width(steps / kSteps);
  }

  static std::size_t bytesOn(std::size_t shelf) {
    return kStep * (shelf < kSteps ? shelf + 1 : kSteps << (shelf - kSteps + 1));
  }

  void shelve(void* block, std::size_t shelf) { free_[shelf] = new (block) Block{free_[shelf]}; }

  bool stock(std::size_t shelf) {
    if (pagesUsed_ == kPages) return false;
    shelves_[pagesUsed_] = static_cast<std::uint8_t>(shelf);
    std::byte* const page = &memory_[kPageBytes * pagesUsed_++];
    for (std::size_t count = kPageBytes / bytesOn(shelf); count > 0; --count) {
      shelve(page + ((count - 1) * bytesOn(shelf)), shelf);
    }
    return true;
  }

  /// As a global, it is among what LeakSanitizer searches for pointers.
  alignas(kStep) std::array<std::byte, kPages * kPageBytes> memory_;
  std::array<std::uint8_t, kPages> shelves_;
  std::array<Block*, 2 * kSteps> free_;
  std::size_t pagesUsed_;
};

// It is all zeros before any constructor runs.
QuickHeap quickHeap; // NOLINT(*-non-const-global-variables)

void* takeQuickly(std::size_t size) {
  const Heap heap = HeapChoice::current();
  const bool isQuick =
      heap == Heap::Quick || (heap == Heap::QuickButForInstructions && size != sizeof(ir::Inst));
  return isQuick ? quickHeap.take(size) : nullptr;
}

} // namespace
} // namespace passproof::fuzz

// All else goes to the forms that take an alignment. Those are still AddressSanitizer's, so it goes
// on checking that each block is freed in the way that it was made.

using passproof::fuzz::quickHeap;
using passproof::fuzz::takeQuickly;
constexpr std::align_val_t kUsual{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) {
  void* const block = takeQuickly(size);
  return block != nullptr ? block : operator new(size, kUsual);
}
void* operator new(std::size_t size, const std::nothrow_t& tag) noexcept {
  return operator new(size, kUsual, tag);
}
void operator delete(void* block) noexcept {
  if (!quickHeap.giveBack(block)) operator delete(block, kUsual);
}
void operator delete(void* block, std::size_t size) noexcept {
  if (!quickHeap.giveBack(block)) operator delete(block, size, kUsual);
}
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept {
  operator delete(block);
}

void* operator new[](std::size_t size) {
  void* const block = takeQuickly(size);
  return block != nullptr ? block : operator new[](size, kUsual);
}
void* operator new[](std::size_t size, const std::nothrow_t& tag) noexcept {
  return operator new[](size, kUsual, tag);
}
void operator delete[](void* block) noexcept {
  if (!quickHeap.giveBack(block)) operator delete[](block, kUsual);
}
void operator delete[](void* block, std::size_t size) noexcept {
  if (!quickHeap.giveBack(block)) operator delete[](block, size, kUsual);
}
void operator delete[](void* block, const std::nothrow_t& /*tag*/) noexcept {
  operator delete[](block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
