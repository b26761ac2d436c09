#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/languages/program.h"
#include "passproof/ir/module.h"
#include "passproof/oracle/oracle.h"

namespace passproof::fuzz {

class SnapshotFacts;

/// A verified module, or why there is none.
struct Reading {
  std::optional<ir::Module> module;
  /// `error` if it cannot be parsed, `invalid` if it is malformed, and otherwise `unsupported`.
  oracle::Judgement problem;
  /// It is known to be well formed, even if it could not be imported.
  bool valid = false;
  /// The SPIR-V that it is, or was compiled to, as a binary; otherwise empty.
  std::string binary;
  /// Null unless the module is from a dump.
  std::shared_ptr<const SnapshotFacts> facts;
};

/// One of two modules to compare. `facts` is null unless it is from a dump.
struct Side {
  const ir::Module* module = nullptr;
  const SnapshotFacts* facts = nullptr;
  /// The number of inputs on which it has already been seen to be defined.
  std::uint32_t inputsRun = 0;
};

/// What comes with a module whose text says less than the compiler knew, and the doubts that
/// follow.
class SnapshotFacts {
public:
  SnapshotFacts() = default;
  SnapshotFacts(const SnapshotFacts&) = delete;
  SnapshotFacts& operator=(const SnapshotFacts&) = delete;
  virtual ~SnapshotFacts() = default;

  /// The keys of the buffers that the program declares, even if the module has dropped them.
  [[nodiscard]] virtual std::vector<std::string> bufferKeys() const = 0;

  /// The inputs that comments in `input`, which the module was compiled from, ask for.
  [[nodiscard]] virtual std::vector<oracle::Input> inputsToTry(const Program& input,
                                                               const ir::Module& module) const = 0;

  /// Runs the module as comments in `input` ask, if they also say what it should give: `tested`,
  /// `mismatch`, or `undecided` where a difference may be no fault.
  [[nodiscard]] virtual std::optional<oracle::Judgement>
  holdToComments(const Program& input, const ir::Module& module) const = 0;

  /// Whether two modules of this kind are the same, told at far less than the oracle's cost.
  [[nodiscard]] virtual bool areAlike(const ir::Module& one, const ir::Module& other) const = 0;

  /// The oracle's verdict on two sides, less what the doubts about either take from it.
  [[nodiscard]] virtual oracle::Judgement weigh(oracle::Oracle& oracle, Side before, Side after,
                                                oracle::Judgement judgement) const = 0;

  /// Why the module may give wrong words though the compiler is right; unset if nothing excuses
  /// them. `isStillWrong` judges a variant of it.
  [[nodiscard]] virtual std::optional<std::string>
  excuse(const ir::Module& module,
         const std::function<bool(const ir::Module&)>& isStillWrong) const = 0;
};

} // namespace passproof::fuzz
