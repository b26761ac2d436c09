#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// Turns what `spirv-opt --print-all` writes into snapshots, as it arrives. Only those that differ
/// from the one before are kept.
class PrintAllReader {
public:
  /// `header` goes in front of each snapshot, which has none of its own.
  explicit PrintAllReader(std::string header) : header_(std::move(header)) {}

  /// Takes the whole lines off `bytes`. True if a pass began among them.
  bool take(std::string& bytes);

  /// One for each pass that has finished.
  std::vector<Snapshot>& snapshots() { return snapshots_; }
  /// The pass that has begun but not finished; empty if there is none.
  [[nodiscard]] const std::string& running() const { return running_; }
  /// The end of everything that was no snapshot.
  [[nodiscard]] const std::string& log() const { return log_; }

private:
  bool takeLine(std::string_view line);
  void takeSnapshotLine(std::string_view line);
  void begin(std::string_view pass);
  void finishSnapshot();

  std::string header_;
  std::vector<Snapshot> snapshots_;
  std::string running_;
  /// The snapshot that is being read, and whether a pass made it: the first is the input.
  std::optional<std::string> text_;
  bool textEndsPass_ = false;
  bool insideString_ = false;
  /// Unset if it was missing.
  std::optional<std::string> previous_;
  std::string log_;
};

} // namespace passproof::fuzz
