#include "passproof/fuzz/compilers/crash_report.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

/// What stands on its line before the words of a report.
enum class Lead : std::uint8_t {
  Nothing,
  /// Nothing, or a place in the compiler's source, such as `opt: fold.cpp:12: void f(): `.
  Place,
  /// As in `thread 'main' `.
  Thread,
  /// As in `==123==`.
  Process,
};

struct ReportForm {
  Lead lead;
  std::string_view start;
  /// What must come later on the line.
  std::string_view sequel;
};

/// The most telling come first.
constexpr std::array<ReportForm, 9> kReportForms = {{
    {Lead::Place, "assertion failed", ""},
    {Lead::Place, "Assertion ", "failed"},
    {Lead::Place, "runtime error: ", ""},
    {Lead::Nothing, "terminate called", ""},
    {Lead::Nothing, "SUMMARY: ", "Sanitizer: "},
    {Lead::Thread, "panicked at", ""},
    {Lead::Nothing, "Traceback (most recent", ""},
    // A sanitizer may be stopped before its summary.
    {Lead::Process, "==ERROR: ", "Sanitizer: "},
    {Lead::Process, "==WARNING: ", "Sanitizer: "},
}};

constexpr std::string_view kDecimalDigits = "0123456789";

bool holdsLineNumber(std::string_view text) {
  for (std::size_t colon = 0; (colon = text.find(':', colon)) != std::string_view::npos;) {
    const std::size_t end = text.find_first_not_of(kDecimalDigits, ++colon);
    if (end > colon && end < text.size() && text[end] == ':') return true;
  }
  return false;
}

bool isLead(Lead lead, std::string_view text) {
  switch (lead) {
  case Lead::Nothing: return text.empty();
  case Lead::Place:
    // A diagnostic has a place too, but then says how grave it is.
    return text.empty() ||
           (text.ends_with(": ") && holdsLineNumber(text) && !contains(text, "error: ") &&
            !contains(text, "warning: ") && !contains(text, "note: ") &&
            !contains(text, "error[") && !contains(text, "warning[") && !contains(text, "--> "));
  case Lead::Thread: return text.starts_with("thread '");
  case Lead::Process: break;
  }
  return text.size() > 2 && text.starts_with("==") &&
         text.find_first_not_of(kDecimalDigits, 2) == std::string_view::npos;
}

/// The words that make this line a report of that form; empty if it is none.
std::string_view wordsOfReport(std::string_view line, const ReportForm& form) {
  const std::size_t start = line.find(form.start);
  if (start == std::string_view::npos || !isLead(form.lead, line.substr(0, start))) return {};
  const std::size_t sequel = line.find(form.sequel, start + form.start.size());
  if (sequel == std::string_view::npos) return {};
  // With the process's number, a real report is known even if the program speaks of sanitizers.
  const std::size_t first = form.lead == Lead::Process ? 0 : start;
  return line.substr(first, sequel + form.sequel.size() - first);
}

/// A string is the same whichever of its characters are escaped.
std::string withoutBackslashes(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '\\');
  return plain;
}

std::string withoutColours(std::string_view log) {
  std::string plain;
  for (std::size_t at = 0; (at = log.find("\x1b[")) != std::string_view::npos;) {
    plain += log.substr(0, at);
    const std::size_t letter = log.find_first_not_of("0123456789;", at + 2);
    log.remove_prefix(letter == std::string_view::npos ? log.size() : letter + 1);
  }
  return plain.append(log);
}

/// As in `12 | code` and `   | ^ label`.
bool isInExcerpt(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" 0123456789"), line.size()));
  return line.starts_with('|') || line.starts_with("\u2502");
}

/// Slang ends each excerpt so, in ASCII or in box-drawing characters.
bool closesExcerpt(std::string_view line) {
  line = trim(line);
  return (line.ends_with("-'") && line.find_first_not_of('-') == line.size() - 1) ||
         (line.starts_with("\u2500") && line.ends_with("\u256f"));
}

/// Where an excerpt has no bar, a line such as `  ^~~` follows it.
bool underlinesExcerpt(std::string_view line) {
  return contains(line, "^") && line.find_first_not_of(" \t\r^~") == std::string_view::npos;
}

} // namespace

std::string withoutQuotedSource(std::string_view log) {
  const std::vector<std::string> lines = split(withoutColours(log), '\n');
  const auto lastClose = std::find_if(lines.rbegin(), lines.rend(), closesExcerpt).base();
  std::vector<std::string> own;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (isInExcerpt(*line)) {
      if (line + 1 < lastClose) line = std::find_if(line, lastClose, closesExcerpt);
    } else if (line + 1 != lines.end() && underlinesExcerpt(line[1])) {
      ++line;
    } else {
      own.push_back(*line);
    }
  }
  return join(own, "\n");
}

std::string reportOfCrash(std::string_view log, std::string_view given) {
  const std::vector<std::string> lines = split(withoutQuotedSource(log), '\n');
  const std::string quotable = withoutBackslashes(given);
  for (const ReportForm& form : kReportForms) {
    for (const std::string& line : lines) {
      const std::string_view words = wordsOfReport(line, form);
      if (!words.empty() && !contains(quotable, withoutBackslashes(words))) return line;
    }
  }
  return {};
}

} // namespace passproof::fuzz
