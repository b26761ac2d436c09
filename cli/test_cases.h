#pragma once

#include "passproof/cli/session.h"
#include "passproof/fuzz/report/ci_report.h"
#include "passproof/fuzz/support/files/own_output.h"

namespace passproof::cli {

/// A program's row in a CI report. One that has an old fault, or could not be checked, is skipped.
fuzz::TestCase testCaseOf(const std::string& suite, const fuzz::Result& result,
                          const Settled& settled, const fuzz::CheckSettings& settings);

/// The rows of one run, and the files that get them.
class TestReport {
public:
  /// Until `write`, each file says that the run has not finished, so that no earlier run's stands
  /// for this one. Throws `ir::Error` if one cannot or may not be written.
  TestReport(std::string command, ReportFiles files);

  void add(fuzz::TestCase one) { cases_.push_back(std::move(one)); }
  /// Goes to standard error and into the Markdown, so it must hold no text of the user's.
  void warn(const std::string& sentence);
  /// Keeps half a run from looking like a whole one.
  void addInterruption();
  [[nodiscard]] const std::vector<fuzz::TestCase>& cases() const { return cases_; }
  void write() const;

private:
  [[nodiscard]] fuzz::TestCase unfinished(const std::string& how) const;

  void writeOthers(const std::vector<fuzz::TestCase>& cases, bool isFinal) const;

  std::string command_;
  ReportFiles files_;
  std::string warnings_;
  std::optional<fuzz::MarkupFile> file_;
  std::vector<fuzz::TestCase> cases_;
};

} // namespace passproof::cli
