#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What passproof and its worker say to each other, over the worker's standard input and output.

namespace passproof::fuzz {

/// The worker writes this first, and then its `Introduction`. It changes with the protocol.
inline constexpr std::string_view kWorkerGreeting = "passproof-worker 3\n";

/// A pass or pipeline that a worker offers.
struct PassInfo {
  std::string name;
  std::string help;
  /// Empty for a pass.
  std::vector<std::string> members;
  /// As in `passes::Pass`.
  unsigned needs = 0;
  unsigned gives = 0;
  /// It is a user's own, which may have taken the place of a built-in one.
  bool isOwn = false;
};

struct Introduction {
  std::string version;
  std::vector<PassInfo> offered;
};

/// The answer is a `Report` of `Loaded`, one for each pass up to the first that fails, and `Done`.
struct Request {
  /// A module's.
  std::string text;
  std::vector<std::string> passes;
};

struct Report {
  enum class Kind : std::uint8_t {
    Loaded,
    Unchanged,
    /// Holds the module's text.
    Changed,
    /// Holds the bytes of a SPIR-V module.
    Emitted,
    // Failures, each with its cause.
    Invalid,
    Rejected,
    /// The emitter declined a module with a COM interface, as it should.
    LeftToHost,
    Done,
  };

  Kind kind = Kind::Done;
  std::string text;
};

// As in support/wire.h, for those three. They are compiled once, apart
// from the worker's sanitized code.
template <typename Message> std::string encodeMessage(const Message& message);
template <typename Message> std::optional<Message> takeMessage(std::string& bytes);
template <> std::string encodeMessage(const Report& message);
template <> std::optional<Report> takeMessage(std::string& bytes);

} // namespace passproof::fuzz
