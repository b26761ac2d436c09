#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "passproof/fuzz/compilers/result.h"

namespace passproof::fuzz {

using VerdictCounts = std::map<oracle::Verdict, std::uint64_t>;

struct PassTally {
  VerdictCounts verdicts;
  std::uint64_t programsGiven = 0;
  std::uint64_t programsChanged = 0;
};

/// The steps that fell short of a proof for one reason.
struct Shortfall {
  oracle::Verdict verdict = oracle::Verdict::Tested;
  oracle::Reason reason = oracle::Reason::None;
  /// Where the reason is only that something is not handled: what that is, without its place.
  std::string construct;
  std::uint64_t count = 0;
  // Of the first one.
  std::string file;
  std::string pass;
  std::string detail;
};

/// Counts of steps over many programs. A program that reached no step counts as one.
struct Tally {
  std::uint64_t programs = 0;
  /// Only this is of whole programs.
  VerdictCounts programVerdicts;
  VerdictCounts verdicts;
  std::map<std::string, PassTally> passes;
  std::vector<Shortfall> shortfalls;

  void add(const Result& result);
};

} // namespace passproof::fuzz
