#include "passproof/fuzz/files/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/ir/limits.h"

namespace passproof::fuzz {
namespace {

using namespace std::string_view_literals;

struct MarkedEncoding {
  std::string_view mark;
  const char* name;
};

/// The first starts as UTF-16LE does.
constexpr std::array<MarkedEncoding, 4> kWideEncodings = {{{"\xff\xfe\0\0"sv, "UTF-32LE"},
                                                           {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                                           {"\xff\xfe", "UTF-16LE"},
                                                           {"\xfe\xff", "UTF-16BE"}}};
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

std::string toUtf8(std::string& bytes, const char* encoding, bool isWholeFile) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw ir::Error(fmt::format("this system cannot decode {}; save it as UTF-8", encoding));
  }
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0 && isWholeFile) {
    throw ir::Error(fmt::format("it starts as {} text, but byte {} is no such character", encoding,
                                bytes.size() - unread));
  }
  text.resize(text.size() - room);
  return text;
}

/// Carriage returns before a line feed go with it; any other ends a line by itself.
void unifyLineEnds(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size();) {
    if (text[at] != '\r') {
      text[kept++] = text[at++];
      continue;
    }
    const std::size_t end = std::min(text.find_first_not_of('\r', at), text.size());
    if (text[end] == '\n') at = end;
    for (; at < end; ++at) text[kept++] = '\n';
  }
  text.resize(kept);
}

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

} // namespace

std::string decodeText(std::string bytes, bool isWholeFile) {
  for (const MarkedEncoding& encoding : kWideEncodings) {
    if (!bytes.starts_with(encoding.mark)) continue;
    bytes = toUtf8(bytes, encoding.name, isWholeFile);
    break;
  }
  if (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  unifyLineEnds(bytes);
  return bytes;
}

std::string readText(const std::string& path) {
  return decodeText(readFile(path));
}

std::string readJsonText(const std::string& path) {
  std::string text = readText(path);
  requireModestJson(text);
  return text;
}

} // namespace passproof::fuzz
