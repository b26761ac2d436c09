#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <unordered_map>
#include <vector>

namespace passproof::fuzz {

struct Choices;

/// Makes a question that is asked again often get the answer that it had last time. A run of
/// alike things, such as three empty arms, is then not much rarer than one of them.
struct Habits {
  /// The odds of that, in 256.
  unsigned strength = 0;

  /// By the line that asks, and the bound or chance that it gives.
  std::unordered_map<std::uint64_t, std::uint32_t> answers;
};

/// Turns bytes into choices. It never runs out: past the end it goes on with a fixed pseudo-random
/// stream. The same bytes give the same choices on every machine.
class ByteSource {
public:
  explicit ByteSource(std::span<const std::uint8_t> bytes, std::uint64_t stream = 0)
      : bytes_(bytes), state_(stream) {}
  /// Reads a tree in place of a string, and notes in it what was read. The tree must outlive this.
  explicit ByteSource(Choices& tree) : tree_(&tree), state_(0) {}

  std::uint8_t byte() { return next(0, 0); }
  std::uint64_t bits(unsigned width);
  /// A number under `bound`, which is not 0.
  std::uint32_t below(std::size_t bound, std::uint32_t line = __builtin_LINE());
  std::uint32_t between(std::uint32_t low, std::uint32_t high,
                        std::uint32_t line = __builtin_LINE()) {
    return low + below(high - low + 1, line);
  }
  bool percent(unsigned chance, std::uint32_t line = __builtin_LINE());

  template <typename Range> auto pick(const Range& choices, std::uint32_t line = __builtin_LINE()) {
    return std::data(choices)[below(std::size(choices), line)];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices, std::uint32_t line = __builtin_LINE()) {
    return choices.begin()[below(choices.size(), line)];
  }

  /// For this source and all that are split from it later. They must not outlive `habits`.
  void adopt(Habits& habits) { habits_ = &habits; }

  /// A source that owns the next `count` bytes. However many choices it makes, the choices of this
  /// one stay as they are, which keeps a change to the bytes local in the program.
  /// In a tree it owns the next part instead, and `count` only tells kinds of part apart.
  ByteSource split(std::size_t count, std::uint32_t line = __builtin_LINE());

  /// Enough for a `split` to take all that is left.
  static constexpr std::size_t kRest = 1U << 30U;

private:
  std::uint8_t next(std::uint8_t bound, std::uint8_t threshold);
  std::uint32_t byHabit(std::uint64_t question, std::uint8_t drawn, std::uint32_t answer);
  ByteSource splitBytes(std::size_t count);

  std::span<const std::uint8_t> bytes_;
  Choices* tree_ = nullptr;
  Habits* habits_ = nullptr;
  /// That of the stream, or in a tree the number of bytes read.
  std::uint64_t state_;
};

/// The bytes that a seed stands for.
std::vector<std::uint8_t> bytesFromSeed(std::uint64_t seed);

} // namespace passproof::fuzz
