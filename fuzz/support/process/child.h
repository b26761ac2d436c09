#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/support/files/descriptor.h"
#include "passproof/fuzz/support/process/limits.h"
#include "passproof/fuzz/support/process/meter.h"

namespace passproof::fuzz {

/// How a child ended.
struct Ending {
  /// Set if it was ended for passing a limit.
  std::optional<Excess> excess;
  /// The signal that ended it, or 0.
  int signal = 0;
  int exitCode = 0;

  [[nodiscard]] bool succeeded() const { return !excess && signal == 0 && exitCode == 0; }
  /// A person or the kernel's out-of-memory killer ended it, most likely, and not its own mistake.
  [[nodiscard]] bool wasKilledFromOutside() const;
  /// Completes a sentence whose subject is the child, as in "exited with status 3".
  [[nodiscard]] std::string describe(const Limits& limits) const;
};

/// A running program. It and all its children end when this object does, or when this process
/// does, however that happens.
class Child {
public:
  enum class Streams : std::uint8_t { Separate, Merged };

  /// Runs `command`, whose first word is a path, with no shell. Throws `ir::Error` if it cannot.
  Child(const std::vector<std::string>& command, const Limits& limits,
        Streams streams = Streams::Separate);
  Child(const Child&) = delete;
  Child(Child&&) = delete;
  Child& operator=(const Child&) = delete;
  Child& operator=(Child&&) = delete;
  ~Child();

  /// Gives a long-lived child fresh limits for its next task, and forgets its log.
  void beginTask(const Limits& limits);
  /// Counts time afresh, so that the limit holds for each pass.
  void restartClock() { meter_.restartClock(); }

  /// Queues bytes for its standard input. They are written during `read`.
  void send(std::string_view bytes);
  /// Closes its standard input once all is written.
  void finishInput();

  /// Waits for more standard output and appends it. False once the child has ended and all is read.
  /// Throws `Interrupted` and `ir::OutOfTime`, after which the child is of no more use.
  bool read(std::string& output);
  /// The same, but it may come back with nothing new, after a moment.
  bool readBriefly(std::string& output);
  /// Asks each to end, as Ctrl-C would, and ends those that have not after `patience`.
  static void stopAll(std::span<Child* const> children, std::chrono::milliseconds patience);

  /// For after `read` has said false.
  [[nodiscard]] const Ending& ending() const { return *ending_; }
  /// The end of what it wrote to a separate standard error.
  [[nodiscard]] const std::string& log() const { return log_; }

private:
  void heedInterrupts();
  void flushInput();
  bool receive(Descriptor& from, std::string& into);
  void receiveLog();
  [[nodiscard]] bool hasExited() const;
  void end(std::optional<Excess> excess);

  int id_ = 0;
  Descriptor input_;
  /// Never read. While it is open, writing to a child that has gone raises no SIGPIPE.
  Descriptor inputReader_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor lifeline_;
  Descriptor exitNotice_;
  Meter meter_;
  std::string unsent_;
  bool inputFinished_ = false;
  std::string log_;
  std::optional<Ending> ending_;
};

struct Captured {
  Ending ending;
  std::string output;
  std::string log;
};

/// Runs a short command to its end.
Captured capture(const std::vector<std::string>& command, std::string_view input = {},
                 const Limits& limits = {});

} // namespace passproof::fuzz
