#include "passproof/fuzz/report/markdown.h"

#include <fmt/core.h>

#include "passproof/fuzz/reduce/pair.h"
#include "passproof/fuzz/report/diff.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

std::string asProse(std::string_view text) {
  std::string prose;
  for (const char letter : printable(text)) {
    if (contains("\\`*_<>[]&@#!", {&letter, 1})) prose += '\\';
    prose += letter == '\n' ? ' ' : letter;
  }
  return prose;
}

/// Its fence is longer than any that the text could close it with.
std::string fenced(std::string_view text, std::string_view language = {}) {
  std::string fence = "```";
  while (contains(text, fence)) fence += '`';
  while (text.ends_with('\n')) text.remove_suffix(1);
  return fmt::format("{0}{1}\n{2}\n{0}\n", fence, language, printable(text));
}

/// Source says its language, for the tracker to colour it.
std::string fencedProgram(const Program& program) {
  return fenced(program.bytes,
                isSource(program.format) ? extensionOf(program.format).substr(1) : "");
}

std::string stepsToReproduce(const Result& fault, const CheckSettings& settings) {
  const auto reproduce = adapterOf(fault).reproduce;
  const Recipe recipe = reproduce != nullptr ? reproduce(fault) : Recipe();
  const Program& program = recipe.test ? *recipe.test : *fault.original;
  std::string text = "\n## To reproduce\n\n";
  if (program.format != Format::Spirv) {
    text += fmt::format("Save this as `{}`:\n\n{}\nThen run:\n\n", reducedFileName(program.format),
                        fencedProgram(program));
  }
  std::string commands;
  for (const auto& words : recipe.commands) commands += shellLine(words) + "\n";
  return text + fenced(commands.empty() ? commandFor("check", fault, settings) : commands, "sh");
}

std::string whatItMade(const Program& before, const Program& after) {
  if (before.format == Format::Spirv || after.format == Format::Spirv) return {};
  // A dump numbers its names afresh in each snapshot, which leaves nearly every line different.
  if (needsItsCompiler(before.format) || needsItsCompiler(after.format)) return {};
  const std::string heading = "\n## What the pass made of it\n\n";
  if (before.format != after.format) return heading + fenced(after.bytes);
  std::string diff;
  for (const DiffLine& line : diffHunks(before.bytes, after.bytes)) {
    diff += line.mark + line.text + "\n";
  }
  return heading + fenced(diff, "diff");
}

std::string trackerReport(const StoredFinding& finding, const CheckSettings& settings) {
  const Result fault = savedAt(".", finding.fault);
  std::string report = "# ";
  if (fault.compiler) {
    report += asProse(fault.compiler->name + " " + fault.compiler->version) + ": ";
  }
  report += asProse(headline(fault)) + "\n\n" + fenced(describe(fault));
  if (fault.judgement.counterexample) {
    report += "\nBuffers are named SET.BINDING and hold 32-bit words. `before` is what the program "
              "computes from `input`, and `after` what it does once the pass has run.\n";
  }
  if (finding.flaky) report += "\nThe fault did not show each time that it was run.\n";
  if (fault.original) {
    report += stepsToReproduce(fault, settings);
  } else if (canReduceAsPair(fault)) {
    report += "\n## To reproduce\n\n" +
              fenced("passproof check before.spv after.spv --input-json finding.json", "sh");
  }
  if (const std::optional<Program>& written = fault.intermediate) {
    // The ends of a trip through another language have few lines in common.
    report += fmt::format("\n## The {} on the way\n\n{}", languageOf(written->format).name(),
                          fencedProgram(*written));
  } else if (fault.before && fault.after) {
    report += whatItMade(*fault.before, *fault.after);
  }
  if (!trim(fault.log).empty()) report += "\n## The compiler's output\n\n" + fenced(fault.log);
  return report;
}

} // namespace

Scribe scribeFor(const CheckSettings& settings) {
  return {.exe = settings.compiler.exe, .report = [settings](const StoredFinding& finding) {
            return trackerReport(finding, settings);
          }};
}

} // namespace passproof::fuzz
