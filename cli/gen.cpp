#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/cli/modules.h"
#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/ir/text.h"

namespace passproof::cli {

int genCommand(const GenOptions& options) {
  const Destination& destination = options.destination;
  const std::uint64_t count = options.count.value_or(1);
  const bool toStandardOutput = destination.path.empty() || destination.path == "-";
  if (count > 1 && toStandardOutput) {
    throw fuzz::UsageError("--count fills a folder; name it with -o");
  }
  const bool fillsFolder = options.count && !toStandardOutput;
  if (fillsFolder) fuzz::makeFolder(destination.path);

  fuzz::GeneratorSettings settings{.forVulkan = !options.unrestricted, .floats = !options.noFloats};
  settings.topic = options.topic;
  settings.size = options.size.value_or(options.topic ? 30 : settings.size);
  const fuzz::Format format = formatOf(destination);
  if (options.topic && (format != fuzz::Format::Ir || options.noFloats)) {
    throw fuzz::UsageError(
        "a program with a --topic is IR and may have floats; leave the other option out");
  }
  const fuzz::PassList passes = fuzz::isSpirv(format) ? fuzz::endingInSpirv({}) : fuzz::PassList();
  settings.forSlang = format == fuzz::Format::Slang;
  fuzz::Checker checker({});
  int code = 0;
  for (std::uint64_t seed = options.seed; seed != options.seed + count; ++seed) {
    const std::string path =
        fillsFolder ? fmt::format("{}/{:06}{}", destination.path, seed, fuzz::extensionOf(format))
                    : destination.path;
    const std::vector<std::uint8_t> bytes = fuzz::bytesFromSeed(seed);
    const std::string text = ir::print(fuzz::generate(bytes, settings));
    const int outcome = transform(checker, text, passes, format, path, std::span(bytes).last(256));
    if (outcome != 0) fmt::print(stderr, "  seed     {}\n", seed);
    code = fuzz::graverExitCode(code, outcome);
  }
  return code;
}

} // namespace passproof::cli
