#include "passproof/fuzz/support/process/fork_server.h"

#include <sys/wait.h>

#include <algorithm>

#include "passproof/fuzz/support/process/fork_serving.h"

namespace passproof::fuzz {
namespace {

/// Takes the server's answer off the end of `output`, if it has come.
std::optional<Ending> takeAnswer(std::string& output) {
  constexpr std::size_t kReach = 64;
  const std::size_t at = output.find(kServerAnswer, std::max(output.size(), kReach) - kReach);
  if (at == std::string::npos || !output.ends_with('\n')) return std::nullopt;
  const int status = std::stoi(output.substr(at + kServerAnswer.size()));
  output.erase(at);
  if (WIFSIGNALED(status)) return Ending{.signal = WTERMSIG(status)};
  return Ending{.exitCode = WEXITSTATUS(status)};
}

} // namespace

bool ForkServer::start() {
  const std::optional<std::string> program = findBeside("/proc/self/exe", helper_);
  if (!library_ || !program) return false;
  const ScratchFolder scratch;
  std::vector<std::string> command = warming_(scratch);
  command.insert(command.begin(), {*program, *library_});
  server_ = std::make_unique<Child>(command, Limits(), Child::Streams::Merged);
  std::string output;
  await([](std::string&) { return false; }, output);
  if (!server_) library_.reset();
  return server_ != nullptr;
}

Ending ForkServer::await(const OutputTaker& take, std::string& output) {
  // If this is left by an exception, the server is in the middle of a task and must go.
  std::unique_ptr<Child> busy = std::move(server_);
  while (busy->read(output)) {
    const std::optional<Ending> ending = takeAnswer(output);
    if (take(output)) busy->restartClock();
    if (!ending) continue;
    server_ = std::move(busy);
    return *ending;
  }
  return busy->ending();
}

std::optional<Ending> ForkServer::run(const std::vector<std::string>& arguments,
                                      const Limits& limits, const OutputTaker& take,
                                      std::string& output) {
  // An empty argument would end the request.
  if (std::ranges::count(arguments, "") != 0 || (!server_ && !start())) return std::nullopt;
  server_->beginTask(limits);
  std::string request;
  for (const std::string& argument : arguments) request.append(argument).push_back('\0');
  server_->send(request + '\0');
  return await(take, output);
}

} // namespace passproof::fuzz
