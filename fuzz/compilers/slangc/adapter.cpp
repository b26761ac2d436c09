#include <cstdlib>

#include <fmt/format.h>

#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/compilers/slangc/slang_case.h"
#include "passproof/fuzz/compilers/slangc/slang_output.h"
#include "passproof/fuzz/compilers/slangc/slangc.h"
#include "passproof/fuzz/languages/slang/setup.h"

namespace passproof::fuzz {
namespace {

Toolchain makeSlangc(const CompilerChoice& choice, Format offered) {
  if (offered == Format::SlangDump) return {.compiler = std::make_unique<SavedDump>(choice.flags)};
  auto compiler = std::make_unique<Slangc>(
      choice.exe, choice.flags, choice.derivativeShare.value_or(Slangc::kUsualDerivativeShare));
  const CompilerInfo info = compiler->info();
  // Both number their releases by the year. A validator from before the last may not know all that
  // this slangc writes.
  const int year = std::atoi(info.version.c_str());
  const std::string oldestTrusted = fmt::format("{}.1", year > 2025 ? year - 1 : 2024);
  return {std::move(compiler), SpirvTools::forOptimizer(info.path, oldestTrusted)};
}

std::string objectionToSlangFlags(const std::vector<std::string>& flags) {
  if (slang::valueOf(flags, "-target") == "cpp") {
    return "the C++ that slangc writes is run, so that target is not used on a finding's word. If "
           "you trust it";
  }
  if (slang::onlyChooseCode(flags)) return {};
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
