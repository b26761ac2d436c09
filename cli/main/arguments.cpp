#include "passproof/cli/main/arguments.h"

#include "passproof/cli/main/option_kinds.h"
#include "passproof/cli/modules.h"
#include "passproof/fuzz/campaign/jobs.h"
#include "passproof/fuzz/generator/generate.h"

namespace passproof::cli {
namespace {

CLI::Option* addJson(CLI::App& app, bool& json) {
  return addFlag(app, "--json", "Write JSON, one object a line", json);
}

CLI::Option* addPasses(CLI::App& app, const std::string& help, fuzz::PassList& passes) {
  return addList(app, "-p,--passes", "A,B", help,
                 [&passes](const std::string& pass) { passes.push_back(pass); });
}

void addLimits(CLI::App& app, fuzz::CheckSettings& settings) {
  addNumber<double>(app, "--timeout", "CPU_SECONDS",
                    "Limit for each pass (2 for built-in ones, else 10)", settings.cpuSeconds, 0.01,
                    1e6);
  addNumber<std::uint32_t>(app, "--memory", "MB", "Limit for the compiler (2048)",
                           settings.memoryMegabytes, 1);
}

void addProving(CLI::App& app, oracle::OracleOptions& oracle) {
  CLI::Option* noProve = addFlag(app, "--no-prove", "Only test", oracle.prove, false);
  addNumber<std::uint32_t>(app, "--loop-bound", "N",
                           fmt::format("Unroll a loop this often if nothing else settles it ({})",
                                       oracle.prover.loopBound),
                           oracle.prover.loopBound, 1, 100'000)
      ->excludes(noProve);
  addNumber<std::uint32_t>(
      app, "--solver-budget", "N",
      fmt::format("Z3's resource limit for one proof ({})", oracle.prover.solverBudget),
      oracle.prover.solverBudget, 1)
      ->excludes(noProve);
  addFolder(app, "--dump-smt", "Also write each solver query here", oracle.prover.dumpSmt)
      ->excludes(noProve);
}

void addPolicy(CLI::App& app, CheckingOptions& options) {
  addChoice(app, "--require", {"proved"}, "Do not accept `bounded` and `tested`",
            [&options](std::size_t) { options.policy.requireProof = true; });
  addList(app, "--allow", "VERDICTS", "Accept these too, such as unsupported,vacuous",
          [&options](const std::string& name) {
            const std::optional<oracle::Verdict> verdict = oracle::findVerdict(name);
            if (!verdict || *verdict > oracle::Verdict::Rejected) {
              throw CLI::ValidationError("--allow",
                                         "`" + name +
                                             "` is not one of: unchanged, bounded, "
                                             "tested, undecided, vacuous, unsupported, rejected");
            }
            options.policy.allowed.push_back(*verdict);
          });
}

void addCompiler(CLI::App& app, fuzz::CheckSettings& settings, const std::string& passesHelp) {
  const std::vector<std::string> compilers = fuzz::compilerNames();
  addChoice(
      app, "--compiler", compilers, "The compiler under test",
      [&settings, compilers](std::size_t index) { settings.compiler.name = compilers[index]; });
  addText(app, "--exe", "PATH|linked", "Its program; for builtin, a worker", settings.compiler.exe);
  addPasses(app, passesHelp, settings.compiler.passes);
  addLimits(app, settings);
  addText(app, "--target-env", "ENV", "The rules for spirv-val, such as vulkan1.2",
          settings.validator.targetEnv);
  addOption(app, "--val-flag", "FLAG", "A flag for spirv-val, such as --scalar-block-layout",
            [&settings](const std::string& flag) { settings.validator.flags.push_back(flag); })
      ->take_all();
}

void addExpectation(CLI::App& app, std::optional<fuzz::Expectation>& expected) {
  const auto begun = [&expected]() -> fuzz::Expectation& {
    if (!expected) expected = fuzz::Expectation{.input = {{kInputBuffer, {}}}};
    return *expected;
  };
  CLI::Option* input = addOption(app, "--input", "1,2,3", "The words at set 0, binding 0",
                                 [begun](const std::string& words) {
                                   begun().input[kInputBuffer] = parseWords("--input", words);
                                 });
  input->needs(addOption(app, "--expect", "1,2,3",
                         "The right words at binding 1; names the first step that gives others",
                         [begun](const std::string& words) {
                           std::vector<oracle::Word>& output = begun().output[kOutputBuffer];
                           for (const std::uint32_t bits : parseWords("--expect", words))
                             output.push_back({.bits = bits});
                           if (output.empty())
                             throw CLI::ValidationError("--expect", "it is empty");
                           begun().input[kOutputBuffer].resize(output.size());
                         }));
}

void addSpecs(CLI::App& app, fuzz::CheckSettings& settings) {
  addOption(
      app, "--spec", "ID=VALUE", "Fix a specialisation constant, by its id or its name",
      [&settings](const std::string& text) {
        const std::size_t sign = text.find('=');
        if (sign == 0 || sign == std::string::npos)
          throw CLI::ValidationError("--spec", "`" + text + "` is not ID=VALUE, such as 0=64");
        if (std::ranges::count(settings.oracle.specs, text.substr(0, sign),
                               &oracle::SpecSetting::name) != 0)
          throw CLI::ValidationError("--spec", "`" + text.substr(0, sign) + "` is given twice");
        settings.oracle.specs.push_back({text.substr(0, sign), text.substr(sign + 1)});
      })
      ->take_all();
}

void addGiven(CLI::App& app, fuzz::CheckSettings& settings) {
  addSpecs(app, settings);
  addOption(app, "--input-json", "FILE", "An input to try first; what it leaves out is filled in",
            [&settings](const std::string& path) {
              settings.oracle.partialInputs.push_back(readReplay(path).input);
              settings.inputFiles.push_back(path);
            })
      ->take_all();
}

void addChecking(CLI::App& app, CheckingOptions& options, const std::string& passesHelp) {
  addCompiler(app, options.settings, passesHelp);
  addProving(app, options.settings.oracle);
  addNumber<double>(
      app, "--max-time", "CPU_SECONDS",
      fmt::format("Limit for one file or program; the result covers what was done ({:g})",
                  options.settings.timeLimit()),
      options.settings.maxSeconds, 0.001, 1e6);
  addPolicy(app, options);
  addFlag(app, "--no-reduce", "Save faults as they were found", options.reduces, false);
  addNumber<std::uint32_t>(
      app, "--max-output", "MB",
      fmt::format("Save no new finding once --out holds this much ({})", options.mostMegabytes),
      options.mostMegabytes, 0);
  addNumber<std::uint32_t>(app, "--jobs", "N",
                           fmt::format("Check this many programs at once ({})", options.jobs),
                           options.jobs, 1, 1024);
  addText(app, "--known", "FILE", "A list or a folder of findings, whose faults are not new",
          options.known);
  addText(app, "--baseline-exe", "PATH", "An older build of the compiler, whose faults are not new",
          options.baselineExe);
  addJson(app, options.json);
  app.footer("After `--` come the compiler's own flags, or a command: mytool {in} -o {out}\n"
             "Exit: 0 all is well, 1 a fault, 2 a bad file or bad usage, 3 not checked.");
}

void addDestination(CLI::App& app, Destination& destination, const std::string& pathHelp) {
  addChoice(app, "--format", {"ir", "spirv", "spvasm", "slang"},
            "By default as -o's extension says, else ir", [&destination](std::size_t index) {
              destination.format =
                  std::array{fuzz::Format::Ir, fuzz::Format::Spirv, fuzz::Format::SpirvAssembly,
                             fuzz::Format::Slang}[index];
            });
  addText(app, "-o", "PATH", pathHelp, destination.path);
}

void addCampaign(CLI::App& app, CampaignOptions& options) {
  addNumber<std::uint32_t>(app, "--max-findings", "N", "Stop after this many distinct new faults",
                           options.maxFindings, 1);
  addChecking(app, options, "The passes (a mix of single passes, random orders and pipelines)");
  options.out = "findings";
  addFolder(app, "--out", "Save each distinct fault in a folder here (findings)", options.out);
}

void addReports(CLI::App& app, ReportFiles& files) {
  files.version = PASSPROOF_VERSION;
  addText(app, "--junit", "FILE", "Write JUnit XML here", files.junit);
  addText(app, "--sarif", "FILE", "Write SARIF here, for code scanning", files.sarif);
  addText(app, "--summary", "FILE", "Write Markdown here, for a CI job's summary", files.summary);
  addText(app, "--annotations", "FILE", "Write GitHub's workflow commands here, or to -",
          files.annotations);
}

/// CI systems count from 0 or from 1, so N/N is another name for 0/N.
fuzz::Shard parseShard(const std::string& text) {
  fuzz::Shard shard;
  const char* const last = text.data() + text.size();
  const auto index = std::from_chars(text.data(), last, shard.index);
  if (index.ec == std::errc() && *index.ptr == '/') {
    const auto count = std::from_chars(index.ptr + 1, last, shard.count);
    if (count.ec == std::errc() && count.ptr == last && shard.count >= std::max(shard.index, 1U)) {
      return {.index = shard.index % shard.count, .count = shard.count};
    }
  }
  throw CLI::ValidationError("--shard", "`" + text + "` is not I/N with I at most N, such as 1/4");
}

} // namespace

CLI::App* addCheck(CLI::App& parent, CheckOptions& options) {
  CLI::App& app = *parent.add_subcommand(
      "check", "Compare two modules, or run passes on files and check each pass");
  addOption(app, "PATH", "", "A module, or a folder of them. Just two paths are BEFORE and AFTER",
            [&options](const std::string& path) { options.paths.push_back(path); })
      ->expected(1, -1)
      ->allow_extra_args()
      ->required();
  addFlag(app, "--each", "Run passes on each of two paths", options.each);
  addFlag(app, kHelperFlag, "", options.isHelper)->group("");
  options.jobs = fuzz::availableCores();
  addExpectation(app, options.settings.expected);
  addGiven(app, options.settings);
  options.settings.oracle.isThorough = true;
  addChecking(app, options, "The passes (optimize,lower for built-in ones; O for spirv-opt)");
  addReports(app, options.reports);
  addFolder(app, "--out", "Save each distinct fault in a folder here", options.out);
  return &app;
}

CLI::App* addFuzz(CLI::App& parent, FuzzOptions& options) {
  CLI::App& app = *parent.add_subcommand("fuzz", "Check passes on generated programs");
  CLI::Option* time =
      addNumber<double>(app, "--time", "SECONDS", "Stop after this long", options.seconds, 0, 1e9);
  addNumber<std::uint32_t>(app, "--count", "N", "Stop after this many programs", options.count, 0)
      ->excludes(time);
  addNumber<std::uint64_t>(app, "--seed", "N", "Repeat a campaign (random)", options.seed, 0);
  addOption(app, "--shard", "I/N", "Check every Nth program of the campaign, from the Ith",
            [&options](const std::string& text) { options.shard = parseShard(text); });
  addNumber<unsigned>(app, "--derivatives", "PERCENT",
                      "For slangc, the share of programs that take a derivative (20)",
                      options.settings.compiler.derivativeShare, 0, 100);
  addChoice(app, "--engine", {"random", "libfuzzer", "afl"}, "What chooses the programs (random)",
            [&options](std::size_t index) { options.engine = static_cast<fuzz::Engine>(index); });
  addFolder(app, "--corpus", "Mutate the shaders in it, keep progress there, and resume",
            options.corpus);
  addCampaign(app, options);
  return &app;
}

CLI::App* addGate(CLI::App& parent, GateOptions& options) {
  CLI::App& app =
      *parent.add_subcommand("gate", "Check the corpus and a fixed set of programs, for CI");
  options.jobs = fuzz::availableCores();
  CLI::Option* corpus =
      addOption(app, "--corpus", "PATH", "A file or folder to replay (passproof's own corpus)",
                [&options](const std::string& path) {
                  options.corpus.push_back(requireFolderName("--corpus", path));
                })
          ->take_all();
  addFlag(app, "--no-corpus", "Replay nothing", options.noCorpus)->excludes(corpus);
  addNumber<std::uint32_t>(app, "--count", "N", "The number of generated programs", options.count,
                           0);
  addNumber<std::uint64_t>(app, "--seed", "N", "Their seed (1)", options.seed, 0);
  addReports(app, options.reports);
  addCampaign(app, options);
  addFlag(app, "--update-known", "Make the --known list name today's faults", options.updatesKnown)
      ->needs(app.get_option("--known"));
  return &app;
}

CLI::App* addReduce(CLI::App& parent, ReduceOptions& options) {
  CLI::App& app = *parent.add_subcommand("reduce", "Shrink a fault's program, passes and input");
  // A fault may have been found under any --max-time.
  options.settings.maxSeconds = ir::kNoTimeLimit;
  addText(app, "FILE|FINDING", "", "IR text, SPIR-V, its assembly, Slang, or a finding",
          options.path)
      ->required();
  addText(app, "AFTER", "", "With this, FILE is BEFORE, and the two are shrunk together",
          options.afterPath);
  addGiven(app, options.settings);
  addText(app, "-o", "FINDING", "The folder to write (findings/ID, or the finding's own)",
          options.out);
  addNumber<double>(app, "--time", "SECONDS", "Stop after this long", options.seconds, 0, 1e9);
  addExpectation(app, options.settings.expected);
  addCompiler(app, options.settings, "The passes (a finding's own, else as for check)");
  addProving(app, options.settings.oracle);
  addJson(app, options.json);
  app.footer("After `--` come the compiler's own flags, or a command: mytool {in} -o {out}\n"
             "Exit: 0 a finding was written, 2 a bad file or bad usage, 3 no fault showed.");
  return &app;
}

CLI::App* addRepro(CLI::App& parent, ReproOptions& options) {
  CLI::App& app = *parent.add_subcommand("repro", "Tell whether a compiler has a finding's fault");
  // A check that was cut short could not say that a fault is gone.
  options.settings.maxSeconds = ir::kNoTimeLimit;
  addText(app, "FINDING|ENGINE_INPUT", "", "A finding, or a raw input of libFuzzer or AFL++",
          options.path)
      ->required();
  addCompiler(app, options.settings, "The passes (the finding's own)");
  addText(app, "--corpus", "DIR", "The shaders that a raw input may mutate (its own folder)",
          options.corpus);
  addFlag(app, "--no-prove", "Only test", options.settings.oracle.prove, false);
  addJson(app, options.json);
  app.footer("After `--` come the compiler's own flags, or a command: mytool {in} -o {out}\n"
             "Exit: 1 the fault is there, 0 it is gone, 125 cannot tell, 2 bad usage.");
  return &app;
}

CLI::App* addReport(CLI::App& parent, ReportOptions& options) {
  CLI::App& app = *parent.add_subcommand("report", "Write findings and progress as one HTML page");
  addOption(app, "DIR", "", "A campaign's output folder, or one finding",
            [&options](const std::string& path) { options.folders.push_back(path); })
      ->expected(1, -1)
      ->allow_extra_args()
      ->required();
  addText(app, "-o", "PATH", "The file to write (report.html)", options.out);
  addJson(app, options.json);
  return &app;
}

CLI::App* addGen(CLI::App& parent, GenOptions& options) {
  CLI::App& app = *parent.add_subcommand("gen", "Write generated programs");
  addNumber<std::uint64_t>(app, "--seed", "N", "The first program's seed (0)", options.seed, 0);
  addNumber<std::uint32_t>(app, "--count", "N", "Fill the folder -o, from consecutive seeds",
                           options.count, 1);
  addNumber<std::uint32_t>(
      app, "--size", "N",
      fmt::format("Roughly the number of instructions ({}, or 30 with --topic)",
                  fuzz::GeneratorSettings().size),
      options.size, 1, 1'000'000);
  addChoice(app, "--topic", {"generics", "dispatch", "arrays", "memory", "control", "values"},
            "Make a small program in IR about that, as fuzzing built-in passes does",
            [&options](std::size_t index) { options.topic = fuzz::kTopics.at(index); });
  addFlag(app, "--unrestricted", "Also use what Vulkan lacks, as fuzzing built-in passes does",
          options.unrestricted);
  addFlag(app, "--no-floats", "Use integers only", options.noFloats);
  addDestination(app, options.destination, "The file, or with --count the folder");
  return &app;
}

CLI::App* addOpt(CLI::App& parent, OptOptions& options) {
  CLI::App& app = *parent.add_subcommand("opt", "Run built-in passes, or convert a module");
  addText(app, "FILE", "", "IR text, SPIR-V, its assembly, Slang or its dump", options.file);
  options.settings.compiler.name = fuzz::usualCompilerFor(fuzz::Format::Ir).name;
  addPasses(app, "The passes and pipelines (none)", options.settings.compiler.passes);
  addDestination(app, options.destination, "The file to write");
  addLimits(app, options.settings);
  CLI::Option* list = addFlag(app, "--list", "Show the passes and pipelines", options.list);
  for (const char* other : {"FILE", "-p", "--format", "-o", "--timeout", "--memory"}) {
    list->excludes(app.get_option(other));
  }
  addText(app, "--exe", "PATH", "Another worker", options.settings.compiler.exe);
  addJson(app, options.json)->needs(list);
  return &app;
}

CLI::App* addRun(CLI::App& parent, RunOptions& options) {
  CLI::App& app = *parent.add_subcommand("run", "Run a module, in the interpreter or on a device");
  addText(app, "FILE", "", "IR text, SPIR-V, its assembly, Slang or its dump", options.file)
      ->required();
  CLI::Option* input = addOption(app, "--input", "1,2,3", "The words at set 0, binding 0",
                                 [&options](const std::string& words) { options.input = words; });
  CLI::Option* outputWords =
      addNumber<std::uint32_t>(app, "--output-words", "N", "The length of binding 1, zero-filled",
                               options.outputWords, 0, 1U << 24U);
  addText(app, "--input-json", "FILE", "A result, a counterexample, or its input",
          options.inputJson)
      ->excludes(input)
      ->excludes(outputWords);
  addOption(app, "--dispatch", "X[,Y,Z]", "Run that many whole workgroups, not one invocation",
            [&options](const std::string& counts) {
              options.dispatch = parseWords("--dispatch", counts);
              if (options.dispatch.empty() || options.dispatch.size() > 3 ||
                  std::ranges::count(options.dispatch, 0U) != 0) {
                throw fuzz::UsageError(
                    "--dispatch takes one to three counts of workgroups, each at least 1");
              }
              options.dispatch.resize(3, 1);
            });
  addNumber<std::uint32_t>(app, "--subgroup-size", "N",
                           "The invocations in a subgroup, a power of two", options.subgroupSize, 1,
                           128);
  addText(app, "--exe", "PATH", "The slangc that compiles Slang source",
          options.settings.compiler.exe);
  addSpecs(app, options.settings);
  addText(app, "--entry", "NAME", "The entry point or exported function", options.entry);
  addOption(app, "--device", "vulkan[:NAME]",
            "Run on the first Vulkan device with NAME in its name",
            [&options](const std::string& device) {
              if (device != "vulkan" && !device.starts_with("vulkan:")) {
                throw CLI::ValidationError(
                    "--device", fmt::format("`{}` is not vulkan or vulkan:NAME", device));
              }
              options.device = device == "vulkan" ? "" : device.substr(device.find(':') + 1);
            });
  addNumber<double>(app, "--timeout", "SECONDS", "Limit for the device's driver (60)",
                    options.settings.cpuSeconds, 0.01, 1e6)
      ->needs(app.get_option("--device"));
  addJson(app, options.json);
  app.footer("Exit: 0 it finished, 1 undefined behaviour, 2 a bad file or bad usage, 3 not run.");
  return &app;
}

} // namespace passproof::cli
