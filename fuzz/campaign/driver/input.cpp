#include "passproof/fuzz/campaign/driver/input.h"

#include <algorithm>
#include <functional>

#include "passproof/fuzz/languages/spirv/mutate/mutate.h"

namespace passproof::fuzz {
namespace {

std::span<const std::uint8_t> asBytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::span<const std::uint8_t> programBytesOf(std::string_view input) {
  return asBytes(input.substr(orderBytesOf(input).size()));
}

} // namespace

std::string_view orderBytesOf(std::string_view input) {
  return input.substr(0, 32);
}

Program programOfInput(const Compiler& compiler, std::string_view input, const PassList& passes,
                       std::span<const Shader> shaders) {
  const std::span<const std::uint8_t> bytes = programBytesOf(input);
  // From the far end of the order's bytes, which few orders reach.
  const std::string_view order = orderBytesOf(input);
  const std::string backwards(order.rbegin(), order.rend());
  if (ByteSource source = Draw{.bytes = backwards}.source();
      !shaders.empty() && source.percent(66)) {
    const Program& shader = shaders[source.below(shaders.size())].binary;
    return mutantOf(shader, bytes).value_or(shader);
  }
  return compiler.generate(passes, bytes);
}

std::optional<std::string> redrawn(std::string_view input, std::size_t room, std::uint64_t seed) {
  // libFuzzer's fork mode gives each of its short jobs the same series of seeds.
  seed ^= std::hash<std::string_view>()(input);
  ByteSource choices({}, seed);
  if (choices.percent(50)) return std::nullopt;
  const std::vector<std::uint8_t> bytes = bytesFromSeed(seed);
  std::string mutant(bytes.begin(), bytes.end());
  const std::size_t order = orderBytesOf(input).size();
  switch (choices.below(4)) {
  case 0: mutant.replace(order, std::string::npos, input.substr(order)); break;
  case 1: {
    const std::string_view start = input.substr(0, choices.below(input.size() + 1));
    mutant.replace(0, start.size(), start);
    break;
  }
  default: break;
  }
  mutant.resize(std::min(mutant.size(), room));
  return mutant;
}

EngineTrial decodeEngineInput(Checker& checker, std::string_view input) {
  Compiler& compiler = checker.compilerFor(Format::Ir);
  if (const std::string name = compiler.info().name; adapterNamed(name).stockBuild.empty()) {
    throw UsageError("no engine drives " + name + ", so it has no engine's inputs");
  }
  const PassList passes =
      compiler.choose(checker.settings().compiler.passes, {.bytes = orderBytesOf(input)});
  return {.passes = passes, .program = programOfInput(compiler, input, passes)};
}

} // namespace passproof::fuzz
