#include "passproof/fuzz/check/symptom.h"

#include <algorithm>
#include <array>

#include "passproof/fuzz/compilers/complaint.h"
#include "passproof/fuzz/support/text.h"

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

/// A sanitizer's summary goes on to name the place, which the stack does better.
std::string_view withoutPlace(std::string_view cause) {
  constexpr std::string_view kSanitizer = "Sanitizer: ";
  if (!cause.starts_with("SUMMARY: ") || !contains(cause, kSanitizer)) return cause;
  cause.remove_prefix(cause.find(kSanitizer) + kSanitizer.size());
  return cause.substr(0, cause.find(' '));
}

} // namespace

FaultKind kindOf(oracle::Verdict verdict, const Cause& cause) {
  switch (verdict) {
  case oracle::Verdict::Invalid: return FaultKind::Invalid;
  case oracle::Verdict::Hang: return FaultKind::Runaway;
  case oracle::Verdict::Crash:
    return cause.kind == Cause::Kind::Exhausted ? FaultKind::Runaway : FaultKind::Crash;
  default: return FaultKind::WrongResult;
  }
}

bool blamesFrontEnd(const Result& fault) {
  return kindOf(fault) == FaultKind::WrongResult && fault.pass.starts_with(kFrontEndStep);
}

bool isInternalError(const Result& fault) {
  return fault.verdict() == oracle::Verdict::Crash && fault.cause.kind == Cause::Kind::Internal;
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
  if (kindOf(fault) != FaultKind::Invalid || !claim.starts_with('`')) return {};
  const std::size_t end = claim.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1);
  const bool isGeneral = end != std::string_view::npos && claim[end] == '<';
  return isGeneral ? std::string(claim.substr(1, end - 1)) : "";
}

std::string symptomOf(const Result& fault) {
  const FaultKind kind = kindOf(fault);
  if (kind == FaultKind::Invalid) return plainWordsOf(fault.judgement.detail);
  if (kind != FaultKind::Crash) return {};
  if (isInternalError(fault)) return fault.cause.words;
  std::string symptom = plainWordsOf(withoutPlace(fault.judgement.detail));
  for (const std::string& frame : stackIn(fault.log)) symptom += " in " + frame;
  return symptom;
}

} // namespace passproof::fuzz
