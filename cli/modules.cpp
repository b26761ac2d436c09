#include "passproof/cli/modules.h"

#include <unistd.h>

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/spirv/mutate.h"

namespace passproof::cli {

fuzz::Reading loadReading(const std::string& path) {
  fuzz::Program program;
  try {
    program = fuzz::loadProgram(path);
  } catch (const ir::Error& error) {
    throw ir::Error(error.describe(path));
  }
  const fuzz::SpirvTools tools =
      program.format == fuzz::Format::Ir ? fuzz::SpirvTools() : fuzz::SpirvTools::find();
  fuzz::Reading reading = fuzz::Reader(tools, {}).readFirst(program, path);
  if (reading.module) return reading;
  if (reading.problem.verdict == oracle::Verdict::Error) throw ir::Error(reading.problem.detail);
  throw ir::Unsupported(reading.problem.detail);
}

ir::Module loadModule(const std::string& path) {
  return std::move(*loadReading(path).module);
}

fuzz::Format formatOf(const Destination& destination) {
  if (destination.format) return *destination.format;
  for (const fuzz::Format format : {fuzz::Format::Spirv, fuzz::Format::SpirvAssembly}) {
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
  if (format == fuzz::Format::Ir && emits) {
    throw fuzz::UsageError("`emit` writes SPIR-V; use --format spirv or spvasm");
  }
  if (format != fuzz::Format::Ir && !emits) passes.emplace_back(fuzz::kEmitStep);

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
    program = fuzz::outputOf(compilation, program);
  }
  if (program.format == fuzz::Format::Spirv && !spelling.empty()) {
    program = fuzz::respelled(program, spelling);
  }
  if (format == fuzz::Format::SpirvAssembly) program = fuzz::asText(program);
  fuzz::writeFile(path.empty() ? "-" : path, program.bytes);
  return 0;
}

} // namespace passproof::cli
