#include "passproof/cli/test_cases.h"

#include "passproof/fuzz/report/terminal.h"

namespace passproof::cli {

fuzz::TestCase testCaseOf(const std::string& suite, const fuzz::Result& result,
                          const Settled& settled, const fuzz::CheckSettings& settings) {
  using Status = fuzz::TestCase::Status;
  fuzz::TestCase one{.suite = suite, .name = result.file};
  if (settled.exitCode == 0 && fuzz::Policy().exitCode(result) == 0) return one;
  const fuzz::Result& decisive = settled.later ? *settled.later : result;
  one.status = settled.exitCode == 2 ? Status::Error : Status::Skipped;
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

TestReport::TestReport(std::string command, const std::string& path)
    : command_(std::move(command)) {
  if (path.empty()) return;
  file_.emplace(path, "<testsuites name=\"passproof gate\"");
  if (!file_->isStream()) file_->write(fuzz::junitOf(command_, {unfinished("did not finish")}));
}

void TestReport::addInterruption() {
  cases_.push_back(unfinished("was interrupted"));
}

void TestReport::write() const {
  if (file_) file_->write(fuzz::junitOf(command_, cases_));
}

fuzz::TestCase TestReport::unfinished(const std::string& how) const {
  return {.suite = command_,
          .name = "finished",
          .status = fuzz::TestCase::Status::Error,
          .message = "the " + command_ + " " + how};
}

} // namespace passproof::cli
