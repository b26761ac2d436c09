#include "passproof/fuzz/report/ci_report.h"

#include <algorithm>
#include <span>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

using Status = TestCase::Status;

/// Without the characters that XML has no way to write.
std::string xmlText(const std::string& text) {
  std::string clean = asUtf8(printable(text));
  for (const std::string_view barred : {"\ufffe", "\uffff"}) {
    for (std::size_t at = 0; (at = clean.find(barred, at)) != std::string::npos;)
      clean.replace(at, barred.size(), "?");
  }
  return clean;
}

const char* elementOf(Status status) {
  if (status == Status::Failed) return "failure";
  return status == Status::Error ? "error" : "skipped";
}

pugi::xml_node addGroup(pugi::xml_node parent, const char* element, const std::string& name,
                        std::span<const TestCase> cases) {
  const auto count = [&](Status status) {
    return std::ranges::count(cases, status, &TestCase::status);
  };
  pugi::xml_node group = parent.append_child(element);
  group.append_attribute("name") = name.c_str();
  group.append_attribute("tests") = cases.size();
  group.append_attribute("failures") = count(Status::Failed);
  group.append_attribute("errors") = count(Status::Error);
  group.append_attribute("skipped") = count(Status::Skipped) + count(Status::Gone);
  return group;
}

void addCase(pugi::xml_node suite, const TestCase& one) {
  pugi::xml_node row = suite.append_child("testcase");
  row.append_attribute("classname") = ("passproof." + one.suite).c_str();
  row.append_attribute("name") = xmlText(one.name).c_str();
  if (one.status == Status::Passed) return;
  pugi::xml_node outcome = row.append_child(elementOf(one.status));
  outcome.append_attribute("message") = xmlText(one.message).c_str();
  outcome.text() = xmlText(one.detail).c_str();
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
  pugi::xml_document document;
  const pugi::xml_node all =
      addGroup(document.root(), "testsuites", fmt::format("passproof {}", command), cases);
  for (auto first = cases.begin(); first != cases.end();) {
    const auto last = std::find_if(first, cases.end(),
                                   [&](const TestCase& one) { return one.suite != first->suite; });
    const pugi::xml_node suite = addGroup(all, "testsuite", first->suite, {first, last});
    for (; first != last; ++first) addCase(suite, *first);
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return std::move(xml).str();
}

std::string summaryOf(std::string_view command, const std::vector<TestCase>& cases) {
  // GitHub takes a megabyte at most.
  constexpr std::size_t kMostShown = 50;
  constexpr std::size_t kLongestDetail = 2000;
  const auto count = [&](Status status) {
    return std::ranges::count(cases, status, &TestCase::status);
  };
  std::string page =
      fmt::format("## passproof {}\n\n| Passed | Failed | Errors | Skipped |\n|---|---|---|---|\n| "
                  "{} | {} | {} | {} |\n",
                  command, count(Status::Passed), count(Status::Failed), count(Status::Error),
                  count(Status::Skipped) + count(Status::Gone));
  std::size_t news = 0;
  for (const TestCase& one : cases) {
    if (!one.isNews() || news++ >= kMostShown) continue;
    // Markdown leaves the inside of this element alone.
    pugi::xml_document block;
    const std::string detail =
        (one.detail.empty() ? one.message : one.detail).substr(0, kLongestDetail);
    block.append_child("pre").text() = xmlText(one.name + "\n" + detail).c_str();
    std::ostringstream html;
    block.save(html, "", pugi::format_raw | pugi::format_no_declaration);
    page += "\n" + std::move(html).str() + "\n";
  }
  if (news > kMostShown) page += fmt::format("\n{} more are in the log.\n", news - kMostShown);
  return page;
}

std::string annotationsOf(const std::vector<TestCase>& cases) {
  constexpr std::string_view kInMessage = "%\r\n";
  constexpr std::string_view kInProperty = "%\r\n:,";
  std::string commands;
  for (const TestCase& one : cases) {
    if (!one.isNews()) continue;
    std::string place = one.file.empty() ? "" : "file=" + commandText(one.file, kInProperty) + ",";
    if (one.line != 0) place += fmt::format("line={},", one.line);
    commands +=
        fmt::format("::{} {}title={}::{}\n", one.status == Status::Gone ? "warning" : "error",
                    place, commandText(one.message, kInProperty),
                    commandText(one.detail.empty() ? one.message : one.detail, kInMessage));
  }
  return commands;
}

} // namespace passproof::fuzz
