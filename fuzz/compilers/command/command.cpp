#include "passproof/fuzz/compilers/command/command.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/failure.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/spirv/disassembler.h"
#include "passproof/fuzz/languages/spirv/same_binary.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

constexpr std::array kCommandFormats = {Format::Ir, Format::Spirv, Format::SpirvAssembly};

/// As in `{in.spv}`.
std::string placeholder(std::string_view stem, Format format) {
  return fmt::format("{{{}{}}}", stem, extensionOf(format));
}

bool anyWordHolds(const std::vector<std::string>& words, std::string_view part) {
  return std::ranges::any_of(words, [&](const std::string& word) { return contains(word, part); });
}

/// Puts a file of `scratch` for each `{STEM}` and `{STEM.EXTENSION}`, and gives its path if there
/// was any.
std::optional<std::string> fillIn(std::vector<std::string>& words, const std::string& stem,
                                  Format format, const ScratchFolder& scratch) {
  std::string named = "{" + stem + "}";
  for (const Format other : kCommandFormats) {
    if (!anyWordHolds(words, placeholder(stem, other))) continue;
    named = placeholder(stem, other);
    format = other;
  }
  std::string path = scratch.file(stem + std::string(extensionOf(format)));
  if (!anyWordHolds(words, named)) return std::nullopt;
  for (std::string& word : words) {
    for (const std::string& mark : {named, "{" + stem + "}"}) {
      for (std::size_t at = 0; (at = word.find(mark, at)) != std::string::npos; at += path.size()) {
        word.replace(at, mark.size(), path);
      }
    }
  }
  return path;
}

Compilation notDisassembled() {
  const oracle::Judgement judgement{
      .verdict = Verdict::Unsupported,
      .reason = oracle::Reason::NotDisassembled,
      .detail = "the module is too new to be given as {in.spvasm}; put a newer spirv-dis on PATH"};
  return {.failure = Failure{.pass = std::string(Command::kName), .judgement = judgement},
          .plannedSteps = 1};
}

std::optional<Failure> failureOfRun(const Captured& run, const Limits& limits,
                                    std::string_view given) {
  std::optional<Failure> failure = failureOfTool(std::string(Command::kName), run, limits, given);
  if (failure && failure->judgement.reason == oracle::Reason::NoOutput) {
    failure->judgement.detail = "it exited with status 0, but wrote no module to {out} or, where "
                                "the command has no {out}, to standard output";
  }
  return failure;
}

/// Throws `ir::Error` for what is plainly no module. The rest is for the validator to judge.
Program moduleWritten(std::string bytes) {
  Program output = recognise(std::move(bytes));
  if (roleOf(output.format) != FormatRole::Module) {
    throw ir::Error(
        fmt::format("it is {}, not SPIR-V or IR text", languageOf(output.format).name()));
  }
  if (output.format == Format::Ir) output.bytes = ir::print(ir::parse(output.bytes));
  if (output.format == Format::Spirv) {
    output.bytes = ir::spirv::bytesFromWords(ir::spirv::wordsFromBytes(output.bytes));
  }
  return output;
}

bool isSameModule(const Program& input, const Program& output) {
  if (isSpirv(input.format) != isSpirv(output.format)) return false;
  if (input.format == Format::Ir) return ir::print(ir::parse(input.bytes)) == output.bytes;
  if (output.format == Format::SpirvAssembly) return asText(input).bytes == output.bytes;
  return isSameBinary(input.bytes, output.bytes);
}

} // namespace

Command::Command(std::vector<std::string> words, const std::string& exe, Format offered) {
  if (needsItsCompiler(offered)) {
    throw UsageError(fmt::format("--compiler command takes SPIR-V or IR text, not {}",
                                 languageOf(offered).name()));
  }
  const bool namesProgram =
      !words.empty() && !words[0].starts_with('-') && !contains(words[0], "{");
  if (words.empty() || (!namesProgram && exe.empty())) {
    throw UsageError(
        "--compiler command needs the command after `--`, as in: -- mytool {in} -o {out}");
  }
  if (!namesProgram) words.emplace(words.begin());
  if (!exe.empty()) words[0] = exe;
  info_ = {.name = std::string(kName),
           .path = requireProgram(words[0]),
           .version = std::filesystem::path(words[0]).filename(),
           .flags = std::move(words)};
  takesAssembly_ = anyWordHolds(info_.flags, placeholder("in", Format::SpirvAssembly));
  if (anyWordHolds(info_.flags, placeholder("in", Format::Ir))) {
    format_ = Format::Ir;
  } else if (offered == Format::Ir && !takesAssembly_ &&
             !anyWordHolds(info_.flags, placeholder("in", Format::Spirv))) {
    format_ = findFormatForIr();
  }
}

/// IR text goes to it as it is, unless it does better on an empty shader in SPIR-V.
Format Command::findFormatForIr() const {
  const auto badness = [this](const Program& program) {
    const std::optional<Failure> failure = compileOnce(program, {.cpuSeconds = 2}).failure;
    if (!failure) return 0;
    return failure->judgement.verdict == Verdict::Rejected ? 2 : 1;
  };
  const std::string text = fmt::format("{} {}\nfunc @main() -> void [entry] {{\n  return\n}}\n",
                                       ir::kTextMagic, ir::kTextVersion);
  const int onText = badness({Format::Ir, text});
  if (onText == 0) return Format::Ir;
  const std::string binary = ir::spirv::bytesFromWords(ir::spirv::emit(ir::parse(text)));
  return badness({Format::Spirv, binary}) < onText ? Format::Spirv : Format::Ir;
}

Traits Command::traits() const {
  return {.format = format_,
          .defaultPasses = {std::string(kName)},
          .remark = format_ == Format::Ir ? "it is given IR text; {in.spv} would give it SPIR-V"
                                          : "it is given SPIR-V"};
}

/// Its `output` is the module, wherever that was written.
Captured Command::runOn(const Program& program, const Limits& limits) const {
  const ScratchFolder scratch;
  std::vector<std::string> words = info_.flags;
  words[0] = info_.path;
  const std::optional<std::string> input = fillIn(words, "in", program.format, scratch);
  const std::optional<std::string> output = fillIn(words, "out", program.format, scratch);
  if (input) writeFile(*input, program.bytes);
  Captured run = capture(words, input ? "" : program.bytes, limits);
  scratch.requireRoom();
  if (output) {
    run.log +=
        run.output.substr(run.output.size() - std::min<std::size_t>(run.output.size(), 4096));
    std::error_code ignored;
    const bool wrote = run.ending.succeeded() && std::filesystem::is_regular_file(*output, ignored);
    run.output = wrote ? readStart(*output, limits.outputBytes) : "";
  }
  run.log = scratch.withoutPath(std::move(run.log));
  return run;
}

Compilation Command::compileOnce(const Program& program, Limits limits) const {
  limits.outputBytes = std::min(limits.outputBytes, kMostFileBytes);
  const Program given = takesAssembly_ ? disassembled(program, info_.path) : program;
  if (takesAssembly_ && given.format == Format::Spirv) return notDisassembled();
  Captured run = runOn(given, limits);
  Compilation compilation{.failure = failureOfRun(run, limits, given.bytes), .plannedSteps = 1};
  if (compilation.failure) return compilation;
  const std::string step(kName);
  const auto fail = [&](Verdict verdict, oracle::Reason reason, const ir::Error& error) {
    compilation.failure = {
        .pass = step,
        .judgement = {.verdict = verdict, .reason = reason, .detail = error.describe("its output")},
        .log = run.log};
  };
  try {
    Program output = moduleWritten(std::move(run.output));
    Snapshot snapshot{.pass = step};
    if (output.bytes != given.bytes && !isSameModule(program, output)) {
      snapshot.state = Snapshot::State::Changed;
      snapshot.program = std::move(output);
    }
    compilation.snapshots.push_back(std::move(snapshot));
  } catch (const ir::PastLimit& error) {
    fail(Verdict::Unsupported, oracle::Reason::UnreadableSnapshot, error);
  } catch (const ir::Error& error) {
    fail(Verdict::Invalid, oracle::Reason::None, error);
  }
  return compilation;
}

Compilation Command::compile(const Program& program, const PassList& passes, const Limits& limits) {
  if (passes != traits().defaultPasses) {
    throw UsageError("--compiler command takes no -p; name the passes in the command itself");
  }
  return compileOnce(program, limits);
}

} // namespace passproof::fuzz
