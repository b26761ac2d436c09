#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/result.h"
#include "passproof/fuzz/support/files/descriptor.h"

// How an engine target tells `fuzz --engine` what it ran, whichever engine drives it.
//
// Each target holds a locked file, its slot, which has the input that it is running. So an input in
// an unlocked slot is a suspect, even if its target crashed, ran out of memory or was killed for
// hanging. The driver then bars that input, which keeps an engine from crashing on it for ever.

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
  /// False if the target died before it had a program.
  bool wasDecoded = false;
};

/// The target's end.
class SpoolWriter {
public:
  explicit SpoolWriter(std::string folder);

  /// Makes the input a suspect. False if it is barred.
  bool begin(std::string_view input);
  void noteDecoded();
  /// Reports its steps, and withdraws it.
  void acquit(std::span<const Step> steps);
  /// Hands it to the driver.
  void accuse() { slot_.close(); }
  /// Whether many suspects are waiting for the driver.
  [[nodiscard]] bool isBackedUp() const;

private:
  std::string folder_;
  Descriptor steps_;
  Descriptor slot_;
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
  void bar(std::string_view input);

  std::string folder_;
  Descriptor steps_;
  std::int64_t stepsRead_ = 0;
  std::string unread_;
  /// The files that bar the latest suspects.
  std::deque<std::string> barred_;
};

} // namespace passproof::fuzz
