#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "passproof/oracle/interpreter/cell.h"
#include "passproof/oracle/interpreter/named.h"
#include "passproof/oracle/statics/interface.h"

// The register code that the interpreter runs. There are no frames: each instance of a function has
// cells of its own in one array, beside the constants and the globals, and steps name them
// directly. A recursive call gets a second copy of the function. Each invocation has such an array.
//
// Workgroup memory has cells of its own, which a pointer into it numbers.
//
// Leaves that are not scalars are one cell each:
//   table, function, type   the index of its `Static`; 0 for none
//   existential             1 + the place of its box on the heap; 0 if empty
//   pointer to a local      the number of a cell
//   unsized array           the number of its first cell; in the high half, its length
//   pointer into a buffer   a byte offset; in the high half, the buffer's region
//   value of a run-time type    the same as a pointer to a local; in the high half, its leaf count
// A pointer with undefined bits is out of range. An unknown one is in range, but could be
// elsewhere.

namespace passproof::oracle {

/// What a step does. An access to a buffer or to workgroup memory has its `Sharing` in `d`.
/// The first ones stand for the lanewise opcodes: `to = op(a, b, c, d)`.
/// Capitals stand for the cell with that number, and small letters for the number itself.
enum class Action : std::uint8_t {
#define OP(name, text, min, max, typing, traits) Op##name,
#include "passproof/ir/opcodes.def"
#undef OP

  Move,         ///< TO = A
  MoveTwo,      ///< TO = A, then B = C
  Copy,         ///< `c` cells from A to TO
  Repeat,       ///< The same, `d` times in a row
  Undefine,     ///< `c` cells at TO become undefined scalars, with source `d`
  Choose,       ///< `d` cells to TO, from B if A, else from C
  RelaxInteger, ///< TO = A, if 16 bits are enough for it
  RelaxFloat,   ///< TO = A, to 16 bits' precision
  Fetch,        ///< TO = the scalar at byte `b` of the words at A
  Deposit,      ///< The scalar at byte `b` of the words at TO = A

  Offset,       ///< TO = A + `b`
  Index,        ///< TO = A + B * `c`, where B is below `d`
  IndexUnsized, ///< The same, where B is below the length in A
  IndexBuffer,  ///< The same, where the element lies in its buffer
  Length,       ///< TO = the length in A
  BufferLength, ///< TO = the elements of `c` bytes from A to the end of its buffer
  Load,         ///< `c` cells to TO, from where A points
  Store,        ///< `c` cells from B, to where A points
  Read,         ///< TO = the scalar `b` bytes after A in its buffer
  Write,        ///< The scalar `b` bytes after A in its buffer = C

  LoadShared,  ///< `Load`, from workgroup memory
  StoreShared, ///< `Store`, to workgroup memory
  FillShared,  ///< The same, as a first value, unless another invocation has given it

  Probe, ///< Probe `a` is reached, with `c` cells of the type with index `d` at TO, or 0 for none

  Wrap,        ///< TO = an existential of the `c` cells at A, table B, and the type with index `d`
  Unwrap,      ///< `c` cells to TO, from the existential A
  HasValue,    ///< TO = whether the existential A is not empty
  IdOfTable,   ///< TO = the `seq_id` of the table A, or 0 for none
  TableWithId, ///< TO = the table with `seq_id` A, of the interface with index `d`
  Unbox,       ///< `c` cells to TO, from the value of a run-time type A

  Named,   ///< Named step `a`
  Discard, ///< The run is discarded; it goes on only if `a` is not 0

  Jump,      ///< To step `to`
  Branch,    ///< To step `to` if A, else to step `b`
  Switch,    ///< On A. `b` jumps follow, each with its case in `a` and `b`; then the default
  EnterLoop, ///< Loop `a` starts
  Iterate,   ///< Loop `a` is at its header
  Dispatch,  ///< To the code that site `b` has for the run-time value A
  Call,      ///< Routine `a`, with the `c` arguments from `b` on; its `d` cells go to TO
  Return,    ///< The cells at A
  Trap,      ///< Undefined behaviour; `a` is a `TrapCause`
  Refuse,    ///< Throws refusal `a`
  Halt,
};

constexpr Action actionOf(ir::Op op) {
  return static_cast<Action>(op);
}

enum class TrapCause : std::uint8_t { Unreachable, MissingValue, WrongType, SmallPayload };

struct Step {
  Action action = Action::Halt;
  /// Of the first operand, or of the scalar or index that the action works on.
  std::uint8_t width = 0;
  std::uint8_t resultWidth = 0;
  ir::Flags flags = 0;
  std::uint32_t to = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t d = 0;
};

constexpr std::uint64_t joinHalves(std::uint64_t low, std::uint64_t high) {
  return low | high << 32U;
}
constexpr std::uint32_t lowHalf(std::uint64_t bits) {
  return static_cast<std::uint32_t>(bits);
}
constexpr std::uint32_t highHalf(std::uint64_t bits) {
  return static_cast<std::uint32_t>(bits >> 32U);
}

/// The bits of an undefined existential, which may be empty or not.
inline constexpr std::uint64_t kArbitraryExistential = ~std::uint64_t{0};

struct CellRange {
  std::uint32_t at = 0;
  std::uint32_t count = 0;
};

/// One instance of a function.
struct Routine {
  /// Its first step; 0 until it is translated.
  std::uint32_t entry = 0;
  /// The first cell of its parameters, which follow each other.
  std::uint32_t parameters = 0;
  /// The copy for calls made while this one is active; 0 until one is.
  std::uint32_t twin = 0;
};

/// An instruction whose types or callee depend on a value that only the run knows. It is translated
/// once for each such value.
struct Site {
  const Type* type = nullptr;
  std::map<std::uint64_t, std::uint32_t> targets;
};

/// Where a run finds an input that is not a buffer.
struct InputCells {
  const Port* port = nullptr;
  const Type* type = nullptr;
  std::uint32_t at = 0;
  /// Of a spec constant: the cell that says whether the input has it.
  std::uint32_t isGiven = 0;
};

/// Holds nothing of any run. It grows as invocations reach what has not been translated yet, and a
/// step that can be run never changes.
struct Code {
  std::vector<Step> steps;
  /// For each step, the instruction that it came from.
  std::vector<const ir::Inst*> origins;
  /// What each cell of a new invocation holds: a constant, or 0.
  std::vector<std::uint64_t> firstBits;
  /// The type of each cell of workgroup memory.
  std::vector<const Type*> workgroup;
  std::vector<CellRange> arguments;
  std::vector<Routine> routines;
  std::vector<Site> sites;
  std::vector<NamedStep> named;
  /// By header, the number of each loop.
  std::unordered_map<const ir::Inst*, std::uint32_t> loops;
  /// The instructions that have a probe, and its number.
  std::unordered_map<const ir::Inst*, std::uint32_t> probes;
  std::vector<ir::Unsupported> refusals;

  /// A run starts at step 0, with these filled in, and ends with its result at `result`.
  std::vector<InputCells> inputs;
  std::uint32_t result = 0;
  /// In the order of `Interface::outputs`.
  std::vector<TypedCells> outputs;
};

/// Extends an invocation's cells by those that the code has gained.
void addNewCells(const Code& code, std::vector<Cell>& cells);

} // namespace passproof::oracle
