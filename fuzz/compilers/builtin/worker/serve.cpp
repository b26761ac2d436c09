#include "passproof/fuzz/compilers/builtin/worker/serve.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "passproof/fuzz/compilers/builtin/worker/steps.h"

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
      while (const auto request = takeMessage<Request>(unread)) answer(*request);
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
    const Introduction own{.version = PASSPROOF_VERSION, .offered = table_.offered()};
    transmit(std::string(kWorkerGreeting) + encodeMessage(own));
  }

  void answer(const Request& request) const {
    runSteps(table_, request.text, request.passes,
             [&](const Report& report) { transmit(encodeMessage(report)); });
    transmit(encodeMessage(Report{Report::Kind::Done}));
  }

  PassTable table_;
  int output_;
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
