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
  /// The file that it is about, if there is one.
  std::string file;
  /// An earlier case has the same fault.
  bool repeats = false;
};

/// The cases of one suite are neighbours.
std::string junitOf(std::string_view command, const std::vector<TestCase>& cases);

/// Workflow commands for GitHub Actions: an error for each distinct failure, and a warning for each
/// known fault that is gone.
std::string annotationsOf(const std::vector<TestCase>& cases);

} // namespace passproof::fuzz
