#include "passproof/fuzz/languages/glsl/glslang.h"

#include <filesystem>

#include <fmt/format.h>

#include "passproof/fuzz/languages/spirv/source_lines.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz::glsl {
namespace {

namespace fs = std::filesystem;

std::string locateGlslang() {
  for (const char* name : {"glslang", "glslangValidator"}) {
    if (std::optional<std::string> found = findProgram(name)) return *found;
  }
  throw ir::Error("reading GLSL takes glslang, and there is none on PATH or in $VULKAN_SDK/bin; "
                  "Debian's package is glslang-tools");
}

/// The shared library of this very glslang. Unset for one that is linked statically, or a script.
std::optional<std::string> libraryOfGlslang(const std::string& glslang) {
  std::error_code error;
  const fs::path program = fs::canonical(glslang, error);
  const std::string start = readStart(glslang, 64 << 10);
  const std::size_t at = start.find("libglslang.so.");
  if (error || !start.starts_with("\177ELF") || at == std::string::npos) return std::nullopt;
  const fs::path library =
      program.parent_path() / "../lib" / start.substr(at, start.find('\0', at) - at);
  return fs::exists(library, error) ? std::optional(library.string()) : std::nullopt;
}

/// The oldest Vulkan from 1.1 on that takes this SPIR-V.
unsigned vulkanFor(ir::spirv::Version spirv) {
  if (spirv.minor <= 4) return 1;
  return spirv.minor == 5 ? 2 : 3;
}

/// As helper/main.cpp takes them.
std::vector<std::string> requestFor(const Target& target, const std::string& source,
                                    const std::string& binary) {
  return {std::to_string(target.stage.model), std::to_string(vulkanFor(target.spirv)),
          std::to_string(target.spirv.minor), source, binary};
}

std::vector<std::string> warmingRequest(const ScratchFolder& scratch) {
  writeFile(scratch.file("warm.glsl"), "#version 460\nvoid main() {}\n");
  return requestFor({.stage = *stageNamedBy(".comp")}, scratch.file("warm.glsl"),
                    scratch.file("warm.spv"));
}

} // namespace

std::vector<std::string> argumentsFor(const Target& target) {
  std::vector<std::string> words = {"-V", "--target-env",
                                    fmt::format("vulkan1.{}", vulkanFor(target.spirv))};
  if (target.spirv != ir::spirv::Version()) {
    words.insert(words.end(), {"--target-env", fmt::format("spirv1.{}", target.spirv.minor)});
  }
  words.insert(words.end(), {"-S", std::string(target.stage.name)});
  if (!target.fileName.empty()) words.emplace_back("-g");
  if (target.entry != "main")
    words.insert(words.end(), {"-e", target.entry, "--source-entrypoint", "main"});
  return words;
}

Glslang::Glslang()
    : path_(locateGlslang()),
      server_("passproof-glslang-server", libraryOfGlslang(path_), warmingRequest) {}

std::string Glslang::version() const {
  // As in `Glslang Version: 11:16.6.0`.
  const std::string output = capture({path_, "--version"}).output;
  const std::string_view line = lineFrom(output, "Version:");
  return line.empty() ? "unknown" : std::string(trim(line.substr(line.rfind(':') + 1)));
}

Captured Glslang::compile(const Program& source, const Target& target, const Limits& limits) {
  const ScratchFolder scratch;
  const std::string copy = scratch.file("source.glsl");
  const std::string binary = scratch.file("out.spv");
  writeFile(copy, source.bytes);

  // The library has no way to rename an entry point, and numbers only these stages as SPIR-V does.
  const bool suitsServer =
      limits.allowsStandIn && target.entry == "main" && target.stage.model <= 5;
  Captured run;
  const auto keepAll = [](std::string&) { return false; };
  if (const auto ending =
          suitsServer ? server_.run(requestFor(target, copy, binary), limits, keepAll, run.log)
                      : std::nullopt) {
    run.ending = *ending;
  } else {
    std::vector<std::string> command = argumentsFor(target);
    command.insert(command.begin(), {path_, "--quiet"});
    if (!source.path.empty())
      command.push_back("-I" + fs::absolute(source.path).parent_path().string());
    command.insert(command.end(), {copy, "-o", binary});
    run = capture(command, {}, limits);
    run.log.insert(0, run.output);
  }
  scratch.requireRoom();
  run.log = scratch.withoutPath(std::move(run.log));
  run.output = run.ending.succeeded() && isThere(binary) ? readFile(binary) : "";
  if (!run.output.empty() && !target.fileName.empty())
    run.output = withFileRenamed(run.output, copy, target.fileName);
  return run;
}

std::string_view firstErrorIn(std::string_view log) {
  constexpr std::string_view kMark = "ERROR: ";
  const std::string_view line = lineFrom(log, kMark);
  return line.empty() ? line : trim(line.substr(kMark.size()));
}

} // namespace passproof::fuzz::glsl
