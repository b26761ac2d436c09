#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What passproof and its worker say to each other, over the worker's standard input and output.

namespace passproof::fuzz {

/// The worker writes this first, and then its `Introduction`. It changes with the protocol.
inline constexpr std::string_view kWorkerGreeting = "passproof-worker 2\n";

/// A pass or pipeline that a worker offers.
struct PassInfo {
  std::string name;
  std::string help;
  /// Empty for a pass.
  std::vector<std::string> members;
};

struct Introduction {
  std::string version;
  std::vector<PassInfo> offered;
};

struct Request {
  enum class Kind : std::uint8_t {
    /// The answer is the passes of a random legal order, which `seed` chooses.
    OrderFromSeed,
    /// The same, but `bytes` choose.
    OrderFromBytes,
    /// Run `passes` on the module whose text is `bytes`. The answer is a `Report` of `Loaded`, one
    /// for each pass up to the first that fails, and `Done`.
    Run,
  };

  Kind kind = Kind::Run;
  std::uint64_t seed = 0;
  std::string bytes;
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

// As in support/wire.h, for those three and for a list of passes. They are compiled once, apart
// from the worker's sanitized code.
template <typename Message> std::string encodeMessage(const Message& message);
template <typename Message> std::optional<Message> takeMessage(std::string& bytes);
template <> std::string encodeMessage(const Report& message);
template <> std::optional<Report> takeMessage(std::string& bytes);

} // namespace passproof::fuzz
