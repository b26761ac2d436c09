#include "passproof/fuzz/support/nesting.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "passproof/ir/limits.h"

namespace passproof::fuzz {
namespace {

/// The length of the comment or string that `text` starts with, or else 1.
std::size_t lengthOfPiece(std::string_view text) {
  std::size_t end = 1;
  if (text.starts_with("//")) {
    end = text.find('\n');
  } else if (text.starts_with("/*")) {
    end = text.find("*/");
  } else if (text.starts_with('"')) {
    while (end < text.size() && text[end] != '"' && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    ++end;
  }
  return std::min(end, text.size());
}

} // namespace

void requireModestJson(std::string_view text) {
  constexpr std::size_t kMostValues = 10'000'000;
  // An object that keeps its order searches its keys one by one.
  constexpr std::size_t kMostKeys = 4096;
  std::vector<std::size_t> keys = {0};
  std::size_t values = 0;
  ir::Position position{.line = 1};
  bool inString = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '\n') ++position.line;
    if (character == '\\') ++at;
    if (character == '"') inString = !inString;
    if (inString) continue;
    if (character == '[' || character == '{') keys.push_back(0);
    if ((character == ']' || character == '}') && keys.size() > 1) keys.pop_back();
    if (keys.size() - 1 > ir::kDeepestNesting) {
      throw ir::PastLimit(ir::kDeepestNesting, "levels of nested JSON", position);
    }
    if (character == ':' && ++keys.back() > kMostKeys) {
      throw ir::PastLimit(kMostKeys, "keys in one JSON object", position);
    }
    if ((character == ',' || character == '[' || character == '{') && ++values > kMostValues) {
      throw ir::PastLimit(kMostValues, "JSON values", position);
    }
  }
}

void requireShallowBrackets(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); at += lengthOfPiece(text.substr(at))) {
    const char character = text[at];
    if (character == '(' || character == '[' || character == '{') ++depth;
    if ((character == ')' || character == ']' || character == '}') && depth != 0) --depth;
    // Each snapshot of a dump starts afresh.
    if (text.substr(at).starts_with("\n###")) depth = 0;
    if (depth <= ir::kDeepestNesting) continue;
    const auto line = static_cast<std::uint32_t>(std::ranges::count(text.substr(0, at), '\n') + 1);
    throw ir::PastLimit(ir::kDeepestNesting, "levels of nested brackets", {.line = line});
  }
}

} // namespace passproof::fuzz
