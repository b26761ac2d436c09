#include "passproof/fuzz/support/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace passproof::fuzz {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t index = 0; index < to.size(); ++index) {
      const std::size_t replace = diagonal + (letter == to[index] ? 0 : 1);
      diagonal =
          std::exchange(row[index + 1], std::min({replace, row[index] + 1, row[index + 1] + 1}));
    }
  }
  return row.back();
}

} // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) text += separator;
    text += part;
  }
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view lineFrom(std::string_view text, std::string_view part) {
  text.remove_prefix(std::min(text.find(part), text.size()));
  return text.substr(0, text.find('\n'));
}

std::string closestWord(std::string_view word, const std::vector<std::string>& known) {
  std::string best;
  std::size_t bestDistance = std::max<std::size_t>(2, word.size() / 3) + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance = editDistance(word, candidate);
    if (distance < bestDistance && distance < word.size()) {
      best = candidate;
      bestDistance = distance;
    }
  }
  return best;
}

std::string shellWord(std::string_view word) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,/:@%").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), isPlain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string pathArgument(const std::string& path) {
  return path.starts_with('-') ? "./" + path : path;
}

std::string shellLine(std::vector<std::string> words) {
  for (std::string& word : words) word = shellWord(word);
  return join(words, " ");
}

std::string checksumOf(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t end = 0; end < text.size();) {
    const std::string_view rest = text.substr(end);
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): within ICU's macro.
    U8_NEXT(text.data(), end, text.size(), code);
    const std::string_view bytes = rest.substr(0, rest.size() - (text.size() - end));
    const bool startsCommand =
        rest.starts_with("##[") ||
        (rest.starts_with("::") &&
         trim(std::string_view(shown).substr(shown.rfind('\n') + 1)).empty());
    const bool isUnsafe = code < 0 || u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) != 0 ||
                          (u_isISOControl(code) != 0 && code != '\n' && code != '\t');
    if (!startsCommand && !isUnsafe) {
      shown += bytes;
      continue;
    }
    for (const char byte : bytes)
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return shown;
}

} // namespace passproof::fuzz
