#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/languages/program.h"
#include "passproof/ir/inst.h"
#include "passproof/oracle/verdict.h"

namespace passproof::fuzz {

/// Pass and pipeline names, as `-p` takes them.
using PassList = std::vector<std::string>;

// Names of steps that mean the same for every compiler.

/// Turns opaque source into the first snapshot.
inline constexpr std::string_view kFrontEndStep = "front-end";
/// Writes SPIR-V. It can only come last.
inline constexpr std::string_view kEmitStep = "emit";
/// Where a compiler names a pass only once it has finished, one that fails is `after` the one
/// before.
inline constexpr std::string_view kAfterPass = "after ";

/// The changes that a pass is meant to make, of those that a check can allow for.
struct Intent {
  /// Specialisation constants take their defaults.
  bool freezesConstants = false;
  /// Any float may become relaxed.
  bool relaxesFloats = false;

  [[nodiscard]] bool any() const { return freezesConstants || relaxesFloats; }
  Intent& operator|=(Intent other) {
    freezesConstants = freezesConstants || other.freezesConstants;
    relaxesFloats = relaxesFloats || other.relaxesFloats;
    return *this;
  }
};

/// What one pass left behind.
struct Snapshot {
  enum class State : std::uint8_t { Unchanged, Changed, Missing };
  std::string pass;
  State state = State::Unchanged;
  /// Only if it changed.
  Program program;
  /// The pass is meant to change what the module does, or its interface, beyond any `Intent`.
  bool changesMeaning = false;
  Intent intent = {};
  /// The user asked that each entry point keep its stage inputs and outputs, used or not.
  bool keepsInterface = false;
};

/// What kind of `crash` it was.
struct Cause {
  enum class Kind : std::uint8_t {
    /// A signal, an exit status, or the report of a sanitizer or an assertion. Also for what is no
    /// crash.
    Died,
    /// It passed its limit on memory or output, as one that never stops may.
    Exhausted,
    /// It put the error into words that name its place, as a stack would.
    Internal,
  };

  Kind kind = Kind::Died;
  /// For `Internal`: those words, less what names or counts a part of the program.
  std::string words;
};

/// Why a compiler stopped short.
struct Failure {
  /// Empty if it was not running one.
  std::string pass;
  oracle::Judgement judgement;
  /// The end of the compiler's diagnostics, such as a sanitizer's report.
  std::string log;
  Cause cause;
};

/// What a compiler's output gave when it was built and run.
struct Execution {
  /// For each input in turn, its writable buffers.
  std::vector<oracle::Output> outputs;
  /// Why there are no more: a fault of the output, or `unsupported`.
  std::optional<oracle::Judgement> problem;
};

struct Compilation {
  /// One for each pass that finished, in order.
  std::vector<Snapshot> snapshots;
  std::optional<Failure> failure;
  /// How many steps there would have been without the failure; 0 if that is not known.
  std::size_t plannedSteps = 0;
  /// As `Rules::flags`.
  std::vector<std::string> flags;
  /// Whether its SPIR-V must keep every float as it was. If unset, SPIR-V that is made from IR
  /// must.
  std::optional<bool> keepsFloats;
  /// The codes of its warnings that the program may have undefined behaviour. Sorted.
  std::vector<std::string> alarms;
  /// What one of its tools handed to the next. It is not judged, but a finding shows it.
  std::optional<Program> intermediate;

  /// Set if its output can be judged only by running it. That is one more step, named `emit`.
  std::function<Execution(const ir::Inst& entry, const std::vector<oracle::Input>&)> execute;
  /// What a user should know of the result, such as what was not checked.
  std::string note;

  /// The last module, which is `input` if no pass changed it.
  [[nodiscard]] const Program& output(const Program& input) const {
    const Program* last = &input;
    for (const Snapshot& snapshot : snapshots) {
      if (snapshot.state == Snapshot::State::Changed) last = &snapshot.program;
    }
    return *last;
  }
};

} // namespace passproof::fuzz
