#include "passproof/fuzz/report/terminal.h"

#include <algorithm>
#include <cctype>
#include <tuple>

#include <fmt/core.h>

#include "passproof/fuzz/reduce/pair.h"
#include "passproof/fuzz/support/files/installation.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

/// A label and its text, whose later lines stay under the first.
std::string row(std::string_view label, std::string_view text) {
  std::string lines;
  for (const std::string& line : split(trim(text), '\n')) {
    lines += fmt::format("  {:<8} {}\n", lines.empty() ? label : "", printable(line));
  }
  return lines;
}

std::string showWord(const oracle::Word& word) {
  if (word.undefined == 0) return std::to_string(word.bits);
  if (word.undefined == UINT32_MAX) return "undef";
  return fmt::format("{:#x} but undef in {:#x}", word.bits, word.undefined);
}

std::string showWord(std::uint32_t word) {
  return std::to_string(word);
}

template <typename Word>
std::string showBuffer(const std::string& key, const std::vector<Word>& words) {
  constexpr std::size_t kMostWords = 64;
  std::vector<std::string> shown;
  for (const Word& word : std::span(words).first(std::min(words.size(), kMostWords))) {
    shown.push_back(showWord(word));
  }
  if (words.size() > kMostWords) shown.push_back(fmt::format("... {} in all", words.size()));
  return fmt::format("{} = [{}]\n", labelOf(key), join(shown, ", "));
}

/// As many on each line as fit.
std::string showValues(const std::vector<oracle::NamedValue>& values, std::size_t most) {
  constexpr std::size_t kLineLength = 88;
  std::string text;
  for (const oracle::NamedValue& one : std::span(values).first(std::min(values.size(), most))) {
    const std::string item = one.name + " = " + one.value;
    if (!text.empty())
      text += text.size() - (text.rfind('\n') + 1) + item.size() > kLineLength ? ",\n" : ", ";
    text += item;
  }
  if (values.size() > most) text += ", and more, which --json lists";
  return text.empty() ? text : text + "\n";
}

std::string showCounterexample(const oracle::Counterexample& example) {
  constexpr std::size_t kMostInputs = 32;
  constexpr std::size_t kMostOutputs = 6;
  const oracle::Explanation& explanation = example.explanation;
  const auto isNamed = [&](const std::string& key) {
    return std::ranges::count(explanation.keys, key) != 0;
  };
  std::string input = showValues(explanation.input, kMostInputs);
  for (const auto& [key, words] : example.input) {
    if (isNamed(key)) continue;
    // Zeros say nothing but a length. `before` shows an output's, and one word is the least.
    const bool isBinding = std::isdigit(static_cast<unsigned char>(key[0])) != 0;
    const bool isBlank = key != "0.0" &&
                         (example.before.contains(key) || (isBinding && words.size() <= 1)) &&
                         std::all_of(words.begin(), words.end(), std::logical_not());
    if (!isBlank) input += showBuffer(key, words);
  }
  std::string before = showValues(explanation.before, kMostOutputs);
  std::string after = showValues(explanation.after, kMostOutputs) + example.afterUb;
  for (const auto& [key, words] : example.before) {
    const auto other = example.after.find(key);
    if (isNamed(key) || (other != example.after.end() && other->second == words)) continue;
    before += showBuffer(key, words);
    if (other != example.after.end()) after += showBuffer(key, other->second);
  }
  return row("where", explanation.where) + row("input", input.empty() ? "all zeros" : input) +
         row("before", before) + row("after", after);
}

/// The start of a sanitizer's report, or else the end of the log.
std::string showLog(const std::string& log) {
  constexpr std::size_t kMostLines = 12;
  const std::size_t report = std::min(log.find("ERROR: "), log.find("runtime error: "));
  const bool hasReport = report != std::string::npos;
  std::vector<std::string> lines = split(trim(log.substr(hasReport ? report : 0)), '\n');
  const auto excess = static_cast<std::ptrdiff_t>(std::max(lines.size(), kMostLines) - kMostLines);
  lines.erase(hasReport ? lines.end() - excess : lines.begin(),
              hasReport ? lines.end() : lines.begin() + excess);
  return row("log", join(lines, "\n"));
}

std::string claimOf(const Result& result) {
  const oracle::Judgement& judgement = result.judgement;
  const bool isPair = !result.afterFile.empty();
  std::string subject = isPair ? result.afterFile : result.pass;
  if (result.pass.starts_with(kAfterPass)) subject = "the step " + subject;
  if (contains(result.pass, ",")) subject = "one of " + subject;
  if (subject.empty()) subject = result.compiler ? result.compiler->name : result.file;
  switch (judgement.verdict) {
  case Verdict::Unchanged: return isPair ? "the two modules are the same" : "no pass changed it";
  case Verdict::Proved:
    return isPair ? subject + " is right on every input" : "every pass is right on every input";
  case Verdict::Bounded:
    return fmt::format("{} is right while no loop runs over {} times", subject,
                       judgement.bound.value_or(0));
  case Verdict::Tested:
    return fmt::format("{} is right on {}", subject, counted(judgement.inputsTried, "input"));
  case Verdict::Undecided: return subject + " was not shown to be right or wrong";
  case Verdict::Vacuous: return "no input gave a defined output, so " + subject + " is unchecked";
  case Verdict::Unsupported: return subject + " could not be checked";
  case Verdict::Rejected: return subject + " declined the program";
  case Verdict::Mismatch:
    return subject + (isPair ? " gives another result" : " changed the result");
  case Verdict::NewUb:
    return subject + (isPair ? " has new" : " introduced") + " undefined behaviour";
  case Verdict::Invalid:
    if (judgement.reason == oracle::Reason::InterfaceChanged)
      return subject + " broke the interface";
    return subject + (isPair ? " is malformed" : " made a malformed module");
  case Verdict::Crash: return subject + " crashed";
  case Verdict::Hang: return subject + " did not finish";
  case Verdict::Error: break;
  }
  return judgement.detail;
}

/// The first line of a detail, less the name of the file that it starts with.
std::string causeIn(std::string_view detail, const std::string& file) {
  if (detail.starts_with(file + ": ")) detail.remove_prefix(file.size() + 2);
  return std::string(detail.substr(0, detail.find('\n')));
}

std::string showPassTable(const Tally& tally) {
  if (tally.passes.empty()) return {};
  std::size_t width = 4;
  for (const auto& [name, pass] : tally.passes) width = std::max(width, name.size());
  std::string table = fmt::format("\n{:<{}} {:>8} {:>8}", "pass", width, "programs", "changed");
  for (const auto& [verdict, count] : tally.verdicts) {
    table += fmt::format(" {:>11}", oracle::nameOf(verdict));
  }
  for (const auto& [name, pass] : tally.passes) {
    const double share =
        static_cast<double>(pass.programsChanged) / static_cast<double>(pass.programsGiven);
    table += fmt::format("\n{:<{}} {:>8} {:>7.1f}%", name, width, pass.programsGiven, 100 * share);
    for (const auto& [verdict, count] : tally.verdicts) {
      const auto own = pass.verdicts.find(verdict);
      table += fmt::format(" {:>11}", own != pass.verdicts.end() ? own->second : 0);
    }
  }
  return table + "\n";
}

std::string showVerdictTable(const Tally& tally) {
  std::string table = fmt::format("\n{:<11} {:>7} {:>7} {:>8}\n", "verdict", "files", "", "steps");
  VerdictCounts files = tally.programVerdicts;
  VerdictCounts steps = tally.verdicts;
  for (const auto& [verdict, count] : steps) files.try_emplace(verdict);
  for (const auto& [verdict, count] : files) {
    const double share = static_cast<double>(count) / static_cast<double>(tally.programs);
    table += fmt::format("{:<11} {:>7} {:>6.1f}% {:>8}\n", oracle::nameOf(verdict), count,
                         100 * share, steps[verdict]);
  }
  return table;
}

std::string showPassedOver(const PassedOver& passedOver) {
  std::string text = passedOver.empty() ? "" : "\npassed over\n";
  for (const auto& [what, count] : passedOver) text += fmt::format("{:>8} {}\n", count, what);
  return text;
}

std::string showShortfalls(std::vector<Shortfall> shortfalls) {
  std::sort(shortfalls.begin(), shortfalls.end(), [](const Shortfall& one, const Shortfall& other) {
    return std::tie(other.count, one.verdict, one.reason, one.construct) <
           std::tie(one.count, other.verdict, other.reason, other.construct);
  });
  std::string text = shortfalls.empty() ? "" : "\nsteps with no proof\n";
  constexpr std::size_t kMostShown = 12;
  std::uint64_t rarer = 0;
  for (; shortfalls.size() > kMostShown; shortfalls.pop_back()) rarer += shortfalls.back().count;
  for (const Shortfall& shortfall : shortfalls) {
    text += fmt::format("{:>8} {}", shortfall.count, oracle::nameOf(shortfall.verdict));
    if (shortfall.reason != oracle::Reason::None) {
      text += fmt::format(" ({})", oracle::nameOf(shortfall.reason));
    }
    if (!shortfall.construct.empty()) text += ": " + shortfall.construct;
    text += ", first in " + shortfall.file;
    if (!shortfall.pass.empty()) text += " at " + shortfall.pass;
    if (shortfall.construct.empty()) {
      const bool isParticular = shortfall.verdict > Verdict::Tested && !shortfall.detail.empty();
      text += ": ";
      text += isParticular ? causeIn(shortfall.detail, shortfall.file)
                           : std::string(oracle::sentenceOf(shortfall.reason));
    }
    text += "\n";
  }
  if (rarer != 0) text += fmt::format("{:>8} for rarer reasons, which --json lists\n", rarer);
  return text;
}

} // namespace

std::string commandFor(const std::string& command, const Result& result,
                       const CheckSettings& settings) {
  const auto named = [](const std::string& file) {
    return file == "-" ? file : pathArgument(file);
  };
  std::vector<std::string> words = {ownCommand(), command, named(result.file)};
  const auto add = [&](std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
  };
  const Adapter& adapter = adapterOf(result);
  if (adapter.flagsAreCommand) {
    add({"--compiler", result.compiler->name});
  } else if (result.compiler) {
    add({"--compiler", result.compiler->name});
    // A program that comes with passproof is found again wherever that is installed.
    const bool isOwnProgram = !adapter.stockBuild.empty() && adapter.stockBuild != kLinked;
    if (!isOwnProgram || !settings.compiler.exe.empty()) {
      add({"--exe", pathArgument(result.compiler->path)});
    }
    if (!result.passes.empty()) add({"-p", join(result.passes, ",")});
  } else if (!result.afterFile.empty()) {
    add({named(result.afterFile)});
  }
  if (settings.expected) {
    const auto listed = [](const auto& buffers) {
      std::vector<std::string> shown;
      for (const auto& word : buffers.begin()->second) shown.push_back(showWord(word));
      return join(shown, ",");
    };
    add({"--input", listed(settings.expected->input), "--expect",
         listed(settings.expected->output)});
  }
  if (settings.cpuSeconds) add({"--timeout", fmt::format("{:g}", *settings.cpuSeconds)});
  // Only `check` has the flag. The others take as long as they need.
  if (settings.maxSeconds && command == "check")
    add({"--max-time", fmt::format("{:g}", *settings.maxSeconds)});
  if (settings.memoryMegabytes) add({"--memory", std::to_string(*settings.memoryMegabytes)});
  if (!settings.validator.targetEnv.empty()) add({"--target-env", settings.validator.targetEnv});
  for (const std::string& flag : settings.validator.flags) add({"--val-flag=" + flag});
  const oracle::ProverOptions& prover = settings.oracle.prover;
  if (prover.loopBound != oracle::ProverOptions().loopBound) {
    add({"--loop-bound", std::to_string(prover.loopBound)});
  }
  if (prover.solverBudget != oracle::ProverOptions().solverBudget) {
    add({"--solver-budget", std::to_string(prover.solverBudget)});
  }
  if (!settings.oracle.prove) add({"--no-prove"});
  for (const auto& [name, value] : settings.oracle.specs)
    add({"--spec", fmt::format("{}={}", name, value)});
  for (const std::string& path : settings.inputFiles) add({"--input-json", named(path)});
  if (result.compiler && !result.compiler->flags.empty()) {
    add({"--"});
    words.insert(words.end(), result.compiler->flags.begin(), result.compiler->flags.end());
  }
  return shellLine(words);
}

std::string commandFor(const std::string& command, const Finding& finding,
                       const CheckSettings& settings) {
  // A finding holds every setting, but no program is run on its word.
  const CompilerChoice& choice = settings.compiler;
  std::vector<std::string> words = {ownCommand(), command, pathArgument(finding.path)};
  if (!choice.exe.empty()) words.insert(words.end(), {"--exe", pathArgument(choice.exe)});
  if (adapterNamed(choice.name).flagsAreCommand) {
    words.emplace_back("--");
    words.insert(words.end(), choice.flags.begin(), choice.flags.end());
  }
  return shellLine(words);
}

std::string labelOf(const std::string& key) {
  return !key.empty() && std::isdigit(static_cast<unsigned char>(key[0])) != 0 ? "buffer " + key
                                                                               : key;
}

std::string headline(const Result& result) {
  std::string line = fmt::format("{}: {}", oracle::nameOf(result.verdict()), claimOf(result));
  if (result.step && result.plannedSteps > *result.step) {
    line += fmt::format(" (step {} of {})", *result.step + 1, result.plannedSteps);
  } else if (result.step) {
    line += fmt::format(" (step {})", *result.step + 1);
  }
  return printable(line);
}

std::string describe(const Result& result) {
  const oracle::Judgement& judgement = result.judgement;
  std::string text = headline(result) + "\n";
  if (judgement.verdict == Verdict::Error) return text;
  if (judgement.counterexample) text += showCounterexample(*judgement.counterexample);
  if (!judgement.counterexample || judgement.detail != judgement.counterexample->afterUb) {
    text += row("detail", judgement.detail);
  }
  text += row("reason", oracle::nameOf(judgement.reason));
  if (judgement.undefinedOutputs != 0) {
    text += row("note", fmt::format("`before` left up to {} undefined",
                                    counted(judgement.undefinedOutputs, "output word")));
  }
  if (oracle::isFault(judgement.verdict)) text += showLog(result.log);
  if (judgement.entry != "main") text += row("entry", judgement.entry);
  text += row("note", result.note);
  if (result.compiler || !result.steps.empty()) {
    VerdictCounts counts;
    for (const Step& step : result.steps) ++counts[step.judgement.verdict];
    text += row("file", result.file) + row("steps", describe(counts));
    if (result.compiler) text += row("compiler", describe(*result.compiler));
  }
  if (const std::optional<ValidatorInfo>& validator = result.validator) {
    text += row("rules", fmt::format("spirv-val {} ({}) {}", validator->version, validator->path,
                                     join(validator->settings.arguments(), " ")));
  }
  return text;
}

std::string describe(const Result& result, const CheckSettings& settings) {
  if (!oracle::isFault(result.verdict())) return describe(result);
  const std::string next = result.compiler || canReduceAsPair(result)
                               ? "  shrink it: " + commandFor("reduce", result, settings)
                               : "  repeat it: " + commandFor("check", result, settings);
  return describe(result) + printable(next) + "\n";
}

std::string describe(const Result& result, const CheckSettings& settings, const Finding& finding) {
  std::string text = describe(result);
  if (finding.flaky) text += row("note", "the fault did not show each time that it was run");
  if (finding.path.empty()) return text;
  text += row("finding", finding.path);
  if (!result.compiler) return text;
  text += printable("  repeat it: " + commandFor("repro", finding, settings)) + "\n";
  if (finding.reduced) return text;
  return text + printable("  shrink it: " + commandFor("reduce", finding, settings)) + "\n";
}

std::string describeBriefly(const Result& result) {
  const oracle::Judgement& judgement = result.judgement;
  std::string line = fmt::format("{:<11} {}", oracle::nameOf(judgement.verdict), result.file);
  if (judgement.verdict > Verdict::Proved && !result.pass.empty()) line += " at " + result.pass;
  if (judgement.verdict > Verdict::Tested) {
    line += ": " + causeIn(judgement.detail, result.file);
  } else if (judgement.verdict > Verdict::Proved) {
    line += fmt::format(" ({})", oracle::nameOf(judgement.reason));
  }
  return printable(line) + "\n";
}

std::string describe(const CompilerInfo& compiler) {
  return fmt::format("{} {} ({})", compiler.name, compiler.version, compiler.path);
}

std::string describe(const VerdictCounts& counts) {
  std::vector<std::string> parts;
  for (const auto& [verdict, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, oracle::nameOf(verdict)));
  }
  return join(parts, ", ");
}

std::string describe(const Summary& summary) {
  std::string text = showPassTable(summary.tally);
  if (summary.passedOver)
    text += showPassedOver(*summary.passedOver) + showVerdictTable(summary.tally);
  text += showShortfalls(summary.tally.shortfalls);
  if (!summary.findings.empty()) text += "\nfaults\n";
  for (const Finding& finding : summary.findings) {
    text += fmt::format("{:>8} {}{}{}{}{}\n", finding.count, oracle::nameOf(finding.verdict),
                        finding.pass.empty() ? "" : " in " + finding.pass,
                        finding.flaky ? " (flaky)" : "", finding.known ? " (not new)" : "",
                        finding.path.empty() ? "" : ": " + finding.path);
  }
  text +=
      fmt::format("\n{} in {:.1f} s", counted(summary.tally.programs, "program"), summary.seconds);
  if (summary.seed) text += fmt::format(" from seed {}", *summary.seed);
  if (summary.compiler) text += " through " + describe(*summary.compiler);
  const std::string counts = describe(summary.tally.verdicts);
  text += fmt::format("\n{}; steps: {}\n", counted(summary.findings.size(), "distinct fault"),
                      counts.empty() ? "none" : counts);
  return printable(text);
}

} // namespace passproof::fuzz
