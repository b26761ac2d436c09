#include "passproof/fuzz/report/markdown.h"

#include <fmt/core.h>

#include "passproof/fuzz/compilers/spirv_opt.h"
#include "passproof/fuzz/findings/slang_case.h"
#include "passproof/fuzz/report/diff.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/spirv/passes.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/spirv/assembly.h"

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

std::string commandLine(std::vector<std::string> words) {
  return shellLine(std::move(words)) + "\n";
}

/// With the compiler's own tools alone.
std::string spirvOptCommands(const Result& fault) {
  const oracle::ValidatorSettings rules =
      fault.validator ? fault.validator->settings : oracle::ValidatorSettings();
  const auto version = ir::spirv::declaredVersion(fault.original->bytes);
  std::string commands;
  if (fault.original->format == Format::SpirvAssembly) {
    commands = commandLine({"spirv-as", "--preserve-numeric-ids", "--target-env",
                            ir::spirv::assemblerEnvironment(version.value_or(ir::spirv::Version())),
                            "reduced.spvasm", "-o", "reduced.spv"});
  }
  std::vector<std::string> optimize = rules.optimizerArguments();
  // The fault showed with no target environment, and some rewrites depend on that. All that its
  // validator then lacks is the layout that Vulkan 1.1 allows.
  for (std::string& argument : optimize) {
    if (argument.starts_with("--target-env")) argument = "--relax-block-layout";
  }
  optimize.insert(optimize.begin(), "spirv-opt");
  for (const std::string& pass : fault.passes) optimize.push_back(flagForPass(pass));
  optimize.insert(optimize.end(), fault.compiler->flags.begin(), fault.compiler->flags.end());
  optimize.insert(optimize.end(), {"reduced.spv", "-o", "out.spv"});
  commands += commandLine(optimize);
  if (fault.verdict() != oracle::Verdict::Invalid) return commands;
  std::vector<std::string> validate = rules.arguments();
  validate.insert(validate.begin(), "spirv-val");
  validate.emplace_back("out.spv");
  return commands + commandLine(validate);
}

std::string stepsToReproduce(const Result& fault, const CheckSettings& settings) {
  const Program& program = *fault.original;
  std::string text = "\n## To reproduce\n\n";
  if (isSlangFault(fault)) {
    std::string commands;
    for (const auto& words : slangCommandsFor(fault)) commands += commandLine(words);
    return text + fmt::format("Save this as `{}`:\n\n{}\nThen run:\n\n{}", kSlangCaseName,
                              fenced(slangCaseOf(fault), "slang"), fenced(commands, "sh"));
  }
  if (program.format != Format::Spirv) {
    text += fmt::format("Save this as `reduced{}`:\n\n{}\nThen run:\n\n",
                        extensionOf(program.format), fenced(program.bytes));
  }
  const bool isSpirvOpt = fault.compiler && fault.compiler->name == SpirvOpt::kName;
  return text +
         fenced(isSpirvOpt ? spirvOptCommands(fault) : commandFor("check", fault, settings), "sh");
}

std::string whatItMade(const Program& before, const Program& after) {
  if (before.format == Format::Spirv || after.format == Format::Spirv) return {};
  // Slang numbers its names afresh in each snapshot, which leaves nearly every line different.
  if (isSlang(before.format) || isSlang(after.format)) return {};
  const std::string heading = "\n## What the pass made of it\n\n";
  if (before.format != after.format) return heading + fenced(after.bytes);
  std::string diff;
  for (const DiffLine& line : diffHunks(before.bytes, after.bytes)) {
    diff += line.mark + line.text + "\n";
  }
  return heading + fenced(diff, "diff");
}

} // namespace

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
  if (fault.original) report += stepsToReproduce(fault, settings);
  if (fault.before && fault.after) report += whatItMade(*fault.before, *fault.after);
  if (!trim(fault.log).empty()) report += "\n## The compiler's output\n\n" + fenced(fault.log);
  return report;
}

} // namespace passproof::fuzz
