#include "passproof/fuzz/worker/serve.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>

#include "passproof/fuzz/worker/steps.h"
#include "passproof/passes/registry.h"

namespace passproof::fuzz {
namespace {

class Server {
public:
  /// Keeps standard output for the protocol, so that what a pass prints goes to the log.
  explicit Server(std::span<const passes::Pass> ownPasses)
      : table_(ownPasses), output_(dup(STDOUT_FILENO)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }

  void serve() {
    introduce();
    std::string unread;
    std::array<char, 16 << 10> buffer{};
    for (ssize_t count = 0; (count = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
      unread.append(buffer.data(), count);
      while (const std::optional<Message> request = takeMessage(unread)) answer(*request);
    }
  }

private:
  void transmit(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = write(output_, bytes.data(), bytes.size());
      if (count < 0) std::_Exit(EXIT_FAILURE);
      bytes.remove_prefix(count);
    }
  }

  void introduce() const {
    std::string bytes = std::string(kWorkerGreeting);
    bytes += encode({Message::Kind::Version, PASSPROOF_VERSION});
    for (const passes::Pass& pass : table_.passes()) {
      bytes += encode({Message::Kind::Pass, std::string(pass.name).append("\t").append(pass.help)});
    }
    for (const passes::Pipeline& pipeline : passes::allPipelines()) {
      std::string text = std::string(pipeline.name).append("\t").append(pipeline.help);
      const char* separator = "\t";
      for (const std::string_view name : pipeline.passes) {
        text.append(std::exchange(separator, ",")).append(name);
      }
      bytes += encode({Message::Kind::Pipeline, text});
    }
    transmit(bytes + encode({Message::Kind::Done}));
  }

  void answer(const Message& request) {
    if (request.kind == Message::Kind::Add) {
      queued_.push_back(request.text);
      return;
    }
    std::string last;
    if (request.kind != Message::Kind::Run) {
      for (const std::string& name : orderFor(request)) last += encode({Message::Kind::Pass, name});
    } else {
      runSteps(table_, request.text, std::exchange(queued_, {}),
               [&](const Message& message) { transmit(encode(message)); });
    }
    transmit(last + encode({Message::Kind::Done}));
  }

  [[nodiscard]] std::vector<std::string> orderFor(const Message& request) const {
    if (request.kind == Message::Kind::OrderFromBytes) return table_.orderFrom(request.text);
    std::mt19937_64 random(std::stoull(request.text));
    return table_.randomOrder([&](std::uint32_t bound) { return std::uint32_t(random() % bound); });
  }

  PassTable table_;
  int output_;
  std::vector<std::string> queued_;
};

} // namespace

int serveWorker(std::span<const passes::Pass> ownPasses) {
  if (isatty(STDIN_FILENO) != 0) {
    std::fputs("This program runs passes for passproof. Give it to `passproof fuzz --exe`.\n",
               stderr);
    return 2;
  }
  Server(ownPasses).serve();
  return 0;
}

} // namespace passproof::fuzz
