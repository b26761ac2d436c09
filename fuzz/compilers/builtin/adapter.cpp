#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/compilers/registry.h"

namespace passproof::fuzz {
namespace {

Toolchain makeBuiltin(const CompilerChoice& choice, Format /*offered*/) {
  if (!choice.flags.empty()) throw UsageError("the built-in compiler takes no flags after `--`");
  return {.compiler = std::make_unique<Builtin>(choice.exe)};
}

} // namespace

Adapter builtinAdapter() {
  return {.name = Builtin::kName,
          .format = Format::Ir,
          .make = makeBuiltin,
          .stockBuild = "passproof-worker",
          .gate = {.programs = 10000, .moreCorpus = "pass-cases", .allPassesHaveWork = true}};
}

} // namespace passproof::fuzz
