#include "passproof/fuzz/campaign/driver/spool.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstring>

#include <fmt/core.h>

#include "passproof/fuzz/check/wire_types.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::size_t kMostBarred = 4096;

std::string stepsPath(const std::string& folder) {
  return folder + "/steps";
}

std::string inputsPath(const std::string& folder) {
  return folder + "/inputs";
}

/// In one write, so that the reports of several jobs do not mix.
void append(const Descriptor& file, const std::string& bytes) {
  if (write(file.number(), bytes.data(), bytes.size()) != static_cast<ssize_t>(bytes.size())) {
    throw ir::Error(fmt::format("cannot write to the spool: {}", std::strerror(errno)));
  }
}

Result resultOfSteps(std::vector<Step> steps) {
  Result result{.file = "an engine input", .steps = std::move(steps)};
  if (result.steps.empty()) {
    result.judgement = {.verdict = oracle::Verdict::Unsupported,
                        .reason = oracle::Reason::NotLowered};
  }
  return result;
}

/// Its file has the input, then the passes and the program if the target got so far.
Suspect parseSuspect(std::string bytes) {
  // A braced list is evaluated in order.
  return {.input = wire::take<std::string>(bytes).value_or(""),
          .passes = wire::take<PassList>(bytes).value_or(PassList()),
          .program = wire::take<Program>(bytes)};
}

bool holdsSuspect(const Descriptor& file) {
  struct stat status{};
  const auto isFilled = [&] {
    return fstat(file.number(), &status) == 0 && status.st_size > 0 && status.st_nlink > 0;
  };
  // It may have been withdrawn between the first look and the lock.
  return isFilled() && flock(file.number(), LOCK_EX | LOCK_NB) == 0 && isFilled();
}

} // namespace

std::string nameOfInput(std::string_view bytes) {
  return checksumOf(bytes);
}

SpoolEntry::SpoolEntry(std::string folder, std::string_view input)
    : folder_(std::move(folder)), path_(inputsPath(folder_) + "/" + nameOfInput(input)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) {
  if (!isFresh()) return;
  flock(file_.number(), LOCK_EX);
  append(file_, wire::encode(input));
}

void SpoolEntry::describe(const Program& program, const PassList& passes) {
  append(file_, wire::encode(passes) + wire::encode(program));
}

void SpoolEntry::acquit(const Result& result) {
  std::vector<Step> steps = result.steps;
  // They are only counted.
  for (Step& step : steps)
    step.judgement = {.verdict = step.judgement.verdict, .reason = step.judgement.reason};
  append(Descriptor(open(stepsPath(folder_).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)),
         wire::encode(steps));
  unlink(path_.c_str());
}

Spool::Spool(std::string folder) : folder_(std::move(folder)) {
  makeFolder(inputsPath(folder_));
  writeFile(stepsPath(folder_), "");
  steps_ = Descriptor(open(stepsPath(folder_).c_str(), O_RDWR | O_CLOEXEC));
}

std::vector<Result> Spool::takeAcquitted() {
  std::vector<Result> results;
  std::array<char, 16 << 10> buffer{};
  for (ssize_t count = 0; (count = read(steps_.number(), buffer.data(), buffer.size())) > 0;) {
    stepsRead_ += count;
    unread_.append(buffer.data(), count);
    while (auto steps = wire::take<std::vector<Step>>(unread_))
      results.push_back(resultOfSteps(std::move(*steps)));
  }
  // Gives back the disk space of what has been read, where the file system can.
  if (!results.empty()) {
    fallocate(steps_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, stepsRead_);
  }
  return results;
}

std::optional<Suspect> Spool::takeSuspect() {
  for (const std::string& path : filesUnder(inputsPath(folder_))) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!holdsSuspect(file)) continue;
    Suspect suspect = parseSuspect(readFile(path));
    writeFile(path, "");
    barred_.push_back(path);
    if (barred_.size() > kMostBarred) {
      unlink(barred_.front().c_str());
      barred_.pop_front();
    }
    return suspect;
  }
  return std::nullopt;
}

} // namespace passproof::fuzz
