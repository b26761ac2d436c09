#include <chrono>
#include <cstdio>
#include <memory>

#include <fmt/core.h>

#include "passproof/cli/campaign.h"
#include "passproof/fuzz/campaign/bookmark.h"
#include "passproof/fuzz/campaign/driver/spool.h"
#include "passproof/fuzz/campaign/jobs.h"
#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {
namespace {

bool timeIsUp(const FuzzOptions& options, const Session& session) {
  return options.seconds && session.seconds() >= *options.seconds;
}

/// Replaying known faults, or trying out a command that hangs, may take all the time that there is.
/// Then this prints an empty summary, and gives null.
std::unique_ptr<Campaign> startInTime(const FuzzOptions& options, std::uint64_t seed) {
  const auto began = std::chrono::steady_clock::now();
  const auto seconds = [began] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  // Even the shortest run gets a second in which to find that its usage is bad.
  const auto isLate = [&] { return options.seconds && seconds() >= *options.seconds + 1; };
  auto campaign = fuzz::unlessAbandoned(isLate, [&] {
    const fuzz::FindingsOptions pace{.rationsTime = true, .plannedSeconds = options.seconds};
    auto fresh = std::make_unique<Campaign>(options, pace, seed);
    fresh->session().checker().compilerFor(fuzz::Format::Ir);
    return fresh;
  });
  if (campaign) return std::move(*campaign);
  std::fputs("time was up before the first program could be checked\n", stderr);
  const fuzz::Summary empty{.seconds = seconds(), .seed = seed};
  fuzz::writeFile("-", options.json ? fuzz::toJson(empty) : fuzz::describe(empty));
  return nullptr;
}

/// Unset if it is too late to tell whether its fault is new. It is then not counted.
std::optional<Settled> takeInTime(Campaign& campaign, const fuzz::Result& result, bool isLate) try {
  const fuzz::AbandonWhen unreduced([isLate] { return isLate; });
  return campaign.take(result);
} catch (const fuzz::Abandoned&) {
  return std::nullopt;
}

/// The modules in the corpus that the compiler can be given.
std::vector<fuzz::Shader> shadersToMutate(const FuzzOptions& options, Campaign& campaign) {
  fuzz::Checker& checker = campaign.session().checker();
  const fuzz::Format taken = checker.compilerFor(fuzz::Format::Ir).traits().format;
  if (fuzz::needsItsCompiler(taken)) return {};
  // A compiler of IR is given SPIR-V too, once that is imported.
  const auto only = taken == fuzz::Format::Ir ? std::nullopt : std::optional(taken);
  std::vector<fuzz::Shader> shaders = fuzz::shadersUnder(
      options.corpus, checker.toolsFor(fuzz::Format::Ir),
      [&](const std::string& problem) { campaign.say("warning: " + problem); }, only);
  if (!shaders.empty()) {
    campaign.say(fmt::format("mutating {} from {}", fuzz::counted(shaders.size(), "shader"),
                             options.corpus));
  }
  return shaders;
}

void fuzzAtRandom(const FuzzOptions& options, fuzz::Bookmark& bookmark, Campaign& campaign) {
  const auto isLate = [&] { return timeIsUp(options, campaign.session()); };
  const std::vector<fuzz::Shader> shaders = fuzz::unlessAbandoned(isLate, [&] {
                                              return shadersToMutate(options, campaign);
                                            }).value_or(std::vector<fuzz::Shader>());
  const std::uint64_t first = bookmark.next();
  const auto check = [&](fuzz::Checker& checker, std::uint64_t own) -> std::optional<fuzz::Result> {
    if (options.count && options.shard.place(own) >= *options.count) return std::nullopt;
    const std::uint64_t place = options.shard.place(first + own);
    const std::uint64_t seed = fuzz::programSeed(campaign.seed(), place);
    return fuzz::unlessAbandoned(isLate, [&] {
      const bool mayProve = options.policy.requireProof || fuzz::isWorthProving(checker, seed);
      // Two of three are mutants, of each shader in turn.
      if (!shaders.empty() && place % 3 != 2) {
        return fuzz::checkMutant(checker, shaders[(place - place / 3) % shaders.size()], seed,
                                 mayProve);
      }
      return place % 8 == 7 ? fuzz::checkFedBack(checker, seed, mayProve)
                            : fuzz::checkGenerated(checker, seed, mayProve);
    });
  };
  const auto take = [&](const fuzz::Result& result, std::uint64_t own) {
    // With several jobs, many results may be waiting when time is up. Their faults are saved as
    // they are, unless it would take more work to tell whether they are new.
    if (!takeInTime(campaign, result, isLate())) return true;
    bookmark.pass(first + own);
    return !campaign.hasFoundEnough();
  };
  fuzz::runJobs(campaign.session().checker(), options.jobs,
                {.check = check, .take = take, .tick = [&] { campaign.tick(); }});
}

void keepInput(const std::string& folder, const std::string& name, const std::string& input,
               const Campaign& campaign) try {
  fuzz::makeFolder(folder);
  const std::string path = folder + "/" + name;
  if (!fuzz::isThere(path)) fuzz::replaceFile(path, input);
} catch (const ir::Error& error) {
  campaign.say(fmt::format("warning: {}", error.what()));
}

void fuzzWithEngine(const FuzzOptions& options, Campaign& campaign) {
  constexpr unsigned kMostUnexplained = 16;
  unsigned unexplained = 0;
  Session& session = campaign.session();
  const std::string warning =
      session.checker().compilerFor(fuzz::Format::Ir).engineTarget().warning;
  if (!warning.empty()) campaign.say(warning);
  const auto take = [&](const fuzz::Result& result, const std::string& input) {
    const std::optional<fuzz::Recorded> recorded =
        takeInTime(campaign, result, false).value_or(Settled()).recorded;
    if (recorded && recorded->fault && !recorded->finding.known &&
        !recorded->finding.path.empty()) {
      keepInput(recorded->finding.path, fuzz::kStoredInputName, input, campaign);
    }
  };
  const auto takeUnexplained = [&](const std::string& input) {
    if (++unexplained > kMostUnexplained) return;
    const std::string name = "unexplained-" + fuzz::nameOfInput(input);
    keepInput(options.out, name, input, campaign);
    campaign.say(fmt::format("warning: the engine's target failed on {}/{}, but the compiler does "
                             "not; run the target on it to see why",
                             options.out, name));
  };
  const auto isOver = [&] {
    campaign.tick();
    return timeIsUp(options, session) || campaign.hasFoundEnough() ||
           (options.count && options.shard.place(session.tally().programs) >= *options.count);
  };
  fuzz::runEngine(session.checker(),
                  {.engine = options.engine,
                   .corpus = options.corpus,
                   .seed = fuzz::programSeed(campaign.seed(), options.shard.index),
                   .jobs = options.jobs,
                   .reportsEveryHit = !options.known.empty() || !options.baselineExe.empty(),
                   .take = take,
                   .takeUnexplained = takeUnexplained,
                   .warn = [&](const std::string& problem) { campaign.say("warning: " + problem); },
                   .isOver = isOver,
                   .timeIsUp = [&] { return timeIsUp(options, session); }});
}

} // namespace

int fuzzCommand(FuzzOptions options) {
  fuzz::CompilerChoice& choice = options.settings.compiler;
  const bool isRandom = options.engine == fuzz::Engine::Random;
  if (choice.name.empty()) choice.name = fuzz::usualCompilerFor(fuzz::Format::Ir).name;
  if (choice.derivativeShare && fuzz::adapterNamed(choice.name).format != fuzz::Format::Slang) {
    throw fuzz::UsageError("--derivatives goes with --compiler slangc");
  }
  const std::string_view stock = fuzz::adapterNamed(choice.name).stockBuild;
  if (!isRandom && stock.empty()) {
    throw fuzz::UsageError(choice.name + " gives an engine no coverage; use --engine random");
  }
  if (!isRandom && stock == fuzz::kLinked && choice.exe.empty()) choice.exe = stock;
  fuzz::Bookmark bookmark(isRandom ? options.corpus : "", options.shard, options.seed);
  const std::unique_ptr<Campaign> started = startInTime(options, bookmark.seed());
  if (!started) return 3;
  Campaign& campaign = *started;
  const fuzz::CompilerInfo compiler =
      campaign.session().checker().compilerFor(fuzz::Format::Ir).info();
  campaign.say(fmt::format(
      "fuzzing {} {} from seed {}{}{}", compiler.name, compiler.version, bookmark.seed(),
      bookmark.next() == 0 ? "" : fmt::format(", after {} programs", bookmark.next()),
      options.count || options.seconds ? "" : "; Ctrl-C ends it"));
  const std::string remark =
      campaign.session().checker().compilerFor(fuzz::Format::Ir).traits().remark;
  if (!remark.empty()) campaign.say(remark);
  try {
    if (isRandom) {
      fuzzAtRandom(options, bookmark, campaign);
    } else {
      fuzzWithEngine(options, campaign);
    }
  } catch (const fuzz::Interrupted&) {
    campaign.say("interrupted");
  } catch (const std::runtime_error& error) {
    // A night's counts are not lost because the disk filled, or the compiler was deleted.
    if (campaign.session().tally().programs == 0) throw;
    campaign.say(fmt::format("error: {}", error.what()));
    return fuzz::graverExitCode(campaign.finish(), 2);
  }
  return campaign.finish();
}

} // namespace passproof::cli
