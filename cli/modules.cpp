#include "passproof/cli/modules.h"

#include <unistd.h>

#include <charconv>

#include <fmt/core.h>

#include "passproof/fuzz/languages/spirv/mutate/mutate.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/own_output.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/slang/print.h"
#include "passproof/ir/text.h"

namespace passproof::cli {
namespace {

std::uint32_t parseWord(const std::string& option, std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view digits = text.substr(hexadecimal ? 2 : 0);
  std::int64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), value, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != digits.end() || value < INT32_MIN || value > UINT32_MAX) {
    throw fuzz::UsageError(
        fmt::format("{} takes 32-bit words such as 7,-1,0xff, and `{}` is none", option, text));
  }
  return static_cast<std::uint32_t>(value);
}

} // namespace

std::vector<std::uint32_t> parseWords(const std::string& option, const std::string& list) {
  std::vector<std::uint32_t> words;
  for (const std::string& word : fuzz::split(list, ','))
    words.push_back(parseWord(option, fuzz::trim(word)));
  return words;
}

Loaded loadModule(const std::string& path, const fuzz::CheckSettings& settings, bool emitted) {
  fuzz::Program program;
  try {
    program = fuzz::loadProgram(path);
  } catch (const ir::Error& error) {
    throw ir::Error(error.describe(path));
  }
  fuzz::Reading reading = fuzz::Checker(settings).read(path, program, emitted);
  if (reading.module) return {std::move(program), std::move(reading)};
  if (reading.problem.verdict == oracle::Verdict::Error) throw ir::Error(reading.problem.detail);
  throw ir::Unsupported(reading.problem.detail);
}

fuzz::Format formatOf(const Destination& destination) {
  if (destination.format) return *destination.format;
  for (const fuzz::Format format :
       {fuzz::Format::Spirv, fuzz::Format::SpirvAssembly, fuzz::Format::Slang}) {
    if (destination.path.ends_with(fuzz::extensionOf(format))) return format;
  }
  return fuzz::Format::Ir;
}

int transform(fuzz::Checker& checker, const std::string& text, fuzz::PassList passes,
              fuzz::Format format, const std::string& path,
              std::span<const std::uint8_t> spelling) {
  if (format == fuzz::Format::Spirv && path.empty() && isatty(STDOUT_FILENO) != 0) {
    throw fuzz::UsageError("a binary is not for a terminal; use -o PATH or --format spvasm");
  }
  const bool emits = !passes.empty() && passes.back() == fuzz::kEmitStep;
  if (!fuzz::isSpirv(format) && emits) {
    throw fuzz::UsageError("`emit` writes SPIR-V; use --format spirv or spvasm");
  }
  if (fuzz::isSpirv(format) && !emits) passes.emplace_back(fuzz::kEmitStep);

  fuzz::Program program{fuzz::Format::Ir, text};
  if (!passes.empty()) {
    fuzz::Compiler& compiler = checker.compilerFor(fuzz::Format::Ir);
    const fuzz::Compilation compilation =
        fuzz::compilePatiently(compiler, program, passes, checker.settings().limitsFor(compiler));
    if (const std::optional<fuzz::Failure>& failure = compilation.failure) {
      const fuzz::Result result{.judgement = failure->judgement,
                                .pass = failure->pass,
                                .step = compilation.snapshots.size(),
                                .plannedSteps = compilation.plannedSteps,
                                .log = failure->log};
      fmt::print(stderr, "{}", fuzz::describe(result));
      return fuzz::Policy().exitCode(result);
    }
    program = compilation.output(program);
  }
  if (program.format == fuzz::Format::Spirv && !spelling.empty()) {
    program = fuzz::respelled(program, spelling);
  }
  if (format == fuzz::Format::SpirvAssembly) program = fuzz::asText(program);
  if (format == fuzz::Format::Slang) program.bytes = ir::slang::print(ir::parse(program.bytes));
  fuzz::writeOwnOutput(path.empty() ? "-" : path, program.bytes, [&](std::string_view old) {
    return fuzz::formatOf(old) == fuzz::formatOf(program.bytes);
  });
  return 0;
}

fuzz::Replay readReplay(const std::string& path) try {
  return fuzz::parseReplay(fuzz::readJsonText(path));
} catch (const ir::Error& error) {
  throw ir::Error(error.describe(path));
}

} // namespace passproof::cli
