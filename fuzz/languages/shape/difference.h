#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "passproof/fuzz/languages/shape/listing.h"
#include "passproof/fuzz/languages/shape/operations.h"

namespace passproof::fuzz {

/// Some of a program's operations of one name.
struct Occurrence {
  Weight weight = Weight::None;
  /// The `TypeTrait` bits of their results and operands.
  std::uint8_t types = 0;
  /// One of them depends on more than constants.
  bool hasVariable = false;
  bool isAgainstType = false;
  /// All of them are computed from a phi and from constants alone.
  bool followsAPhi = true;
  /// The other program has one of them with the same operands in another order.
  bool wasReordered = false;
};

using Occurrences = std::map<std::string, Occurrence>;

/// All of them, even those that nothing uses. Decorations are left out.
Occurrences operationsIn(const Listing& listing);

/// The operations in use in `one` that `other` has fewer of, and the first of each chain that it
/// computes otherwise. Those that only use a changed value are left out.
Occurrences operationsOnlyIn(const Listing& one, const Listing& other);

} // namespace passproof::fuzz
