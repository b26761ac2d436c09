#include "text_case.h"

#include <algorithm>
#include <sstream>

#include "passproof/ir/error.h"

namespace passproof::tests {
namespace {

std::vector<std::string> tokensOf(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == ',' || c == '[' || c == ']'; }, ' ');
  std::istringstream stream(text);
  std::vector<std::string> tokens;
  for (std::string token; stream >> token;) tokens.push_back(token);
  return tokens;
}

std::vector<std::uint32_t> wordsOf(const std::string& text) {
  std::vector<std::uint32_t> words;
  for (const std::string& token : tokensOf(text)) {
    if (token == "true" || token == "false") {
      words.push_back(token == "true" ? 1 : 0);
    } else {
      words.push_back(static_cast<std::uint32_t>(std::stoll(token, nullptr, 0)));
    }
  }
  return words;
}

/// Reads `@name(1, [2, 3]) == 6`.
TextCase::Run readRun(const std::string& line) {
  const std::size_t open = line.find('(');
  const std::size_t close = line.find(") == ");
  if (!line.starts_with('@') || open > close || close == std::string::npos) {
    throw ir::Error("expected `@name(ARGUMENTS) == RESULT`, not: " + line);
  }
  TextCase::Run run{line, line.substr(1, open - 1), {}, wordsOf(line.substr(close + 5))};
  std::string argument;
  int depth = 0;
  for (const char c : line.substr(open + 1, close - open - 1) + ",") {
    depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
    if (c != ',' || depth > 0) {
      argument += c;
    } else if (!argument.empty()) {
      const std::string key = "arg." + std::to_string(run.input.size());
      run.input[key] = wordsOf(argument);
      argument.clear();
    }
  }
  return run;
}

} // namespace

TextCase readTextCase(const std::string& text) {
  TextCase result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line.erase(0, line.find_first_not_of(' '));
    if (line == "; unchanged") result.isUnchanged = true;
    if (!line.starts_with("; ")) continue;
    const std::size_t colon = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", 2);
    if (colon == std::string::npos || line.compare(colon, 2, ": ") != 0) continue;
    const std::string directive = line.substr(2, colon - 2);
    const std::string rest = line.substr(colon + 2);
    if (directive == "passes") {
      result.passes = tokensOf(rest);
    } else if (directive == "check" || directive == "check-not") {
      result.checks.push_back({rest, directive == "check"});
    } else if (directive == "run") {
      result.runs.push_back(readRun(rest));
    } else if (directive == "error") {
      result.error = rest;
    } else {
      throw ir::Error("unknown directive: " + line);
    }
  }
  if (result.passes.empty()) throw ir::Error("the case has no `; passes:` line");
  return result;
}

std::optional<std::string> findFailedCheck(const std::vector<TextCase::Check>& checks,
                                           std::string_view output) {
  std::size_t position = 0;
  for (const TextCase::Check& check : checks) {
    if (!check.isWanted) {
      if (output.find(check.text) != std::string_view::npos) return "check-not: " + check.text;
      continue;
    }
    position = output.find(check.text, position);
    if (position == std::string_view::npos) return "check: " + check.text;
    position += check.text.size();
  }
  return std::nullopt;
}

} // namespace passproof::tests
