#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "passproof/oracle/interpreter/cell.h"

namespace passproof::oracle {

/// The binding, the place in its array, three coordinates and the sample.
using TexelPlace = std::array<std::uint32_t, 6>;
/// Red, green, blue and alpha.
using Channels = std::array<Cell, 4>;

/// A texel of a storage image that a run has written.
struct WrittenTexel {
  Channels channels;
  /// The channels as an output's words: now, and at the start.
  std::vector<Cell> words;
  std::vector<Cell> firstWords;

  bool operator==(const WrittenTexel&) const = default;
};
using WrittenTexels = std::map<TexelPlace, WrittenTexel>;

/// What one of SPIR-V's image formats can hold. Format 0 holds anything.
class TexelFormat {
public:
  /// `scalar` is the type in which the shader sees a channel.
  TexelFormat(std::uint64_t format, const Type& scalar);

  /// What is read back after a write. Channels that the format lacks are 0, 0, 0 and 1.
  [[nodiscard]] Channels stored(Channels written, std::vector<Interval>& intervals) const;
  /// A texel near to this exact one that the format holds exactly.
  [[nodiscard]] Channels nearest(Channels wanted) const;
  /// Whether a texel is one word, with the bits that the shader sees.
  [[nodiscard]] bool isOneWord() const;
  [[nodiscard]] Channels withMissingChannels(Channels channels) const;

  enum class Encoding : std::uint8_t { Float, SmallFloat, Unorm, Snorm, Signed, Unsigned };
  struct Row {
    Encoding encoding;
    unsigned channels;
    unsigned bits;
  };

private:
  [[nodiscard]] unsigned bitsOf(unsigned channel) const;
  [[nodiscard]] Interval rounded(Interval value, unsigned bits) const;
  [[nodiscard]] bool holdsInteger(std::uint64_t value, unsigned bits) const;

  Row row_;
  unsigned width_;
  bool isFloat_;
};

/// Whether a value may not come back from an image of SPIR-V's `ImageFormat` as it went in.
bool mayAlterValues(std::uint64_t format);

} // namespace passproof::oracle
