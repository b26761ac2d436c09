#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

namespace passproof::fuzz {

/// Turns bytes into choices. It never runs out: past the end it goes on with a fixed pseudo-random
/// stream. The same bytes give the same choices on every machine.
class ByteSource {
public:
  explicit ByteSource(std::span<const std::uint8_t> bytes, std::uint64_t stream = 0)
      : bytes_(bytes), state_(stream) {}

  std::uint8_t byte();
  std::uint64_t bits(unsigned width);
  /// A number under `bound`, which is not 0.
  std::uint32_t below(std::size_t bound);
  std::uint32_t between(std::uint32_t low, std::uint32_t high) {
    return low + below(high - low + 1);
  }
  bool percent(unsigned chance) { return byte() * 100U < chance * 256U; }

  template <typename Range> auto pick(const Range& choices) {
    return std::data(choices)[below(std::size(choices))];
  }
  template <typename T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// A source that owns the next `count` bytes. However many choices it makes, the choices of this
  /// one stay as they are, which keeps a change to the bytes local in the program.
  ByteSource split(std::size_t count);

private:
  std::span<const std::uint8_t> bytes_;
  std::uint64_t state_;
};

/// The bytes that a seed stands for.
std::vector<std::uint8_t> bytesFromSeed(std::uint64_t seed);

} // namespace passproof::fuzz
