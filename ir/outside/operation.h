#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// What the name of an `opaque`, `observe`, `collective`, `effect`, `barrier` or `atomic` stands
// for. `spell` and `parse` alone know the words. A name written by hand may leave parts out, so
// those are optional here; the importers give them all.

namespace spv {
// NOLINTNEXTLINE(performance-enum-size): as SPIRV-Headers declares it.
enum class Op : unsigned;
} // namespace spv

namespace passproof::ir::outside {

/// A name with no meaning here. Any text is a valid name, and a proof needs no more than that.
struct Unknown {
  std::string text;
  bool operator==(const Unknown&) const = default;
};

/// SPIR-V's `Scope` and `MemorySemantics`.
struct Ordering {
  std::optional<std::uint64_t> scope;
  std::optional<std::uint64_t> semantics;
  bool operator==(const Ordering&) const = default;
};

enum class AtomicKind : std::uint8_t {
  // clang-format off
  Load, Store, Exchange, Compare, Add, Sub, SMin, UMin, SMax, UMax, And, Or, Xor, FAdd, FMin, FMax,
  // clang-format on
};

struct Atomic {
  /// It can be `Unknown` only within `Image` or `Alter`; else the whole name is.
  std::variant<AtomicKind, Unknown> kind;
  Ordering ordering;
  /// The semantics of a `Compare` that fails.
  std::optional<std::uint64_t> unequal;
  bool operator==(const Atomic&) const = default;
};

enum class BarrierKind : std::uint8_t {
  Control,
  Memory,
  /// These two stand around an atomic that orders other memory too.
  BeforeAtomic,
  AfterAtomic,
  BeginInterlock,
  EndInterlock,
};

struct Barrier {
  BarrierKind kind;
  /// The execution scope of a `Control` barrier.
  std::optional<std::uint64_t> waitsFor;
  Ordering ordering;
  bool operator==(const Barrier&) const = default;
};

enum class ImageVerb : std::uint8_t {
  // clang-format off
  Sample, Gather, Fetch, Read, Write, Update, Size, Levels, Samples,
  // clang-format on
  /// Asks which level a sample would take.
  Level,
};

enum class Dimension : std::uint8_t { Line, Plane, Volume, Cube, Rect, Buffer, Subpass };
enum class TexelKind : std::uint8_t { Float, Signed, Unsigned };

/// What an operand of an image operation is for.
enum class ImageRole : std::uint8_t {
  // clang-format off
  Image, Sampler, At, Offset, Lod, MinLod, Bias, Dx, Dy, Reference, Channel, Sample, Value, Offsets,
  // clang-format on
  /// Holds the place of a word that is none of these.
  Unknown,
};

struct Texel {
  TexelKind kind;
  std::uint64_t width;
  bool operator==(const Texel&) const = default;
};

struct Image {
  ImageVerb verb;
  /// There exactly when the verb is `Update`.
  std::optional<Atomic> update;
  std::optional<Dimension> dimension;
  bool isArrayed = false;
  bool isMultisampled = false;
  std::optional<Texel> texel;
  /// SPIR-V's `ImageFormat`.
  std::optional<std::uint64_t> format;
  bool isNonUniform = false;
  /// Those in which the texel is made available or visible.
  std::vector<std::uint64_t> scopes;
  bool isShared = false;
  bool extendsSign = false;
  bool extendsZero = false;
  /// One for each operand after the name.
  std::vector<ImageRole> roles;
  bool operator==(const Image&) const = default;
};

/// In an array of buffers that each end in a run-time array, they lie this far apart. Their
/// addresses have the top bit set.
inline constexpr std::uint64_t kAddressedBufferBytes = 1ULL << 28U;

/// A load, a store, or the length of a run-time array, through a 64-bit address.
enum class ByAddress : std::uint8_t { Peek, Poke, Length };

/// Which other invocations a plain access can be ordered with. From `Subgroup` on it is coherent:
/// a write is made available, and a read visible, within that scope.
enum class Sharing : std::uint8_t {
  Private,
  /// Barriers order it, but only one that says so makes it available or visible.
  NonPrivate,
  Subgroup,
  Workgroup,
  Device,
};

struct Addressed {
  ByAddress access;
  Sharing sharing = Sharing::Private;
  /// Numbers the variable or parameter that the pointer came from, if its function has a pointer
  /// that is `isRestricted`. That one promises to overlap with none of the others.
  std::optional<std::uint64_t> origin;
  bool isRestricted = false;
  bool operator==(const Addressed&) const = default;
};

/// An `effect` that is undefined behaviour unless something holds. It leaves no other trace.
enum class Promise : std::uint8_t {
  // The one operand is a bool that must be true.
  Aligned,
  Readable,
  Writable,
  Pure,
  /// Each index that led to an address is within its array.
  InRange,
  RayHit,
  /// The operands are a descriptor, which must exist.
  Descriptor,
  /// No two names that the program uses for memory stand for the same bytes. It has no operands.
  Distinct,
  /// The operands are the state of a ray query and a question, which it must be able to answer.
  RayQuestion,
  /// The operands are equal in all the invocations of a subgroup that get here together.
  Uniform,
};

/// An atomic through a 64-bit address.
struct Alter {
  Atomic atomic;
  bool operator==(const Alter&) const = default;
};

/// What the `Update` of an image, or the `Alter`, just before it found there.
enum class OldValue : std::uint8_t { Texel, Number };

struct Derivative {
  spv::Op opcode;
  bool operator==(const Derivative&) const = default;
};

struct Subgroup {
  spv::Op opcode;
  /// SPIR-V's `GroupOperation`, for an opcode that takes one.
  std::optional<std::uint64_t> group;
  bool operator==(const Subgroup&) const = default;
};

/// A subgroup operation with one more operand in front, which is its result in a subgroup of one.
struct Alone {
  std::variant<Subgroup, Unknown> operation;
  bool operator==(const Alone&) const = default;
};

enum class InterpolateAt : std::uint8_t { Centroid, Sample, Offset };

struct Interpolation {
  InterpolateAt at;
  std::uint64_t location;
  std::uint64_t component;
  bool operator==(const Interpolation&) const = default;
};

/// The result of a ray query's instruction.
struct RayAnswer {
  spv::Op opcode;
  bool operator==(const RayAnswer&) const = default;
};

/// The state in which an instruction leaves a ray query.
struct RayState {
  spv::Op opcode;
  bool operator==(const RayState&) const = default;
};

/// The code that says whether a sparse access found all its texels.
struct Residency {
  Image access;
  bool operator==(const Residency&) const = default;
};

enum class Condition : std::uint8_t { StartsAsHelper, MissesTexels };

/// What a replay may take to be zero.
struct Zero {
  std::variant<Condition, Residency, RayAnswer, Unknown> question;
  bool operator==(const Zero&) const = default;
};

/// An effect or a barrier that only a proof heeds. The note is free text, which is only compared.
struct Quiet {
  std::string note;
  bool operator==(const Quiet&) const = default;
};

/// An effect that gives work to another stage, and the `observe` of what came back from it.
enum class Handover : std::uint8_t {
  Ray,
  Callable,
  Intersection,
  EndOfRay,

  MeshTasks,
  Reply
};

/// A step that no run can take, such as one on a cooperative matrix, whose layout only the device
/// knows. The note is only compared.
struct Cooperative {
  std::string note;
  bool operator==(const Cooperative&) const = default;
};

using Operation = std::variant<Unknown, Handover, Cooperative, Atomic, Barrier, Image, Addressed,
                               Promise, Alter, OldValue, Derivative, Subgroup, Alone, Interpolation,
                               RayAnswer, RayState, Zero, Quiet>;

/// For `std::visit`. With no `auto` among the cases, a missing one does not compile.
template <typename... Case> struct Cases : Case... {
  using Case::operator()...;
};
template <typename... Case> Cases(Case...) -> Cases<Case...>;

struct Parsed {
  Operation operation;
  /// The words that `operation` does not account for. They still tell two names apart in a proof.
  std::vector<std::string> unread;
};

std::string spell(const Operation& operation);
/// Accepts any text. The first word picks the operation; whether that fits the instruction's opcode
/// and operands is for the caller to check.
Parsed parse(std::string_view name);
/// What is left of a name without its details, such as `control` or `write`.
std::string_view firstWord(std::string_view name);

bool is(const Atomic& atomic, AtomicKind kind);
/// Whether its operand says outright if it is kept.
bool hasCondition(Promise promise);
/// Whether it orders memory and does nothing else.
bool isMemoryOnly(BarrierKind kind);
/// How many coordinates pick a place within one layer.
unsigned axesOf(Dimension dimension);

// Which of SPIR-V's opcodes each struct may hold.
bool isDerivative(spv::Op opcode);
bool isSubgroupOperation(spv::Op opcode);
bool hasRayAnswer(spv::Op opcode);
bool changesRayState(spv::Op opcode);

} // namespace passproof::ir::outside
