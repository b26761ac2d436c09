#include "passproof/fuzz/support/encoding.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/nesting.h"

namespace passproof::fuzz {
namespace {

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

std::string decodeText(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark = 0;
  if (const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status)) {
    const icu::UnicodeString text(bytes.data() + mark, size - mark, encoding);
    bytes.clear();
    text.toUTF8String(bytes);
  }
  unifyLineEnds(bytes);
  return bytes;
}

std::string asUtf8(const std::string& text) {
  std::string clean;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(clean);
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
