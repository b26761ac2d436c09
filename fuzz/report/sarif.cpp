#include <cctype>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "passproof/fuzz/report/ci_report.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

std::string uriOf(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool isPlain = std::isalnum(byte) != 0 || contains("/-._~", {&letter, 1});
    uri += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// In a message, brackets make a link and braces a placeholder.
std::string sarifText(const std::string& text) {
  std::string plain;
  for (const char letter : printable(text)) {
    if (letter == '[' || letter == ']' || letter == '\\') plain += '\\';
    if (letter == '{' || letter == '}') plain += letter;
    plain += letter;
  }
  return plain;
}

nlohmann::json sarifResultOf(const TestCase& one, const std::string& rule) {
  nlohmann::json place = {
      {"artifactLocation", {{"uri", uriOf(one.file.empty() ? one.name : one.file)}}}};
  if (one.line != 0) place["region"] = {{"startLine", one.line}};
  return {{"ruleId", rule},
          {"level", one.status == TestCase::Status::Gone ? "warning" : "error"},
          {"message", {{"text", sarifText(one.detail.empty() ? one.message : one.detail)}}},
          {"locations", nlohmann::json::array({{{"physicalLocation", place}}})}};
}

} // namespace

std::string sarifOf(const std::vector<TestCase>& cases, std::string_view version) {
  nlohmann::json results = nlohmann::json::array();
  nlohmann::json rules = nlohmann::json::array();
  std::set<std::string> seen;
  for (const TestCase& one : cases) {
    if (!one.isNews()) continue;
    const std::string rule = one.verdict.empty() ? one.suite : one.verdict;
    if (seen.insert(rule).second) rules.push_back({{"id", rule}});
    results.push_back(sarifResultOf(one, rule));
  }
  const nlohmann::json driver = {{"name", "passproof"}, {"version", version}, {"rules", rules}};
  const nlohmann::json run = {{"tool", {{"driver", driver}}}, {"results", results}};
  const nlohmann::json log = {{"version", "2.1.0"}, {"runs", nlohmann::json::array({run})}};
  return log.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

} // namespace passproof::fuzz
