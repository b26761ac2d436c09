#include "passproof/fuzz/findings/cause_line.h"

#include <fmt/core.h>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {

std::string verdictAndPass(oracle::Verdict verdict, const std::string& pass) {
  return fmt::format("{} in {}", oracle::nameOf(verdict), pass);
}

bool namesVerdictAndPass(std::string_view line) {
  const std::vector<std::string> words = split(trim(line), ' ');
  return words.size() == 3 && words[1] == "in" &&
         oracle::isFault(oracle::findVerdict(words[0]).value_or(oracle::Verdict::Error));
}

std::string causeLineOf(const Result& fault) {
  const Signature signature = signatureOf(fault);
  return std::string(trim(fmt::format("{} ({}) {}", verdictAndPass(fault.verdict(), fault.pass),
                                      describe(signature.rewrite), signature.symptom)));
}

std::string withHash(const std::string& line) {
  constexpr unsigned kLetters = 12;
  // FNV-1a, which is the same in every build.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : line) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  std::string letters;
  for (; letters.size() < kLetters; hash /= 26) letters += static_cast<char>('a' + (hash % 26));
  return std::string(kHashMark) + letters + " " + line;
}

std::string_view withoutHash(std::string_view line) {
  return line.starts_with(kHashMark) ? line.substr(line.find(' ') + 1) : line;
}

std::optional<Signature> parseCauseLine(std::string_view line, const std::string& compiler) {
  const std::size_t open = line.find('(');
  const std::size_t close = line.find(')', open);
  if (close == std::string_view::npos || !namesVerdictAndPass(line.substr(0, open))) {
    return std::nullopt;
  }
  const std::vector<std::string> words = split(trim(line.substr(0, open)), ' ');
  return Signature{.compiler = compiler,
                   .pass = words[2],
                   .kind = kindOf(oracle::findVerdict(words[0]).value()),
                   .symptom = std::string(trim(line.substr(close + 1))),
                   .rewrite = parseRewrite(line.substr(open + 1, close - open - 1))};
}

} // namespace passproof::fuzz
