#include "passproof/fuzz/compilers/registry.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

/// The names of the compilers for which `holds`, with `or` between.
template <typename Predicate> std::string compilersWhere(const Predicate& holds) {
  std::vector<std::string> names;
  for (const Adapter& adapter : allAdapters()) {
    if (holds(adapter)) names.emplace_back(adapter.name);
  }
  return join(names, " or ");
}

} // namespace

std::span<const Adapter> allAdapters() {
  static const std::array kAdapters = {
#define COMPILER(adapter) adapter(),
#include "passproof/fuzz/compilers/registry.def"
#undef COMPILER
  };
  return kAdapters;
}

std::vector<std::string> compilerNames() {
  std::vector<std::string> names;
  for (const Adapter& adapter : allAdapters()) names.emplace_back(adapter.name);
  return names;
}

const Adapter& adapterNamed(std::string_view name) {
  static constexpr Adapter kUnknown;
  const auto found = std::ranges::find(allAdapters(), name, &Adapter::name);
  return found != allAdapters().end() ? *found : kUnknown;
}

const Adapter& adapterOf(const Result& result) {
  return adapterNamed(result.compiler ? result.compiler->name : "");
}

const Adapter& usualCompilerFor(Format format) {
  const Language& language =
      languageOf(roleOf(format) == FormatRole::Source ? Format::Spirv : format);
  for (const Adapter& adapter : allAdapters()) {
    if (&languageOf(adapter.format) == &language) return adapter;
  }
  throw UsageError(fmt::format("no compiler takes {}", language.name()));
}

Toolchain makeToolchain(std::string_view name, const CompilerChoice& choice, Format offered) {
  const Adapter& adapter = adapterNamed(name);
  if (adapter.make == nullptr) {
    throw UsageError(
        fmt::format("`{}` is not one of the compilers: {}", name, join(compilerNames(), ", ")));
  }
  if (!adapter.flagsAreCommand && contains(join(choice.flags, " "), "{in")) {
    throw UsageError("a command with {in} after `--` needs --compiler " +
                     compilersWhere([](const Adapter& one) { return one.flagsAreCommand; }));
  }
  const auto isLinked = [](const Adapter& one) { return one.stockBuild == kLinked; };
  if (choice.exe == kLinked && !isLinked(adapter)) {
    throw UsageError("`--exe linked` goes with --compiler " + compilersWhere(isLinked));
  }
  return adapter.make(choice, offered);
}

Compilation lowerToSpirv(Toolchain& toolchain, const Program& program) {
  std::unique_ptr<Compiler>& lowerer = toolchain.lowerer;
  if (!lowerer) lowerer = usualCompilerFor(Format::Ir).make({}, Format::Ir).compiler;
  return lowerer->compile(program, lowerer->choose({"lower"}, {}), {});
}

Cause causeOfStored(const oracle::Judgement& fault) {
  if (fault.verdict != oracle::Verdict::Crash) return {};
  for (const Adapter& adapter : allAdapters()) {
    if (adapter.causeIn == nullptr) continue;
    if (std::optional<Cause> cause = adapter.causeIn(fault.detail)) return std::move(*cause);
  }
  const bool ranOut = fault.detail.starts_with("it ") && contains(fault.detail, " MB of ");
  return {.kind = ranOut ? Cause::Kind::Exhausted : Cause::Kind::Died};
}

} // namespace passproof::fuzz
