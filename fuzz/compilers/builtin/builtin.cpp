#include "passproof/fuzz/compilers/builtin/builtin.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/failure.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/files/installation.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

[[noreturn]] void failOnUnknownPass(const std::string& name, const std::vector<PassInfo>& offered) {
  PassList known;
  for (const PassInfo& pass : offered) known.push_back(pass.name);
  const std::string guess = closestWord(name, known);
  throw UsageError(fmt::format("there is no built-in pass `{}`{} `{} opt --list` shows them all",
                               name,
                               guess.empty() ? "; for spirv-opt's passes add --compiler spirv-opt."
                                             : fmt::format("; did you mean `{}`?", guess),
                               ownCommand()));
}

} // namespace

Builtin::Builtin(const std::string& exe)
    : path_(exe.empty() ? defaultWorker() : requireProgram(exe)) {
  start();
}

Builtin::~Builtin() = default;

CompilerInfo Builtin::info() const {
  return {.name = std::string(kName), .path = path_, .version = version_};
}

Traits Builtin::traits() const {
  // Its passes take milliseconds.
  return {.format = Format::Ir,
          .defaultPasses = {"optimize", "lower"},
          .passSeconds = 2,
          .passSecondsOnIr = 2,
          .isQuick = true};
}

template <typename Message> std::optional<Message> Builtin::receive(Child& worker) {
  do {
    if (std::optional<Message> message = takeMessage<Message>(unread_)) return message;
  } while (worker.read(unread_));
  return std::nullopt;
}

void Builtin::start() {
  auto worker = std::make_unique<Child>(std::vector{path_},
                                        Limits{.cpuSeconds = 5, .symbolizes = symbolizes_});
  unread_.clear();
  while (unread_.size() < kWorkerGreeting.size() && worker->read(unread_)) {
  }
  std::optional<Introduction> introduction;
  if (unread_.starts_with(kWorkerGreeting)) {
    unread_.erase(0, kWorkerGreeting.size());
    introduction = receive<Introduction>(*worker);
  }
  if (!introduction) {
    const bool isWorker = unread_.starts_with("passproof-worker ");
    throw UsageError(fmt::format(
        "{} did not answer as a worker of this version of passproof does; {}\n{}", path_,
        isWorker ? "rebuild it with this one" : "if it is a spirv-opt, add --compiler spirv-opt",
        trim(worker->log())));
  }
  version_ = std::move(introduction->version);
  offered_ = std::move(introduction->offered);
  worker_ = std::move(worker);
}

std::unique_ptr<Child> Builtin::takeWorker(const Limits& limits) {
  // Sanitizers read their options as the worker starts.
  if (std::exchange(symbolizes_, limits.symbolizes) != limits.symbolizes) worker_.reset();
  if (!worker_) start();
  worker_->beginTask(limits);
  return std::move(worker_);
}

PassList Builtin::expand(const PassList& names) const {
  PassList passes;
  for (const std::string& name : names) {
    const auto found = std::find_if(offered_.begin(), offered_.end(),
                                    [&](const PassInfo& pass) { return pass.name == name; });
    if (name == kEmitStep) {
      if (&name != &names.back()) throw UsageError("`emit` writes SPIR-V, so it must come last");
    } else if (found == offered_.end()) {
      failOnUnknownPass(name, offered_);
    } else if (!found->members.empty()) {
      passes.insert(passes.end(), found->members.begin(), found->members.end());
      continue;
    }
    passes.push_back(name);
  }
  return passes;
}

PassList Builtin::choose(const PassList& named, const Draw& draw) {
  return wholeOrder(offered_, named, draw.forPasses());
}

Sample Builtin::sample(const PassList& named, const Draw& draw) {
  return aimedSample(offered_, named, draw);
}

Sample Builtin::sampleLike(const Program& model, const PassList& named, const Draw& draw) {
  return mutantSample(offered_, model, named, draw);
}

PassList Builtin::passesNamedIn(const Program& program) const {
  return passesInComment(program);
}

std::vector<PassList> Builtin::helpfulPasses() const {
  return {{"specialize", "dce"},
          {"ssa", "dce"},
          {"peephole", "dce"},
          {"sccp", "simplify-cfg", "dce"},
          {"remove-redundancy", "dce"},
          {"specialize", "inline", "ssa", "peephole", "specialize", "simplify-cfg", "dce"}};
}

/// The targets of `NAME-worker` are in the same folder.
EngineTarget Builtin::engineTarget() const {
  constexpr std::string_view kEnd = "-worker";
  return {.stem = path_.substr(0, path_.size() - (path_.ends_with(kEnd) ? kEnd.size() : 0))};
}

Compilation Builtin::compile(const Program& program, const PassList& passes, const Limits& limits) {
  const PassList steps = expand(passes);
  std::unique_ptr<Child> worker = takeWorker(limits);
  worker->send(encodeMessage(Request{.text = program.bytes, .passes = steps}));

  Compilation compilation{.plannedSteps = steps.size()};
  const bool loaded = receive<Report>(*worker).has_value();
  const auto running = [&] {
    if (!loaded || steps.empty()) return std::string();
    // Damage that shows only when the module is freed is put down to the last pass.
    return steps[std::min(compilation.snapshots.size(), steps.size() - 1)];
  };
  while (std::optional<Report> report = receive<Report>(*worker)) {
    if (report->kind == Report::Kind::Done) {
      worker_ = std::move(worker);
      return compilation;
    }
    recordStep(compilation, running(), std::move(*report));
    worker->restartClock();
  }
  if (!compilation.failure) {
    compilation.failure = failureFrom(running(), worker->ending(), limits, worker->log());
  }
  if (!loaded) {
    oracle::Judgement& judgement = compilation.failure->judgement;
    judgement.detail = "the worker could not load the program: " + judgement.detail;
    if (judgement.verdict != oracle::Verdict::Hang) judgement.verdict = oracle::Verdict::Error;
  }
  return compilation;
}

void recordStep(Compilation& compilation, const std::string& pass, Report report) {
  const auto changed = [&](Format format) {
    compilation.snapshots.push_back({.pass = pass,
                                     .state = Snapshot::State::Changed,
                                     .program = {format, std::move(report.text)}});
  };
  const auto failed = [&](oracle::Verdict verdict, oracle::Reason reason) {
    compilation.failure = {
        .pass = pass,
        .judgement = {.verdict = verdict, .reason = reason, .detail = std::move(report.text)}};
  };
  switch (report.kind) {
  case Report::Kind::Unchanged: compilation.snapshots.push_back({.pass = pass}); break;
  case Report::Kind::Changed: changed(Format::Ir); break;
  case Report::Kind::Emitted: changed(Format::Spirv); break;
  case Report::Kind::Invalid: failed(oracle::Verdict::Invalid, oracle::Reason::None); break;
  case Report::Kind::Rejected: failed(oracle::Verdict::Rejected, oracle::Reason::Declined); break;
  case Report::Kind::LeftToHost:
    failed(oracle::Verdict::Unsupported, oracle::Reason::ComInterface);
    break;
  case Report::Kind::Loaded:
  case Report::Kind::Done:
    throw UsageError("the worker broke the protocol; rebuild it with this passproof");
  }
}

} // namespace passproof::fuzz
