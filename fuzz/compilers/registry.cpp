#include "passproof/fuzz/compilers/registry.h"

#include <array>
#include <cstdlib>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/builtin.h"
#include "passproof/fuzz/compilers/command.h"
#include "passproof/fuzz/compilers/slangc.h"
#include "passproof/fuzz/compilers/spirv_opt.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

Toolchain makeBuiltin(const CompilerChoice& choice, Format /*format*/) {
  if (!choice.flags.empty()) throw UsageError("the built-in compiler takes no flags after `--`");
  if (choice.exe == kLinked) throw UsageError("`--exe linked` goes with --compiler spirv-opt");
  return {.compiler = std::make_unique<Builtin>(choice.exe)};
}

Toolchain makeSpirvOpt(const CompilerChoice& choice, Format /*format*/) {
  auto compiler = std::make_unique<SpirvOpt>(choice.exe, choice.flags);
  const CompilerInfo info = compiler->info();
  return {std::move(compiler), SpirvTools::forOptimizer(info.path, info.version)};
}

Toolchain makeSlangc(const CompilerChoice& choice, Format /*format*/) {
  auto compiler = std::make_unique<Slangc>(choice.exe, choice.flags);
  const CompilerInfo info = compiler->info();
  // Both number their releases by the year. A validator from before the last may not know all that
  // this slangc writes.
  const int year = std::atoi(info.version.c_str());
  const std::string oldestTrusted = fmt::format("{}.1", year > 2025 ? year - 1 : 2024);
  return {std::move(compiler), SpirvTools::forOptimizer(info.path, oldestTrusted)};
}

Toolchain makeCommand(const CompilerChoice& choice, Format format) {
  return {std::make_unique<Command>(choice.flags, choice.exe, format), SpirvTools::find()};
}

struct CompilerEntry {
  std::string_view name;
  Toolchain (*make)(const CompilerChoice&, Format);
};

constexpr std::array kCompilers = {
    CompilerEntry{Builtin::kName, makeBuiltin},
    CompilerEntry{SpirvOpt::kName, makeSpirvOpt},
    CompilerEntry{Slangc::kName, makeSlangc},
    CompilerEntry{Command::kName, makeCommand},
};

} // namespace

std::vector<std::string> compilerNames() {
  std::vector<std::string> names;
  names.reserve(kCompilers.size());
  for (const CompilerEntry& entry : kCompilers) names.emplace_back(entry.name);
  return names;
}

std::string_view usualCompilerFor(Format format) {
  if (isSlang(format)) return Slangc::kName;
  return isSpirv(format) ? SpirvOpt::kName : Builtin::kName;
}

Toolchain makeToolchain(std::string_view name, const CompilerChoice& choice, Format format) {
  if (name != Command::kName && contains(join(choice.flags, " "), "{in")) {
    throw UsageError("a command with {in} after `--` needs --compiler command");
  }
  for (const CompilerEntry& entry : kCompilers) {
    if (entry.name == name) return entry.make(choice, format);
  }
  throw UsageError(
      fmt::format("`{}` is not one of the compilers: {}", name, join(compilerNames(), ", ")));
}

} // namespace passproof::fuzz
