// The library that $AFL_CUSTOM_MUTATOR_LIBRARY names. See campaign/driver/afl_mutator.h.

#include "passproof/fuzz/campaign/driver/afl_mutator.h"

#include <spawn.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/support/files/descriptor.h"

namespace passproof::fuzz {
namespace {

[[noreturn]] void giveUp(const char* cause) {
  std::fprintf(stderr, "%s: %s\n", kAflMutatorName, cause);
  std::exit(EXIT_FAILURE);
}

/// The copy of the target ends when its socket closes.
class Client {
public:
  explicit Client(std::uint64_t seed) : seed_(seed << 32U) { start(); }

  /// It stays as it is until the next call.
  std::string& mutantOf(std::string_view input, std::string_view donor, std::size_t room) {
    if (input != parent_ || mutants_.size() <= 1) {
      parent_ = input;
      ask(donor, std::min<std::size_t>(room, kLongestInput));
    } else {
      mutants_.pop_back();
    }
    return mutants_.back();
  }

private:
  void start() {
    char* const target = std::getenv(kMutatorTargetVariable);
    if (target == nullptr) giveUp("$PASSPROOF_TARGET must name the target that AFL++ runs");
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
      giveUp("cannot make a socket");
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);

    std::string role = std::string(kAsMutatorVariable) + "=1";
    std::vector<char*> environment = {role.data()};
    for (char** setting = environ; *setting != nullptr; ++setting) {
      // With those, it would take itself for the process that is being fuzzed.
      if (!std::string_view(*setting).starts_with("__AFL_")) environment.push_back(*setting);
    }
    environment.push_back(nullptr);
    const std::array<char*, 2> words = {target, nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.number(), STDIN_FILENO);
    const int error =
        posix_spawn(nullptr, target, &actions, nullptr, words.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) giveUp("cannot run $PASSPROOF_TARGET");
  }

  void ask(std::string_view donor, std::size_t room) {
    const std::string_view input = std::string_view(parent_).substr(0, kLongestInput);
    const MutantRequest request{.seed = seed_ += kMutantsAtOnce,
                                .inputBytes = static_cast<std::uint32_t>(input.size()),
                                .room = static_cast<std::uint32_t>(room)};
    std::string packet(reinterpret_cast<const char*>(&request), sizeof request);
    packet.append(input).append(donor.substr(0, kLongestInput));
    while (send(socket_.number(), packet.data(), packet.size(), MSG_NOSIGNAL) < 0) {
      if (errno != EINTR) giveUp("the target has stopped answering");
    }
    mutants_.resize(kMutantsAtOnce);
    for (std::string& mutant : mutants_) {
      mutant.resize(room);
      ssize_t count = 0;
      while ((count = recv(socket_.number(), mutant.data(), room, 0)) < 0 && errno == EINTR) {
      }
      if (count <= 0) giveUp("the target has stopped answering");
      mutant.resize(count);
    }
  }

  std::uint64_t seed_;
  Descriptor socket_;
  std::string parent_;
  /// Of `parent_`. The last has been handed out.
  std::vector<std::string> mutants_;
};

} // namespace
} // namespace passproof::fuzz

using passproof::fuzz::Client;

// NOLINTBEGIN(readability-identifier-naming, *-owning-memory): AFL++ sets the names.
extern "C" void* afl_custom_init(void* /*afl*/, unsigned seed) {
  return new Client(seed);
}

/// By default it would spend hundreds of runs on one input, and take minutes to go round its queue.
extern "C" unsigned afl_custom_fuzz_count(void* /*client*/, const char* /*input*/,
                                          std::size_t /*size*/) {
  return passproof::fuzz::kMutantsAtOnce;
}

extern "C" std::size_t afl_custom_fuzz(void* client, const char* input, std::size_t size,
                                       char** output, const char* donor, std::size_t donorSize,
                                       std::size_t room) {
  std::string& mutant = static_cast<Client*>(client)->mutantOf(
      {input, size}, {donor, donor != nullptr ? donorSize : 0}, room);
  *output = mutant.data();
  return mutant.size();
}

extern "C" void afl_custom_deinit(void* client) {
  delete static_cast<Client*>(client);
}
// NOLINTEND(readability-identifier-naming, *-owning-memory)
