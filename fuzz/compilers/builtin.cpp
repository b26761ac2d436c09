#include "passproof/fuzz/compilers/builtin.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "passproof/fuzz/process/child.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/process/installation.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

PassInfo parsePassInfo(const std::string& text) {
  std::vector<std::string> fields = split(text, '\t');
  fields.resize(3);
  return {.name = fields[0], .help = fields[1], .members = split(fields[2], ',')};
}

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

void Builtin::start() {
  worker_ = std::make_unique<Child>(std::vector{path_},
                                    Limits{.cpuSeconds = 5, .symbolizes = symbolizes_});
  unread_.clear();
  while (unread_.size() < kWorkerGreeting.size() && worker_->read(unread_)) {
  }
  if (!unread_.starts_with(kWorkerGreeting)) {
    throw UsageError(fmt::format("{} did not answer as a worker of this version of passproof does; "
                                 "if it is a spirv-opt, add --compiler spirv-opt\n{}",
                                 path_, trim(worker_->log())));
  }
  unread_.erase(0, kWorkerGreeting.size());
  offered_.clear();
  for (auto message = receive(); message && message->kind != Message::Kind::Done;
       message = receive()) {
    if (message->kind == Message::Kind::Version) {
      version_ = message->text;
    } else {
      offered_.push_back(parsePassInfo(message->text));
    }
  }
}

void Builtin::beginTask(const Limits& limits) {
  // Sanitizers read their options as the worker starts.
  if (std::exchange(symbolizes_, limits.symbolizes) != limits.symbolizes) worker_.reset();
  if (!worker_) start();
  worker_->beginTask(limits);
}

std::optional<Message> Builtin::receive() {
  do {
    if (std::optional<Message> message = takeMessage(unread_)) return message;
  } while (worker_->read(unread_));
  return std::nullopt;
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

PassList Builtin::campaignPasses(const PassList& named, std::uint64_t seed) {
  if (!named.empty()) return endingInSpirv(named);
  return askForOrder({Message::Kind::Order, std::to_string(seed)});
}

PassList Builtin::passesFrom(std::string_view bytes) {
  return askForOrder({Message::Kind::OrderFromBytes, std::string(bytes)});
}

PassList Builtin::askForOrder(const Message& request) {
  // It may have been ended while it waited, which says nothing about this request.
  for (bool isFresh = !worker_;; isFresh = true) {
    beginTask({});
    worker_->send(encode(request));
    PassList order;
    while (std::optional<Message> message = receive()) {
      if (message->kind == Message::Kind::Done) return endingInSpirv(std::move(order));
      order.push_back(std::move(message->text));
    }
    const std::unique_ptr<Child> dead = std::move(worker_);
    if (isFresh) {
      throw UsageError(fmt::format("{} {} while choosing passes\n{}", path_,
                                   dead->ending().describe({}), trim(dead->log())));
    }
  }
}

Compilation Builtin::compile(const Program& program, const PassList& passes, const Limits& limits) {
  const PassList steps = expand(passes);
  std::string request;
  for (const std::string& step : steps) request += encode({Message::Kind::Add, step});
  beginTask(limits);
  worker_->send(request + encode({Message::Kind::Run, program.bytes}));

  Compilation compilation{.plannedSteps = steps.size()};
  const bool loaded = receive().has_value();
  const auto running = [&] {
    if (!loaded || steps.empty()) return std::string();
    // Damage that shows only when the module is freed is put down to the last pass.
    return steps[std::min(compilation.snapshots.size(), steps.size() - 1)];
  };
  while (std::optional<Message> message = receive()) {
    if (message->kind == Message::Kind::Done) return compilation;
    recordStep(compilation, running(), std::move(*message));
    worker_->restartClock();
  }
  if (!compilation.failure) {
    compilation.failure = failureFrom(running(), worker_->ending(), limits, worker_->log());
  }
  if (!loaded) {
    oracle::Judgement& judgement = compilation.failure->judgement;
    judgement.detail = "the worker could not load the program: " + judgement.detail;
    if (judgement.verdict != oracle::Verdict::Hang) judgement.verdict = oracle::Verdict::Error;
  }
  worker_.reset();
  return compilation;
}

PassList endingInSpirv(PassList passes) {
  if (!passes.empty() && passes.back() == kEmitStep) passes.pop_back();
  if (passes.empty() || passes.back() != "lower") passes.emplace_back("lower");
  passes.emplace_back(kEmitStep);
  return passes;
}

void recordStep(Compilation& compilation, const std::string& pass, Message report) {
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
  case Message::Kind::Unchanged: compilation.snapshots.push_back({.pass = pass}); break;
  case Message::Kind::Changed: changed(Format::Ir); break;
  case Message::Kind::Emitted: changed(Format::Spirv); break;
  case Message::Kind::Invalid: failed(oracle::Verdict::Invalid, oracle::Reason::None); break;
  case Message::Kind::Rejected: failed(oracle::Verdict::Rejected, oracle::Reason::Declined); break;
  case Message::Kind::LeftToHost:
    failed(oracle::Verdict::Unsupported, oracle::Reason::ComInterface);
    break;
  default: throw UsageError("the worker broke the protocol; rebuild it with this passproof");
  }
}

} // namespace passproof::fuzz
