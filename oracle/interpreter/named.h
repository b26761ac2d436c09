#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "passproof/ir/outside/operation.h"
#include "passproof/oracle/interpreter/crowd/happens_before.h"
#include "passproof/oracle/statics/type.h"

// What a replay makes of an `opaque`, `observe`, `collective`, `effect`, `barrier` or `atomic`.

namespace passproof::oracle {

/// What a step does, going by its operation, opcode and operands.
enum class Meaning : std::uint8_t {
  /// Nothing is known of the result, so no fault can rest on it.
  UnknownValue,
  Zero,
  StartsAsHelper,
  Subgroup,
  Derivative,
  ImageValue,
  /// An effect or a barrier that only a proof heeds.
  Quiet,
  /// What another shader gave back. That may be anything, so it is a function of the input.
  Reply,
  /// A run that meets it decides nothing.
  Unmodelled,
  /// It joins the list of effects, and does no more.
  Effect,
  ImageWrite,
  Peek,
  Poke,
  /// An atomic on an address.
  Alter,
  /// What the latest atomic on an image or an address found there.
  OldValue,
  Promise,
  Atomic,
  Barrier,
};

/// A value in an invocation's cells.
struct TypedCells {
  std::uint32_t at = 0;
  /// Null for a value that is not there.
  const Type* type = nullptr;
};

/// The shape of the image that a step uses, and its operands by role.
struct ImageAccess {
  [[nodiscard]] TypedCells operator[](ir::outside::ImageRole role) const {
    return roles.at(static_cast<unsigned>(role));
  }

  ir::outside::ImageVerb verb = ir::outside::ImageVerb::Sample;
  unsigned axes = 0;
  bool isCube = false;
  bool isArrayed = false;
  bool isBuffer = false;
  /// SPIR-V's `ImageFormat`.
  std::uint64_t format = 0;
  ir::outside::Sharing sharing = ir::outside::Sharing::Private;
  std::array<TypedCells, static_cast<unsigned>(ir::outside::ImageRole::Unknown)> roles{};
};

/// One instruction with a name, ready to run.
struct NamedStep {
  /// Throws `ir::Unsupported` for a name that is not wholly understood.
  NamedStep(const ir::Inst& source, std::vector<TypedCells> arguments, TypedCells destination);

  ir::Op op;
  Meaning meaning = Meaning::UnknownValue;
  /// Stands for the operation in the list of effects.
  std::uint32_t code = 0;
  std::vector<TypedCells> operands;
  TypedCells result;

  ir::outside::Operation operation;
  /// Of an atomic, on an image or an address too.
  std::optional<ir::outside::AtomicKind> atomic;
  bool isResultUsed = false;
  /// Of an atomic or a barrier.
  Fence fence;
  /// Of `ImageValue` and `ImageWrite`.
  ImageAccess image;
};

} // namespace passproof::oracle
