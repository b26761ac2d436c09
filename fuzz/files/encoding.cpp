#include "passproof/fuzz/files/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <fmt/core.h>

#include "passproof/fuzz/files/nesting.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/ir/error.h"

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
