#include "passproof/cli/session.h"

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
  findings.reduces = options.reduces && !options.out.empty();
  findings.mostMegabytes = options.mostMegabytes;
  return findings;
}

} // namespace

Session::Session(const CheckingOptions& options, fuzz::FindingsOptions pace)
    : json_(options.json), checker_(options.settings),
      findings_(checker_, completed(std::move(pace), options)) {
  const std::string& dumps = options.settings.oracle.prover.dumpSmt;
  if (!dumps.empty()) fuzz::makeFolder(dumps);
  fuzz::deferInterrupts();
}

double Session::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::optional<fuzz::Recorded> Session::record(const fuzz::Result& result) {
  tally_.add(result);
  if (!oracle::isFault(result.verdict())) return std::nullopt;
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
  return {.tally = tally_,
          .findings = findings_.all(),
          .seconds = seconds(),
          .secondsReducing = findings_.secondsReducing()};
}

void Session::print(const fuzz::Summary& summary) const {
  fuzz::writeFile("-", json_ ? fuzz::toJson(summary) : fuzz::describe(summary));
}

} // namespace passproof::cli
