#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The outcome of `gate` or `check`, as CI systems read it. Text from programs and compilers stays
// text.

namespace passproof::fuzz {

struct TestCase {
  enum class Status : std::uint8_t { Passed, Skipped, Failed, Error, Gone };

  std::string suite;
  std::string name;
  Status status = Status::Passed;
  /// One line, and the rest.
  std::string message;
  std::string detail;
  /// The file that it is about, if there is one, and its line if that is known.
  std::string file;
  unsigned line = 0;
  /// Empty if it is about no one program.
  std::string verdict;
  /// An earlier case has the same fault.
  bool repeats = false;

  /// Whether it gets an annotation.
  [[nodiscard]] bool isNews() const {
    return status != Status::Passed && status != Status::Skipped && !repeats;
  }
};

/// The cases of one suite are neighbours.
std::string junitOf(std::string_view command, const std::vector<TestCase>& cases);

/// Workflow commands for GitHub Actions: an error for each distinct failure, and a warning for each
/// known fault that is gone.
std::string annotationsOf(const std::vector<TestCase>& cases);

/// SARIF 2.1.0, with a result for each case that has an annotation.
std::string sarifOf(const std::vector<TestCase>& cases, std::string_view version);

/// Markdown for a job's summary page.
std::string summaryOf(std::string_view command, const std::vector<TestCase>& cases);

} // namespace passproof::fuzz
