#include "passproof/fuzz/support/process/meter.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <string>

#include "passproof/fuzz/support/files/descriptor.h"
#include "passproof/fuzz/support/process/family.h"
#include "passproof/ir/time_limit.h"

namespace passproof::fuzz {
namespace {

/// Adds one process or thread, and perhaps the children that it has waited for. proc(5) numbers the
/// fields.
void addProcess(Usage& usage, const std::string& id, bool withChildren = true) {
  const Descriptor file(open(("/proc/" + id + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1024> buffer{};
  if (read(file.number(), buffer.data(), buffer.size() - 1) <= 0) return;
  const std::string line(buffer.data());
  // The name before this may hold anything, spaces and brackets too.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  char state = 0;
  fields >> state;
  usage.runnable = usage.runnable || state == 'R';
  double value = 0;
  for (int field = 4; field <= 24 && fields >> value; ++field) {
    if (field >= 14 && field <= (withChildren ? 17 : 15)) {
      usage.cpuSeconds += value / static_cast<double>(sysconf(_SC_CLK_TCK));
    }
    if (field == 24) usage.residentBytes += static_cast<std::uint64_t>(value) * getpagesize();
  }
}

Usage measureGroup(int group) {
  Usage usage;
  for (const int id : familyOf(group)) addProcess(usage, std::to_string(id));
  return usage;
}

} // namespace

Usage usageOfMainThread() {
  Usage usage;
  addProcess(usage, "self/task/" + std::to_string(getpid()), false);
  return usage;
}

void Meter::restartClock() {
  cpuAtStart_.reset();
  blocked_ = {};
}

std::optional<Excess> Meter::check() {
  if (outputBytes_ > limits_.outputBytes) return Excess::Output;
  const Clock::time_point now = Clock::now();
  if (now - lastSample_ < kPeriod) return std::nullopt;
  lastSample_ = now;

  const Usage usage = measureGroup(group_);
  if (usage.residentBytes >> 20U >= limits_.memoryMegabytes) return Excess::Memory;
  // A process that ends takes its time out of the sum, until its parent has waited for it.
  const double spent = std::max(usage.cpuSeconds, cpuCharged_.value_or(0));
  ir::TimeLimit::charge(spent - cpuCharged_.value_or(spent));
  cpuCharged_ = spent;
  if (!usage.runnable) ir::TimeLimit::charge(std::chrono::duration<double>(kPeriod).count());
  if (!cpuAtStart_) cpuAtStart_ = usage.cpuSeconds;
  if (usage.cpuSeconds - *cpuAtStart_ > limits_.cpuSeconds) return Excess::Cpu;
  // Counting samples, not the clock, leaves out the time that a busy machine keeps it waiting.
  if (!usage.runnable) blocked_ += kPeriod;
  if (blocked_.count() > limits_.cpuSeconds) return Excess::Blocked;
  return std::nullopt;
}

} // namespace passproof::fuzz
