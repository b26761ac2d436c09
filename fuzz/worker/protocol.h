#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

// What passproof and its worker say to each other, over the worker's standard input and output.

namespace passproof::fuzz {

/// The worker writes this first. It changes with the protocol.
inline constexpr std::string_view kWorkerGreeting = "passproof-worker 1\n";

/// The step that writes SPIR-V. It can only come last.
inline constexpr std::string_view kEmitStep = "emit";

struct Message {
  enum class Kind : std::uint8_t {
    // The worker introduces itself with any number of these, and then `Done`.
    Version,
    /// A name, a tab, and a line of help.
    Pass,
    /// The same, then another tab, and its passes with commas between.
    Pipeline,

    /// A request, holding a seed in decimal. The answer is a `Pass` with just the name for each
    /// pass
    /// of a random legal order, and `Done`.
    Order,
    /// A request to add the pass of this name to the next `Run`.
    Add,
    /// A request, holding a module's text. The answer is `Loaded`, one message for each pass up to
    /// the first that fails, and `Done`.
    Run,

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
    /// A request like `Order`, holding the bytes that choose the order.
    OrderFromBytes,
  };
  Kind kind = Kind::Done;
  std::string text;
};

/// A kind, the text's length, and the text. Both ends run on one machine.
inline std::string encode(const Message& message) {
  const std::uint64_t length = message.text.size();
  std::string bytes(1 + sizeof length, static_cast<char>(message.kind));
  std::memcpy(&bytes[1], &length, sizeof length);
  return bytes + message.text;
}

/// Takes the first message off `bytes`, if all of it is there.
inline std::optional<Message> takeMessage(std::string& bytes) {
  std::uint64_t length = 0;
  constexpr std::size_t kHeader = 1 + sizeof length;
  if (bytes.size() < kHeader) return std::nullopt;
  std::memcpy(&length, &bytes[1], sizeof length);
  if (bytes.size() - kHeader < length) return std::nullopt;
  Message message{.kind = static_cast<Message::Kind>(bytes[0]),
                  .text = bytes.substr(kHeader, length)};
  bytes.erase(0, kHeader + length);
  return message;
}

} // namespace passproof::fuzz
