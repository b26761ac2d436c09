#include "passproof/cli/session.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/report/json.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/text.h"

namespace passproof::cli {
namespace {

fuzz::FindingsOptions completed(fuzz::FindingsOptions findings, const CheckingOptions& options) {
  findings.folder = options.out;
  findings.reduces = options.reduces && !(options.out.empty() && options.known.empty());
  findings.mostMegabytes = options.mostMegabytes;
  return findings;
}

} // namespace

Session::Session(const CheckingOptions& options, fuzz::FindingsOptions pace)
    : json_(options.json), checker_(options.settings),
      findings_(checker_, completed(std::move(pace), options)),
      inherited_(checker_, {.reduces = false}) {
  // Better now than after a night of findings that could not be saved.
  if (std::error_code ignored; std::filesystem::is_regular_file(options.out, ignored)) {
    throw fuzz::UsageError(options.out + " is a file; name a folder for findings with --out");
  }
  const std::string& dumps = options.settings.oracle.prover.dumpSmt;
  if (!dumps.empty()) fuzz::makeFolder(dumps);
  if (!options.baselineExe.empty()) baseline_.emplace(options.settings, options.baselineExe);
  if (!options.known.empty()) adoptKnown(options.known);
  fuzz::deferInterrupts();
}

void Session::adoptKnown(const std::string& path) {
  known_ = fuzz::replayKnown(checker_, path);
  for (const fuzz::KnownFault& fault : known_) {
    if (fault.presence != fuzz::Presence::Gone) {
      findings_.addKnown(fault.finding);
    } else {
      fuzz::writeFile(
          "-", json_ ? fuzz::goneToJson(fault.finding)
                     : fuzz::printable(fmt::format("gone: the known fault {} no longer shows\n",
                                                   fault.finding.path)));
    }
  }
}

std::size_t Session::newFaultCount() const {
  return std::ranges::count(findings_.all(), false, &fuzz::Finding::known);
}

double Session::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::optional<fuzz::Recorded> Session::record(const fuzz::Result& result) {
  tally_.add(result);
  if (!oracle::isFault(result.verdict())) return std::nullopt;
  if (baseline_ && baseline_->shares(result)) {
    fuzz::Recorded old = inherited_.add(result);
    old.finding.known = true;
    return old;
  }
  fuzz::Recorded recorded = findings_.add(result);
  if (!recorded.problem.empty()) {
    fmt::print(stderr, "warning: {} was not saved: {}\n", recorded.finding.id,
               fuzz::printable(recorded.problem));
  }
  return recorded;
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
  std::vector<fuzz::Finding> findings = findings_.all();
  for (const fuzz::Finding& old : inherited_.all()) findings.emplace_back(old).known = true;
  return {.tally = tally_,
          .findings = std::move(findings),
          .seconds = seconds(),
          .secondsReducing = findings_.secondsReducing()};
}

void Session::print(const fuzz::Summary& summary) const {
  fuzz::writeFile("-", json_ ? fuzz::toJson(summary) : fuzz::describe(summary));
}

} // namespace passproof::cli
