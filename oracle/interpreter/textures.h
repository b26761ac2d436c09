#pragma once

#include <array>
#include <cstdint>
#include <set>

#include "passproof/oracle/interpreter/named.h"
#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {

/// The images of a replay. Each descriptor has a smooth picture of its own, which a device could
/// really hold; docs/spirv.md describes them.
class Textures {
public:
  using Lanes = std::array<Cell, 4>;

  void reset();
  /// The result of a `Meaning::ImageValue`. Undefined bits count as they stand.
  Lanes evaluate(const NamedStep& step, const Cell* cells, Observation& observation) const;
  /// Notes that a texel has changed. It goes through a format, so what it then holds is unknown.
  void write(const NamedStep& step, const Cell* cells);

private:
  std::set<std::uint64_t> written_;
  /// Whether a write went to a place that is not settled.
  bool isScribbled_ = false;
};

} // namespace passproof::oracle
