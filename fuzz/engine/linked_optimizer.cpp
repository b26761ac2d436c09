#include "passproof/fuzz/engine/linked_optimizer.h"

#include <sstream>

#include <fmt/core.h>
#include <spirv-tools/optimizer.hpp>

#include "passproof/fuzz/compilers/print_all.h"
#include "passproof/fuzz/spirv/passes.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {

Compilation optimiseHere(const Program& program, const PassList& passes) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const auto&, const char*) {});
  for (const std::string& pass : passes) {
    if (!optimizer.RegisterPassFromFlag(flagForPass(pass))) {
      throw UsageError(fmt::format("the linked spirv-opt has no pass `{}`", pass));
    }
  }
  std::ostringstream printed;
  optimizer.SetPrintAll(&printed);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  const std::vector<std::uint32_t> before = ir::spirv::wordsFromBytes(program.bytes);
  std::vector<std::uint32_t> after;
  const bool finished = optimizer.Run(before.data(), before.size(), &after, options);

  const auto version = ir::spirv::versionOf(before);
  PrintAllReader reader(fmt::format("; Version: {}.{}\n", version.major, version.minor));
  std::string text = std::move(printed).str();
  reader.take(text);
  Compilation compilation{.snapshots = std::move(reader.snapshots())};
  markChangesOfMeaning(compilation);
  if (!finished) {
    compilation.failure = {
        .pass = reader.running(),
        .judgement = {.verdict = oracle::Verdict::Rejected, .reason = "declined"}};
  }
  return compilation;
}

} // namespace passproof::fuzz
