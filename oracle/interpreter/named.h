#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "passproof/oracle/statics/type.h"

// What a replay makes of the name of an `opaque`, `observe`, `collective`, `effect` or `atomic`.
// The names are those of docs/spirv.md: `VERB DETAILS`, and for images `: ROLE OF EACH OPERAND`.

namespace passproof::oracle {

enum class Verb : std::uint8_t {
  /// Nothing is known of the result, so no fault can rest on it.
  Unknown,
  Zero,
  /// In a subgroup of one invocation, the result is the first operand.
  Alone,
  /// An effect or a barrier that only a proof heeds.
  Quiet,
  Peek,
  Poke,
  /// An atomic on an address, which leaves unknown what is there.
  Alter,
  Sample,
  Gather,
  Fetch,
  Read,
  Write,
  Update,
  Size,
  Levels,
  Samples,
};

enum class ImageRole : std::uint8_t {
  Image,
  Sampler,
  At,
  Offset,
  Lod,
  MinLod,
  Bias,
  Dx,
  Dy,
  Reference,
  Channel,
  Sample,
  Value,
};

/// A value in an invocation's cells.
struct TypedCells {
  std::uint32_t at = 0;
  /// Null for a value that is not there.
  const Type* type = nullptr;
};

/// One instruction with a name, ready to run.
struct NamedStep {
  NamedStep(const ir::Inst& source, std::vector<TypedCells> arguments, TypedCells destination);

  [[nodiscard]] TypedCells operator[](ImageRole role) const {
    return roles.at(static_cast<unsigned>(role));
  }

  ir::Op op;
  /// The first word of the name. It points into the module.
  std::string_view word;
  Verb verb = Verb::Unknown;
  /// Stands for the operation in the list of effects.
  std::uint32_t code = 0;
  /// An atomic subtraction is listed as the addition of its last operand's negative.
  bool subtracts = false;
  std::vector<TypedCells> operands;
  TypedCells result;

  // Of an image.
  std::array<TypedCells, static_cast<unsigned>(ImageRole::Value) + 1> roles{};
  unsigned axes = 0;
  bool isCube = false;
  bool isArrayed = false;
};

} // namespace passproof::oracle
