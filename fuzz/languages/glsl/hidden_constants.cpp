#include "passproof/fuzz/languages/glsl/hidden_constants.h"

#include <map>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz::glsl {
namespace {

/// These need constants that the front end can see.
bool needsPlainConstants(std::string_view line) {
  line = trim(line);
  return line.starts_with("case ") || line.starts_with("const ") || line.starts_with('#');
}

/// Adds to `types` those of the numbers that it hides.
std::string hideNumbersIn(const std::string& line, std::set<std::string>& types) {
  static const std::regex kToken(
      // What stays: the lengths in a declarator or a constructor, and names.
      R"((?!return\b)[A-Za-z_]\w* \w+(?:\[\d+\])+|\[\](?:\[\d+\])+|[A-Za-z_]\w*)"
      R"(|(\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)(\w*))"
      R"(|(0x[\da-fA-F]+|\d+)(\w*))");
  static const std::map<std::string, std::string> kFloats = {{"", "float"}, {"lf", "double"}};
  static const std::map<std::string, std::string> kIntegers = {
      {"", "int"},        {"u", "uint"},    {"l", "int64_t"},
      {"ul", "uint64_t"}, {"s", "int16_t"}, {"us", "uint16_t"}};
  std::string hidden;
  auto rest = line.begin();
  for (std::sregex_iterator next(line.begin(), line.end(), kToken); next != std::sregex_iterator();
       ++next) {
    const std::smatch& token = *next;
    if (!token[1].matched && !token[3].matched) continue;
    const auto& bySuffix = token[1].matched ? kFloats : kIntegers;
    const auto type = bySuffix.find(token.str(token[1].matched ? 2 : 4));
    if (type == bySuffix.end()) continue;
    types.insert(type->second);
    hidden.append(rest, token[0].first)
        .append(fmt::format("hidden_{}({})", type->second, token.str()));
    rest = token[0].second;
  }
  return hidden.append(rest, line.end());
}

} // namespace

std::string withConstantsHidden(const std::string& source) {
  std::vector<std::string> lines = split(source, '\n');
  std::set<std::string> types;
  std::string* firstFunction = nullptr;
  bool isInBody = false;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    std::string& line = lines[index];
    if (line == "{" && lines[index - 1].ends_with(')')) {
      isInBody = true;
      if (firstFunction == nullptr) firstFunction = &lines[index - 1];
    }
    if (line == "}") isInBody = false;
    if (isInBody && !needsPlainConstants(line)) line = hideNumbersIn(line, types);
  }
  if (firstFunction == nullptr) return source;
  for (const std::string& type : types) {
    firstFunction->insert(0, fmt::format("{0} hidden_{0}({0} x) {{ return x; }}\n", type));
  }
  return join(lines, "\n");
}

} // namespace passproof::fuzz::glsl
