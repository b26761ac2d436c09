#include "passproof/cli/session.h"

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/report/json.h"
#include "passproof/fuzz/report/terminal.h"

namespace passproof::cli {

Session::Session(const CheckingOptions& options)
    : json_(options.json), checker_(options.settings), findings_(options.out, options.settings) {
  const std::string& dumps = options.settings.oracle.prover.dumpSmt;
  if (!dumps.empty()) fuzz::makeFolder(dumps);
  fuzz::deferInterrupts();
}

double Session::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

const fuzz::Finding* Session::record(const fuzz::Result& result) {
  tally_.add(result);
  return oracle::isFault(result.verdict()) ? findings_.add(result) : nullptr;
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
  return {.tally = tally_, .findings = findings_.all(), .seconds = seconds()};
}

void Session::print(const fuzz::Summary& summary) const {
  fuzz::writeFile("-", json_ ? fuzz::toJson(summary) : fuzz::describe(summary));
}

} // namespace passproof::cli
