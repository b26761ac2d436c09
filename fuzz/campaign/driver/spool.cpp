#include "passproof/fuzz/campaign/driver/spool.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/fuzz/support/wire.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::size_t kMostBarred = 4096;
constexpr std::size_t kMostWaiting = 64;

/// A slot's first byte. The input follows, in a frame.
enum class Stage : char { Idle = 'i', Begun = 'b', Decoded = 'd' };

std::string stepsPath(const std::string& folder) {
  return folder + "/steps";
}

std::string slotsPath(const std::string& folder) {
  return folder + "/slots";
}

std::string barPath(const std::string& folder, std::string_view input) {
  return folder + "/barred/" + nameOfInput(input);
}

void requireWritten(ssize_t count, std::size_t wanted) {
  if (count == static_cast<ssize_t>(wanted)) return;
  throw ir::Error(fmt::format("cannot write to the spool: {}", std::strerror(errno)));
}

void writeSlot(const Descriptor& slot, Stage stage, std::string_view rest = {}) {
  const std::string bytes = std::string(1, static_cast<char>(stage)).append(rest);
  requireWritten(pwrite(slot.number(), bytes.data(), bytes.size(), 0), bytes.size());
}

// Steps are only counted, and come by the thousand each second. So each is three bytes, and then
// its pass up to a zero.

std::string spellSteps(std::span<const Step> steps) {
  std::string bytes;
  for (const Step& step : steps) {
    bytes += {static_cast<char>(step.judgement.verdict), static_cast<char>(step.judgement.reason),
              static_cast<char>(step.changed)};
    bytes.append(step.pass).push_back('\0');
  }
  return wire::frame(bytes);
}

Result resultOfSteps(const std::string& bytes) {
  Result result{.file = "an engine input"};
  for (std::size_t at = 0; at + 3 < bytes.size(); at += 4 + result.steps.back().pass.size()) {
    result.steps.push_back({.pass = bytes.c_str() + at + 3,
                            .judgement = {.verdict = static_cast<oracle::Verdict>(bytes[at]),
                                          .reason = static_cast<oracle::Reason>(bytes[at + 1])},
                            .changed = bytes[at + 2] != 0});
  }
  if (result.steps.empty()) {
    result.judgement = {.verdict = oracle::Verdict::Unsupported,
                        .reason = oracle::Reason::NotLowered};
  }
  return result;
}

/// A target locks its slot before it writes to it.
bool isAbandoned(const std::string& slot) {
  const Descriptor file(open(slot.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  return fstat(file.number(), &status) == 0 && status.st_size > 0 &&
         flock(file.number(), LOCK_SH | LOCK_NB) == 0;
}

} // namespace

std::string nameOfInput(std::string_view bytes) {
  return checksumOf(bytes);
}

SpoolWriter::SpoolWriter(std::string folder)
    : folder_(std::move(folder)),
      steps_(open(stepsPath(folder_).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)) {}

bool SpoolWriter::begin(std::string_view input) {
  if (access(barPath(folder_, input).c_str(), F_OK) == 0) return false;
  if (!slot_.isOpen()) {
    std::string path = slotsPath(folder_) + "/XXXXXX";
    slot_ = Descriptor(mkostemp(path.data(), O_CLOEXEC));
    flock(slot_.number(), LOCK_EX);
  }
  writeSlot(slot_, Stage::Begun, wire::frame(input));
  return true;
}

void SpoolWriter::noteDecoded() {
  writeSlot(slot_, Stage::Decoded);
}

void SpoolWriter::acquit(std::span<const Step> steps) {
  // In one write, so that the reports of several jobs do not mix.
  const std::string bytes = spellSteps(steps);
  requireWritten(write(steps_.number(), bytes.data(), bytes.size()), bytes.size());
  writeSlot(slot_, Stage::Idle);
}

bool SpoolWriter::isBackedUp() const {
  std::size_t waiting = 0;
  for (const std::string& slot : filesUnder(slotsPath(folder_))) {
    if (isAbandoned(slot) && ++waiting == kMostWaiting) return true;
  }
  return false;
}

Spool::Spool(std::string folder) : folder_(std::move(folder)) {
  makeFolder(slotsPath(folder_));
  makeFolder(folder_ + "/barred");
  writeFile(stepsPath(folder_), "");
  steps_ = Descriptor(open(stepsPath(folder_).c_str(), O_RDWR | O_CLOEXEC));
}

std::vector<Result> Spool::takeAcquitted() {
  std::vector<Result> results;
  std::array<char, 16 << 10> buffer{};
  for (ssize_t count = 0; (count = read(steps_.number(), buffer.data(), buffer.size())) > 0;) {
    stepsRead_ += count;
    unread_.append(buffer.data(), count);
    while (const auto steps = wire::takeFrame(unread_)) results.push_back(resultOfSteps(*steps));
  }
  // Gives back the disk space of what has been read, where the file system can.
  if (!results.empty()) {
    fallocate(steps_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, stepsRead_);
  }
  return results;
}

std::optional<Suspect> Spool::takeSuspect() {
  for (const std::string& path : filesUnder(slotsPath(folder_))) {
    if (!isAbandoned(path)) continue;
    std::string bytes = readFile(path);
    unlink(path.c_str());
    const auto stage = static_cast<Stage>(bytes.front());
    std::optional<std::string> input = wire::takeFrame(bytes.erase(0, 1));
    if (stage == Stage::Idle || !input) continue;
    bar(*input);
    return Suspect{.input = std::move(*input), .wasDecoded = stage == Stage::Decoded};
  }
  return std::nullopt;
}

void Spool::bar(std::string_view input) {
  writeFile(barred_.emplace_back(barPath(folder_, input)), "");
  if (barred_.size() <= kMostBarred) return;
  unlink(barred_.front().c_str());
  barred_.pop_front();
}

} // namespace passproof::fuzz
