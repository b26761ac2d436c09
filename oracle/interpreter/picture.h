#pragma once

#include <optional>

#include "passproof/oracle/interpreter/invocation_state.h"
#include "passproof/oracle/interpreter/sampler.h"

namespace passproof::oracle {

/// How fast a sample's coordinates change, across and down a quad.
using Gradients = std::array<std::array<Interval, 3>, 2>;

/// One step's view of the first contents of its image. Each descriptor has a picture of its own,
/// which a device could really hold; docs/spirv.md describes them. Undefined bits in the operands
/// count as they stand.
class Picture {
public:
  using Role = ir::outside::ImageRole;

  Picture(InvocationState& state, const NamedStep& step);

  // Its operands.
  [[nodiscard]] bool has(Role role) const { return step_.image[role].type != nullptr; }
  /// 0 if it is not there.
  [[nodiscard]] std::int64_t integer(Role role, unsigned lane = 0) const;
  [[nodiscard]] Interval real(Role role, unsigned lane) const;

  /// A hash of the image and the sampler.
  [[nodiscard]] std::uint64_t descriptors() const;

  /// Whether all that should be an integer is a settled one.
  [[nodiscard]] bool isSettled() const;
  /// The image's own binding, which `place` hides if the input makes it an alias.
  [[nodiscard]] std::uint32_t binding() const {
    return lowHalf(static_cast<std::uint64_t>(integer(ir::outside::ImageRole::Image)));
  }
  /// Nothing outside the image.
  [[nodiscard]] std::optional<TexelPlace> place() const;

  /// The answer to a question about its size, its levels or its samples.
  [[nodiscard]] Channels measure() const;
  /// What a read outside the image gives: zero, as with robust access, which the `before` of a
  /// comparison may lack.
  [[nodiscard]] Channels outside() const;
  [[nodiscard]] Channels fetch(const Type& scalar) const;
  /// A sample or a gather. Without gradients, an implicit level is that of a magnified picture.
  [[nodiscard]] Channels sample(const std::optional<Gradients>& gradients) const;

private:
  using Texel = std::array<std::int64_t, 3>;
  /// The texels that one axis of a sample may take, before they wrap around.
  using Span = std::array<std::int64_t, 2>;

  [[nodiscard]] unsigned sides() const { return step_.image.isCube ? 2 : step_.image.axes; }
  [[nodiscard]] std::int64_t givenSize(unsigned word, std::int64_t most) const;
  [[nodiscard]] std::int64_t extent(unsigned axis, std::int64_t level) const;
  [[nodiscard]] std::int64_t layerCount() const;
  [[nodiscard]] std::int64_t levelCount() const;
  [[nodiscard]] std::int64_t sampleCount() const;
  [[nodiscard]] std::optional<std::uint64_t> filling(std::uint64_t channel,
                                                     const Type& scalar) const;
  [[nodiscard]] double wave(const std::array<double, 3>& place, std::int64_t layer,
                            std::uint64_t channel) const;
  [[nodiscard]] double colour(Texel texel, std::int64_t layer, std::int64_t level,
                              std::uint64_t channel) const;
  [[nodiscard]] Interval detail(std::optional<Gradients> gradients) const;
  [[nodiscard]] Span levels(const std::optional<Gradients>& gradients) const;
  [[nodiscard]] Interval sampleCube(std::int64_t layer, std::int64_t level,
                                    std::uint64_t channel) const;
  [[nodiscard]] Interval sampleLevel(std::int64_t layer, std::int64_t level, unsigned lane) const;
  [[nodiscard]] Cell cellFor(Interval colours) const;
  [[nodiscard]] bool isOf(std::uint32_t kind) const { return (state_.shared.pictures & kind) != 0; }
  [[nodiscard]] double shade(double colour) const;
  [[nodiscard]] std::uint64_t bitsOfColour(double colour, const Type& scalar) const;

  InvocationState& state_;
  const NamedStep& step_;
  /// The binding that it has its contents from, and a hash of the descriptor.
  std::uint32_t source_;
  std::uint64_t identity_ = 0;
  Sampler sampler_;
};

inline constexpr Channels kUnknownChannels = {Cell::unknown(0), Cell::unknown(0), Cell::unknown(0),
                                              Cell::unknown(0)};

} // namespace passproof::oracle
