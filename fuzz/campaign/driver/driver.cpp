#include "passproof/fuzz/campaign/driver/driver.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>

#include <fmt/core.h>

#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/campaign/driver/afl_mutator.h"
#include "passproof/fuzz/campaign/driver/input.h"
#include "passproof/fuzz/campaign/driver/spool.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

/// For one input, as under ClusterFuzz.
constexpr int kInputSeconds = 25;
constexpr int kInputMegabytes = 2560;
constexpr std::uint64_t kSeedInputs = 256;

std::string targetFor(const Compiler& compiler, Engine engine) {
  const std::string stem = compiler.engineTarget().stem;
  const std::string path = stem + (engine == Engine::Afl ? "-afl" : "-libfuzzer");
  if (const auto found = findBeside(path, path.substr(path.rfind('/') + 1))) return *found;
  throw UsageError(fmt::format("there is no engine target {}; it is built with Clang and "
                               "PASSPROOF_SANITIZE{}",
                               path, engine == Engine::Afl ? ", where AFL++ is installed" : ""));
}

/// An engine runs in the scratch folder.
std::string absolutePath(const std::string& path) {
  return std::filesystem::absolute(path);
}

std::string aflMutator() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(kAflMutatorName);
}

class Driver {
public:
  Driver(Checker& checker, const EngineRun& run)
      : checker_(&checker), run_(&run), compiler_(checker.compilerFor(Format::Ir).info()),
        target_(targetFor(checker.compilerFor(Format::Ir), run.engine)),
        spool_(scratch_.file("spool")),
        corpus_(run.corpus.empty() ? scratch_.file("corpus") : run.corpus), engines_(run.jobs) {
    // `env` would take a path with `=` in it for a setting.
    std::filesystem::create_symlink(absolutePath(target_), scratch_.file("target"));
    shaders_ = indexOf(shadersUnder(run.corpus, checker.toolsFor(Format::Ir), run.warn,
                                    checker.compilerFor(Format::Ir).traits().format));
  }

  void run() {
    seedCorpus();
    try {
      while (!run_->isOver()) {
        throwIfInterrupted();
        watchEngines();
        countAcquitted();
        checkSuspects();
        if (Clock::now() >= nextSave_) saveQueues();
      }
    } catch (const Interrupted&) {
      finish();
      throw;
    }
    finish();
  }

private:
  using Clock = std::chrono::steady_clock;

  struct Running {
    std::unique_ptr<Child> child;
    std::string log;
    /// How many suspects there had been when it started.
    std::uint64_t suspectsBefore = 0;
  };

  void seedCorpus() {
    makeFolder(corpus_);
    // Shaders are no inputs: those choose among them.
    if (!std::ranges::all_of(filesUnder(corpus_), namesShader)) return;
    auto shader = shaders_.begin();
    for (std::uint64_t index = 0; index < kSeedInputs; ++index) {
      EngineInput input = inputOfSeed(programSeed(run_->seed, index));
      // Two of three are mutants, of each shader in turn.
      if (shader == shaders_.end()) shader = shaders_.begin();
      if (!shaders_.empty() && index % 3 != 2) input.shader = (shader++)->first;
      addToCorpus(spellInput(input));
    }
  }

  void addToCorpus(const std::string& input) const {
    writeFile(corpus_ + "/" + nameOfInput(input), input);
  }

  /// The jobs read each other's finds from the corpus. In its fork mode, each would see only a few
  /// of those, and spend much of its short life on finding the rest again.
  [[nodiscard]] std::vector<std::string> libFuzzerWords(std::uint32_t seed) const {
    return {"./target",
            fmt::format("-seed={}", seed),
            fmt::format("-timeout={}", kInputSeconds),
            fmt::format("-rss_limit_mb={}", kInputMegabytes),
            fmt::format("-max_len={}", kLongestInput),
            "-entropic_scale_per_exec_time=1",
            "-detect_leaks=0",
            "-print_funcs=0",
            "-verbosity=0",
            "-exact_artifact_path=/dev/null",
            absolutePath(corpus_)};
  }

  /// Trimming would change an input's size, and crashes reach the spool however the system is set
  /// up.
  [[nodiscard]] std::vector<std::string> aflWords(std::size_t job, std::uint32_t seed) const {
    const std::optional<std::string> program = findProgram("afl-fuzz");
    if (!program) throw UsageError("afl-fuzz is not on PATH; Debian's package is afl++");
    std::vector<std::string> words =
        split("AFL_NO_UI=1 AFL_NO_COLOR=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_FAST_CAL=1 "
              "AFL_DISABLE_TRIM=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_AUTORESUME=1 "
              "AFL_FORKSRV_INIT_TMOUT=120000 AFL_IGNORE_UNKNOWN_ENVS=1 AFL_SYNC_TIME=1 "
              "AFL_CUSTOM_MUTATOR_ONLY=1",
              ' ');
    words.insert(words.end(),
                 {"AFL_CUSTOM_MUTATOR_LIBRARY=" + aflMutator(),
                  fmt::format("{}={}", kMutatorTargetVariable, absolutePath(target_)),
                  "TMPDIR=" + scratch_.path(), absolutePath(*program), "-i", absolutePath(corpus_),
                  "-o", scratch_.file("afl"), job == 0 ? "-M" : "-S", std::to_string(job), "-s",
                  std::to_string(seed), "-t", std::to_string(kInputSeconds * 1000), "-G",
                  std::to_string(kLongestInput), "--", absolutePath(target_)});
    return words;
  }

  [[nodiscard]] std::vector<std::string> commandFor(std::size_t job) const {
    // The checker runs each suspect again, so the target need not spend time on stack traces.
    std::vector<std::string> command = {
        "/usr/bin/env", "-C", scratch_.path(),
        fmt::format("ASAN_OPTIONS=abort_on_error=1:symbolize=0:detect_leaks=0:hard_rss_limit_mb={}",
                    kInputMegabytes),
        "UBSAN_OPTIONS=abort_on_error=1:symbolize=0",
        // AFL++ would fill this in with slow unwinding, at ten times the cost of an input.
        "LSAN_OPTIONS=symbolize=0:malloc_context_size=0",
        fmt::format("{}={}", kSpoolVariable, scratch_.file("spool")),
        fmt::format("{}={}", kShadersVariable, run_->corpus.empty() ? "" : absolutePath(corpus_)),
        fmt::format("{}={}", kEveryHitVariable, run_->reportsEveryHit ? "1" : ""),
        fmt::format("{}={}", kCompilerVariable, compiler_.name),
        fmt::format("{}={}", kPassesVariable, join(checker_->settings().compiler.passes, ","))};
    const auto seed = static_cast<std::uint32_t>((run_->seed + job + suspects_) % INT32_MAX + 1);
    const auto words = run_->engine == Engine::Afl ? aflWords(job, seed) : libFuzzerWords(seed);
    command.insert(command.end(), words.begin(), words.end());
    return command;
  }

  void watchEngines() {
    constexpr std::size_t kLogBytes = 2048;
    // The engine holds each input to its limits.
    constexpr Limits kNoLimits{
        .cpuSeconds = 1e12, .memoryMegabytes = UINT32_MAX, .outputBytes = INT64_MAX};
    for (std::size_t job = 0; job < engines_.size() && !run_->isOver(); ++job) {
      Running& engine = engines_[job];
      if (!engine.child) {
        engine = {.child =
                      std::make_unique<Child>(commandFor(job), kNoLimits, Child::Streams::Merged),
                  .suspectsBefore = suspects_};
      }
      const bool goesOn = engine.child->readBriefly(engine.log);
      if (engine.log.size() > kLogBytes) engine.log.erase(0, engine.log.size() - kLogBytes);
      if (goesOn) continue;
      // An input can bring an engine down as it starts, and will be skipped next time.
      checkSuspects();
      if (suspects_ == engine.suspectsBefore && !run_->isOver()) {
        throw UsageError(fmt::format("the engine {}:\n{}",
                                     engine.child->ending().describe(kNoLimits), engine.log));
      }
      engine.child.reset();
    }
  }

  void countAcquitted() {
    for (const Result& result : spool_.takeAcquitted()) {
      if (!run_->isOver()) run_->take(result, {});
    }
  }

  /// Only some at once, so that the engines' output is read in between.
  void checkSuspects() {
    for (int turn = 0; turn < 16 && !run_->isOver(); ++turn) {
      const std::optional<Suspect> suspect = spool_.takeSuspect();
      if (!suspect) return;
      ++suspects_;
      const std::string input = withItsShader(suspect->input, shaders_);
      std::optional<Result> result;
      if (suspect->wasDecoded) {
        result = unlessAbandoned(run_->timeIsUp, [&] {
          return checkEngineInput(*checker_, "input " + nameOfInput(input), input, shaders_);
        });
        if (!result) return;
        run_->take(*result, input);
      }
      if (!result || !oracle::isFault(result->verdict())) run_->takeUnexplained(input);
    }
  }

  /// AFL++ keeps what it finds in a folder of its own, where libFuzzer adds to the corpus.
  void saveQueues() {
    nextSave_ = Clock::now() + std::chrono::seconds(10);
    if (run_->engine != Engine::Afl) return;
    for (std::size_t job = 0; job < engines_.size(); ++job) {
      for (const std::string& path : filesUnder(scratch_.file(fmt::format("afl/{}/queue", job)))) {
        const std::string name = path.substr(path.rfind('/') + 1);
        const bool isOwn = name.starts_with("id:") && !contains(name, "orig:");
        if (isOwn && saved_.insert(path).second) addToCorpus(readFile(path));
      }
    }
  }

  void finish() {
    // Given the chance, AFL++ ends its target and frees its shared memory.
    std::vector<Child*> children;
    for (const Running& engine : engines_) {
      if (engine.child && run_->engine == Engine::Afl) children.push_back(engine.child.get());
    }
    Child::stopAll(children, std::chrono::milliseconds(200));
    saveQueues();
    engines_.clear();
  }

  Checker* checker_;
  const EngineRun* run_;
  CompilerInfo compiler_;
  std::string target_;
  ScratchFolder scratch_;
  Spool spool_;
  std::string corpus_;
  std::vector<Running> engines_;
  std::uint64_t suspects_ = 0;
  ShaderIndex shaders_;
  std::set<std::string> saved_;
  Clock::time_point nextSave_;
};

} // namespace

Result checkEngineInput(Checker& checker, const std::string& name, std::string_view bytes,
                        const ShaderIndex& shaders) {
  Compiler& compiler = checker.compilerFor(Format::Ir);
  if (const std::string kind = compiler.info().name; adapterNamed(kind).stockBuild.empty()) {
    throw UsageError("no engine drives " + kind + ", so it has no engine's inputs");
  }
  EngineInput input = parseInput(bytes);
  const Sample sample = sampleOf(input, compiler, checker.settings().compiler.passes, shaders);
  return checker.check(name, sample.written(), sample.passes);
}

void runEngine(Checker& checker, const EngineRun& run) {
  Driver driver(checker, run);
  // An unknown pass is bad usage, and must not look like a target that dies on every input.
  const auto trial = [&] { return checkGenerated(checker, run.seed, false); };
  if (!checker.settings().compiler.passes.empty() && !unlessAbandoned(run.timeIsUp, trial)) return;
  driver.run();
}

} // namespace passproof::fuzz
