#include "passproof/cli/test_cases.h"

#include <fmt/core.h>

#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {

fuzz::TestCase testCaseOf(const std::string& suite, const fuzz::Result& result,
                          const Settled& settled, const fuzz::CheckSettings& settings) {
  using Status = fuzz::TestCase::Status;
  fuzz::TestCase one{.suite = suite, .name = result.file};
  if (settled.exitCode == 0 && fuzz::Policy().exitCode(result) == 0) return one;
  const fuzz::Result& decisive = settled.later ? *settled.later : result;
  one.status = settled.exitCode == 2 ? Status::Error : Status::Skipped;
  one.verdict = oracle::nameOf(decisive.verdict());
  one.message = fuzz::headline(decisive);
  one.detail = fuzz::describe(decisive);
  if (!settled.recorded) return one;
  const fuzz::Finding& finding = settled.recorded->finding;
  if (finding.known) {
    if (!settled.later) one.message = "not new: " + one.message;
    return one;
  }
  one.status = Status::Failed;
  one.repeats = !settled.recorded->fault;
  if (!finding.path.empty()) {
    one.detail += "  repeat it: " + fuzz::commandFor("repro", finding, settings);
  }
  return one;
}

TestReport::TestReport(std::string command, ReportFiles files)
    : command_(std::move(command)), files_(std::move(files)) {
  const std::vector<fuzz::TestCase> begun = {unfinished("did not finish")};
  if (!files_.junit.empty()) file_.emplace(files_.junit, "<testsuites name=\"passproof gate\"");
  writeOthers(begun, false);
  if (file_ && !file_->isStream()) file_->write(fuzz::junitOf(command_, begun));
}

void TestReport::writeOthers(const std::vector<fuzz::TestCase>& cases, bool isFinal) const {
  const auto write = [isFinal](const std::string& path, const std::string& text,
                               std::string_view sign) {
    // What goes to a stream cannot be taken back.
    if (path.empty() || (!isFinal && fuzz::namesStream(path))) return;
    fuzz::writeOwnOutput(path, text,
                         [sign](std::string_view old) { return fuzz::contains(old, sign); });
  };
  write(files_.sarif, fuzz::sarifOf(cases, files_.version), R"("name": "passproof")");
  write(files_.summary, fuzz::summaryOf(command_, cases) + warnings_, "## passproof ");
  write(files_.annotations, fuzz::annotationsOf(cases), "title=");
}

void TestReport::warn(const std::string& sentence) {
  fmt::print(stderr, "warning: {}\n", sentence);
  warnings_ += "\n**Warning:** " + sentence + ".\n";
}

void TestReport::addInterruption() {
  cases_.push_back(unfinished("was interrupted"));
}

void TestReport::write() const {
  if (file_) file_->write(fuzz::junitOf(command_, cases_));
  writeOthers(cases_, true);
}

fuzz::TestCase TestReport::unfinished(const std::string& how) const {
  return {.suite = command_,
          .name = "finished",
          .status = fuzz::TestCase::Status::Error,
          .message = "the " + command_ + " " + how};
}

} // namespace passproof::cli
