#pragma once

#include <cstdint>
#include <utility>

namespace passproof::fuzz {

/// Where `new` gets its memory in a worker or an engine target. Other programs have only the first.
enum class Heap : std::uint8_t {
  /// AddressSanitizer's, for the code under test and all that it can reach.
  Checked,
  /// One that is many times faster, and catches nothing.
  Quick,
  /// The same, but instructions are checked. It is for work on a module that a pass will get again,
  /// since asking for a type may add one.
  QuickButForInstructions,
};

/// Chooses this thread's heap while it lives. Memory from either may be freed at any time.
class HeapChoice {
public:
  explicit HeapChoice(Heap heap) : outer_(std::exchange(current_, heap)) {}
  HeapChoice(const HeapChoice&) = delete;
  HeapChoice& operator=(const HeapChoice&) = delete;
  ~HeapChoice() { current_ = outer_; }

  static Heap current() { return current_; }

private:
  // `new` takes no argument that could carry it.
  static inline constinit thread_local Heap current_ = Heap::Checked;

  Heap outer_;
};

} // namespace passproof::fuzz
