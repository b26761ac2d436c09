#include "passproof/fuzz/findings/shared_code.h"

#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/reduce/probe.h"
#include "passproof/fuzz/support/process/interrupt.h"

namespace passproof::fuzz {
namespace {

/// Whether `pass` goes wrong on a fault's program in just the same way.
bool alsoTrips(Checker& checker, Result fault, const std::string& pass) try {
  if (!fault.original) return false;
  fault.pass = pass;
  const Program program = asCompilerInput(checker, *fault.original);
  const std::optional<Result> other =
      Probe(checker, fault, program).run(program, {pass}, Probe::Care::Quick);
  if (!other || other->verdict() != fault.verdict()) return false;
  const std::optional<oracle::Counterexample>& mine = fault.judgement.counterexample;
  const std::optional<oracle::Counterexample>& theirs = other->judgement.counterexample;
  if (!mine || !theirs) return other->judgement.detail == fault.judgement.detail;
  return mine->input == theirs->input && mine->after == theirs->after &&
         mine->afterUb == theirs->afterUb;
} catch (const Interrupted&) {
  return false;
}

} // namespace

bool shareTheMistake(Checker& checker, const Result& one, const Result& other) {
  const FaultKind kind = kindOf(one);
  if (one.pass == other.pass || kind == FaultKind::Runaway) return false;
  const bool tripsOnOne = alsoTrips(checker, one, other.pass);
  // One odd program may well bring two passes down, each by a mistake of its own.
  if (kind == FaultKind::Crash) return tripsOnOne && alsoTrips(checker, other, one.pass);
  return tripsOnOne || alsoTrips(checker, other, one.pass);
}

} // namespace passproof::fuzz
