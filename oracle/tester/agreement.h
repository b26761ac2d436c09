#pragma once

#include <cstdint>

#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {

/// A word of an output, and the run whose intervals it may refer to.
struct SeenWord {
  Cell cell;
  const Observation& run;
};

enum class Agreement : std::uint8_t {
  /// The word of `after` is one that `before` may give.
  Agrees,
  /// It is with these values for its undefined bits, but other values may differ.
  DependsOnChoice,
  /// Too little is known of one of them for a difference to show: it is unknown, or its interval
  /// is as wide as its value.
  Unknown,
  Differs,
};

Agreement agreementOf(SeenWord before, SeenWord after);

} // namespace passproof::oracle
