#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "passproof/oracle/prover/terms/graph.h"
#include "passproof/oracle/statics/type.h"

namespace passproof::oracle::prover {

/// Which program of a pair is being evaluated. Where undefined behaviour cannot be told exactly,
/// `Before` has less of it than it might, and `After` more.
enum class Side : std::uint8_t { Before, After };

/// One leaf of a value; see `Type`.
///
/// A table, function or type is a *handle*: its `Static::index` in 32 bits, or 0 for none. An
/// existential is the handle of `Statics::opened`, and an unsized array that of its sized type.
struct Scalar {
  Term bits = kNoTerm;
  /// The bits that have no one value. What `bits` has there is one that they may have. For a
  /// pointer, one bit that says that it is out of range.
  Term undefined = kNoTerm;
  /// Whether float arithmetic made it, so that if it is a NaN it has any sign and payload. Moves
  /// keep this; what looks at the bits takes them from `exposed`.
  Term computed = kFalse;
  /// For an existential, unsized array or pointer, its place in `Boxes`.
  std::uint32_t box = 0;
  /// Whether it was computed from undefined bits, and so may not take every value in its own. Then
  /// `before` is free only to give `bits`, or what the same computation gives.
  Term constrained = kFalse;

  bool operator==(const Scalar&) const = default;
};

inline constexpr std::array kScalarParts = {&Scalar::bits, &Scalar::undefined, &Scalar::computed,
                                            &Scalar::constrained};

using Value = std::vector<Scalar>;

inline constexpr unsigned kHandleWidth = 32;

/// One of several values, each of its own shape.
struct Variant {
  const Static* tag;
  Value value;
};
using Variants = std::vector<Variant>;

struct Location {
  bool inBuffer = false;
  /// Numbers a buffer's port, or a variable.
  std::uint32_t object = 0;
  /// In a variable.
  std::uint32_t leaf = 0;
  /// In a buffer, the place is `4 * word + byte`.
  Term word = kNoTerm;
  Term byte = kNoTerm;
  MatrixLayout matrix;
  /// The length of the array that `unsize` forgot, or 0.
  std::uint32_t count = 0;
  /// Whether it lies in the unsized array at the end of a buffer.
  bool isInTail = false;

  bool operator==(const Location&) const = default;
};

/// Where a pointer points when `guard` holds. Of one pointer's guards, at most one does.
struct Target {
  Term guard;
  Location location;
};

struct Box {
  Variants variants;
  std::vector<Target> targets;
};

Scalar definedScalar(Graph& graph, Term bits);
Scalar undefinedScalar(Graph& graph, unsigned width);
/// Both parts simplified for the inputs where `care` holds.
Scalar narrowed(Graph& graph, Term care, Scalar scalar);
/// The undefined bits that certainly take every value.
Term freeBits(Graph& graph, const Scalar& scalar);
Term isNan(Graph& graph, Term bits);
/// The same scalar as plain bits, with a computed NaN's sign and payload undefined.
Scalar exposed(Graph& graph, Scalar scalar);
/// For scalars without a box.
Scalar chooseScalar(Graph& graph, Term condition, Scalar ifTrue, Scalar ifFalse);
Scalar extractScalar(Graph& graph, Scalar whole, unsigned low, unsigned width);
Scalar concatScalars(Graph& graph, Scalar low, Scalar high);
/// A mask of all ones where `condition` holds, else `mask`.
Term undefinedIf(Graph& graph, Term condition, Term mask);
/// Leaf by leaf, so that it is one of the two if that holds the other.
Term unionOfMasks(Graph& graph, Term left, Term right);
/// A bool as a word, and back; any other scalar as it is.
Scalar toStored(Graph& graph, Scalar scalar);
Scalar fromStored(Graph& graph, Scalar stored, unsigned width);
constexpr unsigned storedWidth(unsigned width) {
  return width == 1 ? 32 : width;
}

/// Holds the parts of values that are more than bits. A box never changes.
class Boxes {
public:
  explicit Boxes(Graph& graph) : graph_(graph), boxes_(1) {}

  const Box& operator[](const Scalar& scalar) const { return boxes_[scalar.box]; }
  std::uint32_t add(Box box);

  Scalar choose(Term condition, Scalar ifTrue, Scalar ifFalse);
  Value choose(Term condition, Value ifTrue, const Value& ifFalse);
  /// Sets the variant with this tag where `condition` holds, or everywhere if it is new.
  void assign(Variants& variants, Term condition, Variant variant);

private:
  Graph& graph_;
  std::deque<Box> boxes_;
};

} // namespace passproof::oracle::prover
