#include "passproof/fuzz/driver/spool.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstring>

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/text.h"
#include "passproof/fuzz/worker/protocol.h"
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

/// In one write, so that the lines of several jobs do not mix.
void append(const Descriptor& file, const std::string& bytes) {
  if (write(file.number(), bytes.data(), bytes.size()) != static_cast<ssize_t>(bytes.size())) {
    throw ir::Error(fmt::format("cannot write to the spool: {}", std::strerror(errno)));
  }
}

Result parseSteps(std::string_view line) {
  Result result{.file = "an engine input"};
  for (const std::string& step : split(line, '\t')) {
    std::vector<std::string> fields = split(step, ' ');
    fields.resize(4);
    const auto verdict = oracle::findVerdict(fields[1]).value_or(oracle::Verdict::Error);
    result.steps.push_back(
        {.pass = fields[0],
         .judgement = {.verdict = verdict,
                       .reason = oracle::findReason(fields[3]).value_or(oracle::Reason::None)},
         .changed = fields[2] == "true"});
  }
  if (result.steps.empty()) {
    result.judgement = {.verdict = oracle::Verdict::Unsupported,
                        .reason = oracle::Reason::NotLowered};
  }
  return result;
}

Suspect parseSuspect(std::string bytes) {
  Suspect suspect;
  while (std::optional<Message> message = takeMessage(bytes)) {
    if (message->kind == Message::Kind::Order) suspect.input = message->text;
    if (message->kind == Message::Kind::Add) suspect.passes.push_back(message->text);
    if (message->kind == Message::Kind::Run) suspect.program = recognise(message->text);
  }
  return suspect;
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
  append(file_, encode({Message::Kind::Order, std::string(input)}));
}

void SpoolEntry::describe(const Program& program, const PassList& passes) {
  std::string bytes;
  for (const std::string& pass : passes) bytes += encode({Message::Kind::Add, pass});
  append(file_, bytes + encode({Message::Kind::Run, program.bytes}));
}

void SpoolEntry::acquit(const Result& result) {
  std::vector<std::string> steps;
  steps.reserve(result.steps.size());
  for (const Step& step : result.steps) {
    steps.push_back(fmt::format("{} {} {} {}", step.pass, oracle::nameOf(step.judgement.verdict),
                                step.changed, oracle::nameOf(step.judgement.reason)));
  }
  append(Descriptor(open(stepsPath(folder_).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)),
         join(steps, "\t") + "\n");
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
    partLine_.append(buffer.data(), count);
    for (std::size_t end = 0; (end = partLine_.find('\n')) != std::string::npos;) {
      results.push_back(parseSteps(std::string_view(partLine_).substr(0, end)));
      partLine_.erase(0, end + 1);
    }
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
