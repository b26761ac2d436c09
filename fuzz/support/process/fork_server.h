#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/child.h"

namespace passproof::fuzz {

/// Takes what it can use off the front of a compiler's output. True if a pass ended there.
using OutputTaker = std::function<bool(std::string&)>;

/// Talks to a helper program that does a tool's work with the tool's own library, and forks for
/// each task, so that the library starts only once. fork_serving.h has the helper's side.
class ForkServer {
public:
  /// `helper` names a program beside this one. It loads `library`, and warms it with the arguments
  /// that `warming` gives, whose files are in that folder. With no library there is no server.
  ForkServer(std::string helper, std::optional<std::string> library,
             std::function<std::vector<std::string>(const ScratchFolder&)> warming)
      : helper_(std::move(helper)), library_(std::move(library)), warming_(std::move(warming)) {}

  /// How the tool would have ended; what `take` left of all that it wrote is in `output`. Unset if
  /// there is no server to be had, and the tool itself must be run.
  std::optional<Ending> run(const std::vector<std::string>& arguments, const Limits& limits,
                            const OutputTaker& take, std::string& output);

private:
  bool start();
  Ending await(const OutputTaker& take, std::string& output);

  std::string helper_;
  /// Unset once it has failed to start.
  std::optional<std::string> library_;
  std::function<std::vector<std::string>(const ScratchFolder&)> warming_;
  std::unique_ptr<Child> server_;
};

} // namespace passproof::fuzz
