#include "passproof/fuzz/languages/slang/file_check.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <regex>
#include <utility>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz::slang {
namespace {

constexpr std::size_t kLongestPattern = 200;
constexpr std::size_t kMostChecks = 10'000;

std::string expressionOf(std::string_view pattern) {
  std::string expression;
  while (!pattern.empty()) {
    std::size_t end = pattern.starts_with("{{") ? pattern.find("}}") : std::string_view::npos;
    if (end == std::string_view::npos) {
      if (contains("\\^$.|?*+()[]{}", pattern.substr(0, 1))) expression += '\\';
      expression += pattern.front();
      pattern.remove_prefix(1);
      continue;
    }
    while (pattern.substr(end + 2).starts_with('}')) ++end;
    expression.append("(?:").append(pattern.substr(2, end - 2)).append(")");
    pattern.remove_prefix(end + 2);
  }
  return expression;
}

bool areClose(const std::string& line, const std::string& expected) {
  char* end = nullptr;
  const double wanted = std::strtod(expected.c_str(), &end);
  const double value = std::strtod(line.c_str(), nullptr);
  return contains(line, ".") && end != expected.c_str() && (*end == '\0' || *end == '{') &&
         std::fabs(value - wanted) <= 1e-4 * std::max(std::fabs(value), 1.0);
}

bool passes(const CheckLine& check, const std::string& line) try {
  if (!check.isAbsent && areClose(line, check.pattern)) return true;
  if (check.isWhole) return line == check.pattern;
  if (!contains(check.pattern, "{{")) return contains(line, check.pattern);
  return std::regex_search(line, std::regex(expressionOf(check.pattern)));
} catch (const std::regex_error&) {
  return !check.isAbsent;
}

} // namespace

std::vector<CheckLine> checkLinesIn(std::string_view source, std::string_view prefix) {
  std::vector<CheckLine> checks;
  for (const std::string& line : split(source, '\n')) {
    const std::size_t at = line.find(prefix);
    const std::size_t colon = line.find(':', at);
    if (colon == std::string::npos || at == 0 || !contains(" \t/*", line.substr(at - 1, 1)))
      continue;
    const std::string kind = line.substr(at + prefix.size(), colon - at - prefix.size());
    const std::string pattern(trim(line.substr(colon + 1)));
    if (kind == "-SAME" || kind == "-EMPTY" || pattern.size() > kLongestPattern ||
        contains(pattern, "[["))
      return {};
    if (kind == "-NOT") checks.push_back({.pattern = pattern, .isAbsent = true});
    const bool counts = kind.starts_with("-COUNT-");
    if (!counts && !kind.empty() && kind != "-NEXT" && kind != "-DAG" && kind != "-LABEL") continue;
    const std::size_t times = counts ? std::strtoul(kind.substr(7).c_str(), nullptr, 10) : 1;
    if (times > kMostChecks - checks.size()) return {};
    checks.insert(checks.end(), times, {pattern, kind == "-NEXT", kind == "-DAG"});
  }
  // Where lines of any order end is not known, so neither is where an absence would start.
  const bool isMixed = std::ranges::any_of(checks, &CheckLine::isAbsent) &&
                       std::ranges::any_of(checks, &CheckLine::isUnordered);
  return isMixed ? std::vector<CheckLine>() : checks;
}

const CheckLine* firstFailing(const std::vector<CheckLine>& checks,
                              const std::vector<std::string>& lines) {
  auto next = lines.begin();
  const auto find = [&](const CheckLine& check, auto end) {
    return std::find_if(next, end, [&](const std::string& line) { return passes(check, line); });
  };
  std::vector<const CheckLine*> absent;
  const auto presentBefore = [&](auto end) -> const CheckLine* {
    for (const CheckLine* check : std::exchange(absent, {})) {
      if (find(*check, end) != end) return check;
    }
    return nullptr;
  };
  for (const CheckLine& check : checks) {
    if (check.isAbsent) {
      absent.push_back(&check);
      continue;
    }
    const auto end = check.isNext && next != lines.end() ? next + 1 : lines.end();
    const auto found = find(check, end);
    if (found == end) return &check;
    if (const CheckLine* present = presentBefore(found)) return present;
    if (!check.isUnordered) next = found + 1;
  }
  return presentBefore(lines.end());
}

} // namespace passproof::fuzz::slang
