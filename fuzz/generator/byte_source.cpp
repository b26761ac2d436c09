#include "passproof/fuzz/generator/byte_source.h"

#include <algorithm>

#include "passproof/fuzz/generator/choices.h"

namespace passproof::fuzz {
namespace {

/// SplitMix64.
std::uint64_t nextRandom(std::uint64_t& state) {
  std::uint64_t value = state += 0x9e3779b97f4a7c15U;
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

} // namespace

std::uint8_t ByteSource::next(std::uint8_t bound, std::uint8_t threshold) {
  if (tree_ != nullptr) return tree_->read(state_++, {.bound = bound, .threshold = threshold});
  if (bytes_.empty()) return static_cast<std::uint8_t>(nextRandom(state_));
  const std::uint8_t first = bytes_.front();
  bytes_ = bytes_.subspan(1);
  return first;
}

std::uint64_t ByteSource::bits(unsigned width) {
  std::uint64_t value = 0;
  for (unsigned done = 0; done < width; done += 8) value |= std::uint64_t{byte()} << done;
  return width < 64 ? value & ((std::uint64_t{1} << width) - 1) : value;
}

std::uint32_t ByteSource::byHabit(std::uint64_t question, std::uint8_t drawn,
                                  std::uint32_t answer) {
  if (habits_ == nullptr || habits_->strength == 0) return answer;
  std::uint32_t& last = habits_->answers.try_emplace(question, answer).first->second;
  // The same byte decides both, so that a habit takes none of an input.
  const bool repeats = static_cast<std::uint8_t>(drawn * 167U + 13U) < habits_->strength;
  return repeats ? last : last = answer;
}

std::uint32_t ByteSource::below(std::size_t bound, std::uint32_t line) {
  // One byte is fair enough for a short list, and keeps most choices one byte wide.
  if (bound > 64) return static_cast<std::uint32_t>(bits(32) % bound);
  const std::uint8_t drawn = next(static_cast<std::uint8_t>(bound), 0);
  return byHabit(std::uint64_t{line} << 32U | bound, drawn, drawn % bound);
}

bool ByteSource::percent(unsigned chance, std::uint32_t line) {
  const unsigned threshold = (chance * 256U + 99U) / 100U;
  if (threshold == 0 || threshold > UINT8_MAX) return next(1, 0) < threshold;

  const std::uint8_t drawn = next(0, static_cast<std::uint8_t>(threshold));
  return byHabit(std::uint64_t{line} << 32U | chance << 8U, drawn, drawn < threshold ? 1 : 0) != 0;
}

ByteSource ByteSource::split(std::size_t count, std::uint32_t line) {
  ByteSource part = tree_ != nullptr ? ByteSource(tree_->takePart(count, line)) : splitBytes(count);
  part.habits_ = habits_;
  return part;
}

ByteSource ByteSource::splitBytes(std::size_t count) {
  constexpr std::size_t kSeedBytes = 8;
  const auto own = bytes_.first(std::min(count, bytes_.size()));
  bytes_ = bytes_.subspan(own.size());
  std::uint64_t stream = own.empty() ? nextRandom(state_) : 0;
  for (const std::uint8_t seed : own.first(std::min(kSeedBytes, own.size()))) {
    stream = stream << 8U | seed;
  }
  return ByteSource(own, stream);
}

std::vector<std::uint8_t> bytesFromSeed(std::uint64_t seed) {
  constexpr std::size_t kLength = 4096;
  // Mixed once, or the stream of one seed would be that of another, shifted.
  ByteSource source({}, nextRandom(seed));
  std::vector<std::uint8_t> bytes(kLength);
  for (std::uint8_t& byte : bytes) byte = source.byte();
  return bytes;
}

} // namespace passproof::fuzz
