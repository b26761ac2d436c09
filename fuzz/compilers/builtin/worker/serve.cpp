#include "passproof/fuzz/compilers/builtin/worker/serve.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>

#include "passproof/fuzz/compilers/builtin/worker/steps.h"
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
    Introduction own{.version = PASSPROOF_VERSION};
    for (const passes::Pass& pass : table_.passes()) {
      own.offered.push_back({std::string(pass.name), std::string(pass.help)});
    }
    for (const passes::Pipeline& pipeline : passes::allPipelines()) {
      own.offered.push_back({std::string(pipeline.name),
                             std::string(pipeline.help),
                             {pipeline.passes.begin(), pipeline.passes.end()}});
    }
    transmit(std::string(kWorkerGreeting) + encodeMessage(own));
  }

  void answer(const Request& request) const {
    switch (request.kind) {
    case Request::Kind::OrderFromSeed: return transmit(encodeMessage(orderFromSeed(request.seed)));
    case Request::Kind::OrderFromBytes:
      return transmit(encodeMessage(table_.orderFrom(request.bytes)));
    case Request::Kind::Run: break;
    }
    runSteps(table_, request.bytes, request.passes,
             [&](const Report& report) { transmit(encodeMessage(report)); });
    transmit(encodeMessage(Report{Report::Kind::Done}));
  }

  [[nodiscard]] std::vector<std::string> orderFromSeed(std::uint64_t seed) const {
    std::mt19937_64 random(seed);
    return table_.randomOrder([&](std::uint32_t bound) { return std::uint32_t(random() % bound); });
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
