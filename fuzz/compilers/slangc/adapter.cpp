#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/compilers/slangc/slang_case.h"
#include "passproof/fuzz/compilers/slangc/slang_output.h"
#include "passproof/fuzz/compilers/slangc/slangc.h"
#include "passproof/fuzz/languages/slang/tokens.h"

namespace passproof::fuzz {
namespace {

Toolchain makeSlangc(const CompilerChoice& choice, Format offered) {
  if (offered == Format::SlangDump) return {.compiler = std::make_unique<SavedDump>(choice.flags)};
  auto compiler = std::make_unique<Slangc>(choice.exe, choice.flags);
  const CompilerInfo info = compiler->info();
  // Both number their releases by the year. A validator from before the last may not know all that
  // this slangc writes.
  const int year = std::atoi(info.version.c_str());
  const std::string oldestTrusted = fmt::format("{}.1", year > 2025 ? year - 1 : 2024);
  return {std::move(compiler), SpirvTools::forOptimizer(info.path, oldestTrusted)};
}

/// Whether these flags of slangc do no more than say what to compile, and into which SPIR-V.
bool onlyChooseCode(const std::vector<std::string>& flags) {
  constexpr std::array<std::string_view, 11> kStarts = {
      "-I",      "-D",   "-O",  "-W", "-g", "-fvk-", "-matrix-layout-", "-denorm-mode-",
      "-force-", "-no-", "-std"};
  constexpr std::string_view kWhole =
      " -entry -stage -profile -capability -fp-mode -lang -allow-glsl -zero-initialize "
      "-conformance -specialize -emit-spirv-directly -preserve-params -disable-short-circuit "
      "-enable-experimental-passes -warnings-disable ";
  return std::ranges::all_of(flags, [&](const std::string& flag) {
    const auto starts = [&](std::string_view start) { return flag.starts_with(start); };
    // Other compilers' libraries are named by flags that end alike, as in `-glslang-path`.
    const bool isKnown = (std::ranges::any_of(kStarts, starts) && !flag.ends_with("-path")) ||
                         slang::isOneOf(flag, kWhole);
    return isKnown || !(flag.starts_with('-') || flag.starts_with('@'));
  });
}

std::string objectionToSlangFlags(const std::vector<std::string>& flags) {
  if (onlyChooseCode(flags)) return {};
  return "some flags of slangc write files or load libraries, so these are not used on a finding's "
         "word. If you trust them";
}

} // namespace

Adapter slangcAdapter() {
  return {.name = Slangc::kName,
          .format = Format::Slang,
          .make = makeSlangc,
          .reproduce = reproduceInSlang,
          // It goes wrong often and takes long over each candidate, so reducing is the main work.
          .reducingShare = 0.75,
          .objectionTo = objectionToSlangFlags,
          .causeIn = causeOfSlangError};
}

} // namespace passproof::fuzz
