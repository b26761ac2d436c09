#include "passproof/fuzz/gate/ci_report.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "passproof/fuzz/report/json.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

using Status = TestCase::Status;

std::string xmlText(const std::string& text) {
  const std::string clean = asUtf8(printable(text));
  std::string xml;
  for (std::size_t at = 0; at < clean.size(); ++at) {
    const std::string_view rest = std::string_view(clean).substr(at);
    if (rest.starts_with("\xef\xbf\xbe") || rest.starts_with("\xef\xbf\xbf")) {
      // XML has no way to write these two.
      xml += '?';
      at += 2;
    } else if (contains("<>&\"", rest.substr(0, 1))) {
      xml += fmt::format("&#{};", int{rest[0]});
    } else {
      xml += rest[0];
    }
  }
  return xml;
}

const char* elementOf(Status status) {
  if (status == Status::Failed) return "failure";
  return status == Status::Error ? "error" : "skipped";
}

std::string countsOf(std::span<const TestCase> cases) {
  const auto count = [&](Status status) {
    return std::ranges::count(cases, status, &TestCase::status);
  };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", cases.size(),
                     count(Status::Failed), count(Status::Error),
                     count(Status::Skipped) + count(Status::Gone));
}

std::string xmlOf(const TestCase& one) {
  const std::string start = fmt::format(R"(    <testcase classname="passproof.{}" name="{}")",
                                        one.suite, xmlText(one.name));
  if (one.status == Status::Passed) return start + "/>\n";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start,
                     elementOf(one.status), xmlText(one.message), xmlText(one.detail));
}

std::string commandText(const std::string& text, std::string_view reserved) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool isReserved = reserved.find(letter) != std::string_view::npos;
    escaped += isReserved ? fmt::format("%{:02X}", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

} // namespace

std::string junitOf(std::string_view command, const std::vector<TestCase>& cases) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"passproof {}\" {}>\n",
      command, countsOf(cases));
  for (auto first = cases.begin(); first != cases.end();) {
    const auto last = std::find_if(first, cases.end(),
                                   [&](const TestCase& one) { return one.suite != first->suite; });
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", first->suite, countsOf({first, last}));
    for (; first != last; ++first) xml += xmlOf(*first);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

std::string annotationsOf(const std::vector<TestCase>& cases) {
  constexpr std::string_view kInMessage = "%\r\n";
  constexpr std::string_view kInProperty = "%\r\n:,";
  std::string commands;
  for (const TestCase& one : cases) {
    if (one.status == Status::Passed || one.status == Status::Skipped || one.repeats) continue;
    commands +=
        fmt::format("::{} {}title={}::{}\n", one.status == Status::Gone ? "warning" : "error",
                    one.file.empty() ? "" : "file=" + commandText(one.file, kInProperty) + ",",
                    commandText(one.message, kInProperty),
                    commandText(one.detail.empty() ? one.message : one.detail, kInMessage));
  }
  return commands;
}

} // namespace passproof::fuzz
