#include "passproof/fuzz/support/process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include <fmt/core.h>

#include "passproof/fuzz/support/process/family.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::size_t kLogBytes = 64 << 10;
/// High, so that a wrapper script's own redirections leave it alone.
constexpr int kLifelineNumber = 200;

struct Channel {
  Descriptor reader;
  Descriptor writer;
};

Channel makePipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw ir::Error(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  }
  return {.reader = Descriptor(ends[0]), .writer = Descriptor(ends[1])};
}

struct Redirection {
  int from;
  int to;
};

std::vector<std::string> environmentUnder(const Limits& limits) {
  std::vector<std::string> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) settings.emplace_back(*setting);
  if (limits.symbolizes) return settings;
  for (const std::string start : {"ASAN_OPTIONS=", "UBSAN_OPTIONS="}) {
    auto given = std::find_if(settings.begin(), settings.end(),
                              [&](const std::string& one) { return one.starts_with(start); });
    if (given == settings.end()) given = settings.insert(given, start);
    *given += ":symbolize=0";
  }
  return settings;
}

std::vector<char*> nullEnded(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts `command` as the leader of a new process group, with every signal in its default state.
pid_t spawnGroup(const std::vector<std::string>& command, const Limits& limits,
                 std::initializer_list<Redirection> redirections) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const Redirection& redirection : redirections) {
    posix_spawn_file_actions_adddup2(&actions, redirection.from, redirection.to);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const std::vector<char*> words = nullEnded(command);
  const std::vector<std::string> environment = environmentUnder(limits);
  pid_t id = 0;
  const int error = posix_spawn(&id, words[0], &actions, &attributes, words.data(),
                                nullEnded(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw ir::Error(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
  }
  return id;
}

/// Has the kernel kill `group` when the other end of this pipe closes. That works even when this
/// process is killed outright, and reaches grandchildren, which PR_SET_PDEATHSIG does not.
void killOnHangUp(const Descriptor& reader, pid_t group) {
  fcntl(reader.number(), F_SETOWN, -group);
  fcntl(reader.number(), F_SETSIG, SIGKILL);
  fcntl(reader.number(), F_SETFL, O_ASYNC);
}

void limitFiles(pid_t id, const Limits& limits) {
  const rlimit noCore{.rlim_cur = 0, .rlim_max = 0};
  const rlimit fileSize{.rlim_cur = limits.outputBytes, .rlim_max = limits.outputBytes};
  prlimit(id, RLIMIT_CORE, &noCore, nullptr);
  prlimit(id, RLIMIT_FSIZE, &fileSize, nullptr);
}

} // namespace

bool Ending::wasKilledFromOutside() const {
  return !excess &&
         (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP);
}

std::string Ending::describe(const Limits& limits) const {
  if (!excess) {
    if (signal == 0) return fmt::format("exited with status {}", exitCode);
    return fmt::format("died of signal {} ({})", signal, strsignal(signal));
  }
  switch (*excess) {
  case Excess::Cpu: return fmt::format("used more than {:g} s of CPU time", limits.cpuSeconds);
  case Excess::Blocked: return fmt::format("was blocked for more than {:g} s", limits.cpuSeconds);
  case Excess::Memory: return fmt::format("used more than {} MB of memory", limits.memoryMegabytes);
  case Excess::Output: break;
  }
  return fmt::format("wrote more than {} MB of output", limits.outputBytes >> 20U);
}

Child::Child(const std::vector<std::string>& command, const Limits& limits, Streams streams)
    : meter_(0, limits) {
  Channel input = makePipe();
  Channel output = makePipe();
  Channel errors = makePipe();
  Channel lifeline = makePipe();
  const Descriptor& errorWriter = streams == Streams::Merged ? output.writer : errors.writer;
  id_ = spawnGroup(command, limits,
                   {{input.reader.number(), STDIN_FILENO},
                    {output.writer.number(), STDOUT_FILENO},
                    {errorWriter.number(), STDERR_FILENO},
                    {lifeline.reader.number(), kLifelineNumber}});
  killOnHangUp(lifeline.reader, id_);
  limitFiles(id_, limits);
  input_ = std::move(input.writer);
  inputReader_ = std::move(input.reader);
  output_ = std::move(output.reader);
  errors_ = std::move(errors.reader);
  lifeline_ = std::move(lifeline.writer);
  fcntl(input_.number(), F_SETFL, O_NONBLOCK);
  fcntl(output_.number(), F_SETFL, O_NONBLOCK);
  fcntl(errors_.number(), F_SETFL, O_NONBLOCK);
  // Where the kernel lacks this, an exit is noticed a period later.
  exitNotice_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
  meter_ = Meter(id_, limits);
}

Child::~Child() {
  if (!ending_) end(std::nullopt);
}

void Child::beginTask(const Limits& limits) {
  receiveLog();
  log_.clear();
  meter_ = Meter(id_, limits);
}

void Child::send(std::string_view bytes) {
  unsent_ += bytes;
  flushInput();
}

void Child::finishInput() {
  inputFinished_ = true;
  flushInput();
}

void Child::flushInput() {
  if (!unsent_.empty()) {
    const ssize_t count = write(input_.number(), unsent_.data(), unsent_.size());
    if (count > 0) unsent_.erase(0, count);
  }
  if (unsent_.empty() && inputFinished_) input_.close();
}

bool Child::receive(Descriptor& from, std::string& into) {
  if (!from.isOpen()) return false;
  std::array<char, 64 << 10> buffer; // NOLINT(*-member-init): filled by the call below.
  const ssize_t count = ::read(from.number(), buffer.data(), buffer.size());
  if (count == 0) from.close();
  if (count <= 0) return false;
  into.append(buffer.data(), count);
  meter_.countOutput(count);
  return true;
}

void Child::receiveLog() {
  if (receive(errors_, log_) && log_.size() > 2 * kLogBytes) log_.erase(0, log_.size() - kLogBytes);
}

bool Child::read(std::string& output) {
  const std::size_t known = output.size();
  while (readBriefly(output)) {
    if (output.size() != known) return true;
  }
  return false;
}

void Child::heedInterrupts() {
  try {
    throwIfInterrupted();
    ir::Watch::poll();
  } catch (...) {
    // Nobody will read its answer. After a signal, its owner may want to ask it to stop first.
    if (!ending_ && pendingInterrupt() == 0) end(std::nullopt);
    throw;
  }
}

bool Child::readBriefly(std::string& output) {
  heedInterrupts();
  if (!ending_) {
    if (const std::optional<Excess> excess = meter_.check()) end(excess);
  }
  if (!ending_) {
    std::array<pollfd, 4> watched = {{{output_.number(), POLLIN, 0},
                                      {errors_.number(), POLLIN, 0},
                                      {unsent_.empty() ? -1 : input_.number(), POLLOUT, 0},
                                      {exitNotice_.number(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), Meter::kPeriod.count());
    if (watched[2].revents != 0) flushInput();
    if (watched[1].revents != 0) receiveLog();
    if (watched[0].revents != 0 && receive(output_, output)) return true;
    if (!hasExited()) return true;
    end(std::nullopt);
    // The same signal may have ended it, which says nothing of the program that it was given.
    if (ending_->wasKilledFromOutside()) throwIfInterrupted();
  }
  // What is left fits one read. A child that left the group must not keep this going.
  receiveLog();
  const bool more = receive(output_, output);
  output_.close();
  return more;
}

void Child::stopAll(std::span<Child* const> children, std::chrono::milliseconds patience) {
  const auto isRunning = [](const Child* child) { return !child->ending_ && !child->hasExited(); };
  for (const Child* child : children) {
    if (isRunning(child)) kill(child->id_, SIGINT);
  }
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (std::ranges::any_of(children, isRunning) && std::chrono::steady_clock::now() < deadline) {
    std::string unwanted;
    for (Child* child : children) child->receive(child->output_, unwanted);
    if (unwanted.empty()) poll(nullptr, 0, 5);
  }
  for (Child* child : children) {
    if (child->ending_) continue;
    if (isRunning(child)) releaseSharedMemoryOf(child->id_);
    child->end(std::nullopt);
  }
}

bool Child::hasExited() const {
  siginfo_t info{};
  return waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void Child::end(std::optional<Excess> excess) {
  // The leader is not yet reaped, so its number cannot have gone to another process.
  const std::vector<int> family = hasExited() ? std::vector<int>() : familyOf(id_);
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  for (const int member : family) kill(member, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  for (const int stray : readersOf(lifeline_, kLifelineNumber)) kill(stray, SIGKILL);
  ending_ = {.excess = excess,
             .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
             .exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 0};
  if (ending_->signal == SIGXFSZ) ending_->excess = Excess::Output;
}

Captured capture(const std::vector<std::string>& command, std::string_view input,
                 const Limits& limits) {
  Child child(command, limits);
  child.send(input);
  child.finishInput();
  std::string output;
  while (child.read(output)) {
  }
  return {.ending = child.ending(), .output = std::move(output), .log = child.log()};
}

} // namespace passproof::fuzz
