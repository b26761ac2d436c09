#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// Turns what `slangc -dump-ir` writes into snapshots, as it arrives. Only those that differ from
/// the one before are kept.
class SlangOutput {
public:
  /// Takes the finished snapshots off `bytes`. True if there were any.
  bool take(std::string& bytes);
  /// Takes all that is left, and gives the steps so far.
  Compilation finish(const std::string& bytes);

  /// The name for the step that came after the last snapshot.
  [[nodiscard]] std::string nextStep() const;
  /// The start of everything that was no snapshot.
  [[nodiscard]] const std::string& log() const { return log_; }
  /// Whether the output ended in the middle of a snapshot.
  [[nodiscard]] bool wasCutOff() const { return cutOff_; }

private:
  void add(std::string_view text);

  std::vector<Snapshot> snapshots_;
  std::string previous_;
  std::string firstPass_;
  std::string lastPass_;
  std::string log_;
  /// How much of the bytes that were left holds no end of a snapshot.
  std::size_t searched_ = 0;
  bool cutOff_ = false;
};

/// What slangc's first error means: a `crash` if it is an internal one, else `rejected`.
std::optional<oracle::Judgement> firstErrorIn(std::string_view log);

/// Unset unless this is the detail that `firstErrorIn` gives an internal error.
std::optional<Cause> causeOfSlangError(std::string_view detail);

/// As for `Compilation::alarms`.
std::vector<std::string> alarmsIn(std::string_view log);

/// The steps in a saved dump, and the failure that it shows.
Compilation compilationInDump(const std::string& dump);

} // namespace passproof::fuzz
