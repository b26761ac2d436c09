#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/result.h"
#include "passproof/fuzz/support/files/descriptor.h"

// How an engine target tells `fuzz --engine` what it ran, whichever engine drives it.
//
// While the target runs an input, it holds a locked file that is named after the input and holds
// the program. It removes the file if all goes well. So an unlocked file is a suspect, even if its
// target crashed, ran out of memory or was killed for hanging. No input is run while its file is
// there, which keeps an engine from crashing on one input for ever.

namespace passproof::fuzz {

// The environment of an engine target.
inline constexpr const char* kSpoolVariable = "PASSPROOF_SPOOL";
inline constexpr const char* kCompilerVariable = "PASSPROOF_COMPILER";
inline constexpr const char* kPassesVariable = "PASSPROOF_PASSES";
inline constexpr const char* kShadersVariable = "PASSPROOF_SHADERS";
/// Set if there are old faults, since any hit might then be the one that is new.
inline constexpr const char* kEveryHitVariable = "PASSPROOF_EVERY_HIT";

/// Set if it is to serve as a worker.
inline constexpr const char* kAsWorkerVariable = "PASSPROOF_AS_WORKER";

/// A file name for an input, the same on every machine.
std::string nameOfInput(std::string_view bytes);

/// An input on which a target saw a fault, or died.
struct Suspect {
  std::string input;
  PassList passes;
  /// Unset if the target died before it had one.
  std::optional<Program> program;
};

/// The target's end, for one input.
class SpoolEntry {
public:
  SpoolEntry(std::string folder, std::string_view input);

  /// False if the input is a suspect already, or another job has it.
  [[nodiscard]] bool isFresh() const { return file_.isOpen(); }
  void describe(const Program& program, const PassList& passes);
  /// Reports the steps, and withdraws the input. Without this it stays a suspect.
  void acquit(const Result& result);

private:
  std::string folder_;
  std::string path_;
  Descriptor file_;
};

/// The driver's end.
class Spool {
public:
  /// Makes the folder.
  explicit Spool(std::string folder);

  /// A result that holds only steps, for each input that was acquitted since the last call.
  std::vector<Result> takeAcquitted();
  /// Gives each suspect once.
  std::optional<Suspect> takeSuspect();

private:
  std::string folder_;
  Descriptor steps_;
  std::int64_t stepsRead_ = 0;
  std::string unread_;
  /// The emptied files of the latest suspects.
  std::deque<std::string> barred_;
};

} // namespace passproof::fuzz
