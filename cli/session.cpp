#include "passproof/cli/session.h"

#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/report/markdown.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {
namespace {

fuzz::FindingsOptions completed(fuzz::FindingsOptions findings, const CheckingOptions& options) {
  // Better now than after a night of findings that could not be saved.
  if (std::error_code ignored; std::filesystem::is_regular_file(options.out, ignored)) {
    throw fuzz::UsageError(options.out + " is a file; name a folder for findings with --out");
  }
  findings.folder = options.out;
  findings.reduces = findings.examinesAll || (options.reduces && !options.out.empty());
  findings.scribe = fuzz::scribeFor(options.settings);
  findings.mostMegabytes = options.mostMegabytes;
  return findings;
}

std::vector<fuzz::KnownFault> knownFaultsOf(const CheckingOptions& options,
                                            fuzz::Checker& checker) {
  if (options.known.empty()) return {};
  fuzz::deferInterrupts();
  return fuzz::replayKnown(checker, options.known);
}

} // namespace

Session::Session(const CheckingOptions& options, fuzz::FindingsOptions pace)
    : json_(options.json), policy_(options.policy), checker_(options.settings),
      triage_(checker_, completed(std::move(pace), options), knownFaultsOf(options, checker_),
              options.baselineExe) {
  const std::string& dumps = options.settings.oracle.prover.dumpSmt;
  if (!dumps.empty()) fuzz::makeFolder(dumps);
  reportGone();
  fuzz::deferInterrupts();
}

void Session::reportGone() const {
  for (const fuzz::KnownFault& fault : triage_.known()) {
    if (fault.presence != fuzz::Presence::Gone) continue;
    fuzz::writeFile(
        "-", json_ ? fuzz::goneToJson(fault.finding)
                   : fuzz::printable(fmt::format("gone: the known fault {} no longer shows\n",
                                                 fault.finding.path)));
  }
}

std::size_t Session::newFaultCount() const {
  return triage_.newFaults().all().size();
}

double Session::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Settled Session::record(const fuzz::Result& result) {
  if (!oracle::isFault(result.verdict())) {
    tally_.add(result);
    return {.exitCode = policy_.exitCode(result)};
  }
  fuzz::Triaged triaged = triage_.add(result);
  const fuzz::Recorded& recorded = triaged.recorded;
  if (!recorded.problem.empty()) {
    fmt::print(stderr, "warning: {} was not saved: {}\n", recorded.finding.id,
               fuzz::printable(recorded.problem));
  }
  Settled settled{.exitCode = recorded.finding.known ? 0 : 1,
                  .recorded = recorded,
                  .later = std::move(triaged.uncovered)};
  // What an old fault has left may well be undefined on every input.
  fuzz::Policy lenient = policy_;
  lenient.allowed.push_back(oracle::Verdict::Vacuous);
  fuzz::Result whole = result;
  for (fuzz::Result& later : triaged.laterSteps) {
    whole.steps.insert(whole.steps.end(), later.steps.begin(), later.steps.end());
    if (settled.exitCode != 0 || lenient.exitCode(later) <= 1) continue;
    settled.exitCode = 3;
    settled.later = std::move(later);
  }
  tally_.add(whole);
  return settled;
}

void Session::print(const fuzz::Recorded& recorded) const {
  fuzz::writeFile("-",
                  json_ ? fuzz::toJson(*recorded.fault)
                        : fuzz::describe(*recorded.fault, checker_.settings(), recorded.finding));
}

void Session::print(const fuzz::Result& result) const {
  const bool isError = result.verdict() == oracle::Verdict::Error;
  if (isError) fmt::print(stderr, "{}", fuzz::describe(result));
  if (json_) {
    fuzz::writeFile("-", fuzz::toJson(result));
  } else if (!isError) {
    fuzz::writeFile("-", fuzz::describe(result, checker_.settings()));
  }
}

fuzz::Summary Session::summary() const {
  return {.tally = tally_,
          .findings = triage_.all(),
          .seconds = seconds(),
          .secondsReducing = triage_.newFaults().secondsReducing()};
}

void Session::print(const fuzz::Summary& summary) const {
  fuzz::writeFile("-", json_ ? fuzz::toJson(summary) : fuzz::describe(summary));
}

} // namespace passproof::cli
