#include "passproof/fuzz/campaign/engine/skipped_faults.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/campaign/driver/spool.h"
#include "passproof/fuzz/findings/cause_line.h"
#include "passproof/fuzz/findings/known_list.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

bool endsTheProcess(FaultKind kind) {
  return kind == FaultKind::Crash || kind == FaultKind::Runaway;
}

KnownFault knownFaultOf(Signature signature) {
  const StoredFinding example{
      .fault = {.pass = signature.pass}, .signature = std::move(signature), .reduced = true};
  return {.finding = example, .examples = {example}};
}

} // namespace

SkippedFaults::SkippedFaults(const CompilerInfo& compiler) {
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  settings_ = {.compiler = {.name = compiler.name, .exe = compiler.path},
               .oracle = {.prove = false}};
  const std::string list = self + ".known";
  if (!std::filesystem::exists(list)) return;
  for (const std::string& listed : linesOfList(list)) {
    const std::string line(withoutHash(listed));
    if (std::optional<Signature> cause = parseCauseLine(line, compiler.name)) {
      hasFailures_ = hasFailures_ || endsTheProcess(cause->kind);
      causes_.push_back(knownFaultOf(std::move(*cause)));
    } else if (namesVerdictAndPass(line)) {
      wholePasses_.emplace(trim(line));
      fmt::print(stderr, "warning: `{}` names no cause, so it hides new faults of that pass too\n",
                 printable(trim(line)));
    } else {
      for (const std::string& folder : findingsOnLine(list, line)) {
        hasFailures_ = hasFailures_ || endsTheProcess(loadFinding(folder).signature.kind);
        findings_.push_back(folder);
      }
    }
  }
}

bool SkippedFaults::leavesOut(const std::string& pass) const {
  return wholePasses_.contains(verdictAndPass(oracle::Verdict::Crash, pass)) ||
         wholePasses_.contains(verdictAndPass(oracle::Verdict::Hang, pass));
}

bool SkippedFaults::leavesOutAny() const {
  return !wholePasses_.empty();
}

Triage& SkippedFaults::triage() {
  if (triage_) return *triage_;
  setenv(kAsWorkerVariable, "1", 1);
  checker_.emplace(settings_);
  checker_->compilerFor(Format::Ir);
  std::vector<KnownFault> known = causes_;
  for (const std::string& folder : findings_) known.push_back(replayKnown(*checker_, folder).at(0));
  return triage_.emplace(*checker_, FindingsOptions(), std::move(known), "");
}

bool SkippedFaults::wouldFail(const Program& program, const PassList& passes) {
  Triage& judge = triage();
  Compiler& compiler = checker_->compilerFor(program.format);
  const auto failure = compiler.compile(program, passes, settings_.limitsFor(compiler)).failure;
  if (!failure || !endsTheProcess(kindOf(*failure))) return false;
  const Result result = checker_->check("the program", program, passes);
  return oracle::isFault(result.verdict()) && judge.add(result).recorded.finding.known;
}

std::optional<std::string> SkippedFaults::lineIfNew(const Result& fault, const PassList& passes) {
  std::string plain = verdictAndPass(fault.verdict(), fault.pass);
  if (wholePasses_.contains(plain)) return std::nullopt;
  try {
    Triage& judge = triage();
    const Result again = checker_->check("the program", fault.original.value(), passes);
    if (!oracle::isFault(again.verdict())) return plain;
    const Recorded recorded = judge.add(again).recorded;
    if (recorded.finding.known) return std::nullopt;
    return recorded.fault ? causeLineOf(*recorded.fault) : plain;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "the fault's cause cannot be told: {}\n", printable(error.what()));
    return plain;
  }
}

} // namespace passproof::fuzz
