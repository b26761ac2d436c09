#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/support/process/child.h"

namespace passproof::fuzz {

inline constexpr std::string_view kServerAnswer = "\n###passproof-status ";

/// Takes what it can use off the front of a compiler's output. True if a pass ended there.
using OutputTaker = std::function<bool(std::string&)>;

/// The library that this slangc loads. Unset unless it is the real program with one library near.
std::optional<std::string> libraryOfSlangc(const std::string& slangc);

/// Does slangc's work with slangc's library, without starting afresh for each program.
class SlangServer {
public:
  explicit SlangServer(const std::string& slangc) : library_(libraryOfSlangc(slangc)) {}

  /// How slangc would have ended; what `take` left is in `output`. Unset if there is no server to
  /// be had, and slangc itself must be run.
  std::optional<Ending> run(const std::vector<std::string>& arguments, const Limits& limits,
                            const OutputTaker& take, std::string& output);

private:
  bool start();
  Ending await(const OutputTaker& take, std::string& output);

  /// Unset once it has failed to start.
  std::optional<std::string> library_;
  std::unique_ptr<Child> server_;
};

} // namespace passproof::fuzz
