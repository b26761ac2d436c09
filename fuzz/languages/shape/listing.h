#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

// IR and SPIR-V in one form, which holds just enough to see what a pass has rewritten.

namespace passproof::fuzz {

/// What sets a type apart from a 32-bit scalar.
enum TypeTrait : std::uint8_t {
  NarrowType = 1U << 0U,
  WideType = 1U << 1U,
  VectorType = 1U << 2U,
  MatrixType = 1U << 3U,
};

struct Listed {
  enum class Role : std::uint8_t {
    /// A type, a constant, a label or a variable: it only serves as an operand.
    Leaf,
    /// It matters only if something uses it.
    Value,
    /// It matters in any case, as a store or a branch does.
    Effect,
    /// It matters if its first operand does.
    Decoration,
  };

  /// As its language spells it, less any `Op`.
  std::string name;
  Role role = Role::Value;
  /// Its literals and flags.
  std::uint64_t detail = 0;
  /// Indices in the listing, with its type among them.
  std::vector<std::size_t> operands;
  bool isType = false;
  bool isConstant = false;
  /// Also for a block's parameter. A phi's operands may depend on it, so they are no part of what
  /// it is.
  bool isPhi = false;
  /// It is a signed minimum, maximum or clamp of an unsigned type, or the reverse.
  bool isAgainstType = false;
  /// `TypeTrait` bits, for a type: its own, without those of its members.
  std::uint8_t typeTraits = 0;
};

struct Listing {
  std::vector<Listed> all;
  /// What the program has besides arithmetic, such as `loop` or `private`.
  std::set<std::string> setting;
  /// What sets its loops apart from plain counted ones.
  std::set<std::string> loopTraits;
};

} // namespace passproof::fuzz
