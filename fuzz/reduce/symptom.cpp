#include "passproof/fuzz/reduce/symptom.h"

#include <algorithm>
#include <array>

#include "passproof/fuzz/compilers/slang_output.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

/// `frame` is a line such as `#0 0x55 in f(int) file.cpp:1:2` or `#0 0x55 (/bin/a+0x1f)`.
std::string placeOfFrame(std::string_view frame) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  const std::size_t in = frame.find(" in ");
  if (in == std::string_view::npos) {
    const std::size_t offset = std::min(frame.find("+0x"), frame.size());
    return std::string(frame.substr(offset, frame.find(')', offset) - offset));
  }
  std::string name(frame.substr(in + 4));
  for (std::size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;) {
    name.erase(at, kAnonymous.size());
  }
  name.erase(std::min({name.find_first_of("(<"), name.find(" /"), name.size()}));
  return name.substr(name.rfind(' ') + 1);
}

bool isRuntimeFrame(std::string_view frame, std::string_view place) {
  constexpr std::array<std::string_view, 8> kStarts = {"__",   "std::", "raise",   "abort",
                                                       "free", "mem",   "gsignal", "pthread_"};
  return place.empty() || contains(frame, "/libc.so") || contains(frame, "/libstdc++") ||
         contains(frame, "/include/c++/") || contains(place, "assertionFailed") ||
         std::any_of(kStarts.begin(), kStarts.end(),
                     [&](std::string_view start) { return place.starts_with(start); });
}

/// Up to the instruction that it quotes as its place.
std::string_view claimIn(std::string_view message) {
  constexpr std::string_view kRejection = "rejects it: ";
  message = message.substr(0, message.find('\n'));
  if (contains(message, kRejection)) {
    message.remove_prefix(message.find(kRejection) + kRejection.size());
  }
  return message.substr(0, message.find(", at `"));
}

/// The plain words that a message starts with, less what it quotes.
std::string plainWordsOf(std::string_view message) {
  constexpr std::size_t kWords = 8;
  std::vector<std::string> plain;
  bool isQuoted = false;
  for (const std::string& word : split(claimIn(message), ' ')) {
    if (plain.size() == kWords) break;
    const bool wasQuoted = isQuoted;
    if (std::ranges::count(word, '`') % 2 != 0) isQuoted = !isQuoted;
    if (wasQuoted || contains(word, "`")) continue;
    if (contains(word, ".cpp:") || contains(word, ".h:")) {
      plain.push_back(word.substr(word.rfind('/') + 1));
    } else if (word != "error:" && word != "line" &&
               word.find_first_of("0123456789%@^./<") == std::string::npos) {
      plain.push_back(word);
    }
  }
  return join(plain, " ");
}

/// A sanitizer's summary goes on to name the place, which the stack does better.
std::string_view withoutPlace(std::string_view cause) {
  constexpr std::string_view kSanitizer = "Sanitizer: ";
  if (!cause.starts_with("SUMMARY: ") || !contains(cause, kSanitizer)) return cause;
  cause.remove_prefix(cause.find(kSanitizer) + kSanitizer.size());
  return cause.substr(0, cause.find(' '));
}

/// Where slangc quotes an instruction that it cannot handle, only the opcode says which fault it
/// is.
std::string wordsOfInternalError(std::string_view detail) {
  detail.remove_prefix(kInternalError.size());
  const std::size_t quote = detail.find(" let ");
  if (quote == std::string_view::npos || !contains(detail.substr(quote), "= "))
    return plainWordsOf(detail);
  const std::string_view value = detail.substr(detail.find("= ", quote) + 2);
  return plainWordsOf(detail.substr(0, quote))
      .append(" ")
      .append(value.substr(0, value.find_first_of("( ")));
}

} // namespace

FaultKind kindOf(const oracle::Judgement& fault) {
  switch (fault.verdict) {
  case oracle::Verdict::Invalid: return FaultKind::Invalid;
  case oracle::Verdict::Hang: return FaultKind::Runaway;
  case oracle::Verdict::Crash:
    return fault.detail.starts_with("it ") && contains(fault.detail, " MB of ") ? FaultKind::Runaway
                                                                                : FaultKind::Crash;
  default: return FaultKind::WrongResult;
  }
}

bool blamesFrontEnd(const Result& fault) {
  return kindOf(fault.judgement) == FaultKind::WrongResult && fault.pass.starts_with(kFrontEndStep);
}

bool isInternalError(const Result& fault) {
  return fault.verdict() == oracle::Verdict::Crash &&
         fault.judgement.detail.starts_with(kInternalError);
}

std::vector<std::string> stackIn(std::string_view log) {
  constexpr std::size_t kFrames = 3;
  std::vector<std::string> stack;
  log.remove_prefix(std::min(log.find("#0 0x"), log.size()));
  for (const std::string& line : split(log, '\n')) {
    if (!trim(line).starts_with('#') || stack.size() == kFrames) break;
    std::string place = placeOfFrame(line);
    if (!isRuntimeFrame(line, place)) stack.push_back(std::move(place));
  }
  return stack;
}

std::string subjectOf(const Result& fault) {
  const std::string_view claim = claimIn(fault.judgement.detail);
  if (kindOf(fault.judgement) != FaultKind::Invalid || !claim.starts_with('`')) return {};
  const std::size_t end = claim.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1);
  const bool isGeneral = end != std::string_view::npos && claim[end] == '<';
  return isGeneral ? std::string(claim.substr(1, end - 1)) : "";
}

std::string symptomOf(const Result& fault) {
  const FaultKind kind = kindOf(fault.judgement);
  if (kind == FaultKind::Invalid) return plainWordsOf(fault.judgement.detail);
  if (kind != FaultKind::Crash) return {};
  if (isInternalError(fault)) return wordsOfInternalError(fault.judgement.detail);
  std::string symptom = plainWordsOf(withoutPlace(fault.judgement.detail));
  for (const std::string& frame : stackIn(fault.log)) symptom += " in " + frame;
  return symptom;
}

} // namespace passproof::fuzz
