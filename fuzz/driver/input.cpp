#include "passproof/fuzz/driver/input.h"

#include <algorithm>
#include <functional>

#include "passproof/fuzz/compilers/spirv_opt.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/spirv/mutate.h"
#include "passproof/ir/text.h"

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

ByteSource choicesFrom(std::string_view bytes) {
  return ByteSource(asBytes(bytes)).split(bytes.size());
}

Program programOfInput(std::string_view input) {
  return {Format::Ir, ir::print(generate(programBytesOf(input)))};
}

Program spirvOfInput(std::string_view input, const PassList& passes,
                     std::span<const Shader> shaders) {
  const std::span<const std::uint8_t> bytes = programBytesOf(input);
  // From the far end of the order's bytes, which few orders reach.
  const std::string_view order = orderBytesOf(input);
  const std::string backwards(order.rbegin(), order.rend());
  if (ByteSource source = choicesFrom(backwards); !shaders.empty() && source.percent(66)) {
    const Program& shader = shaders[source.below(shaders.size())].binary;
    return mutantOf(shader, bytes).value_or(shader);
  }
  return programForPasses(passes, bytes);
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
  const PassList& named = checker.settings().compiler.passes;
  const std::string_view order = orderBytesOf(input);
  if (auto* const optimizer = dynamic_cast<SpirvOpt*>(&compiler)) {
    const PassList passes = optimizer->passesFrom(named, choicesFrom(order));
    return {.passes = passes, .program = spirvOfInput(input, passes)};
  }
  auto* const builtin = dynamic_cast<Builtin*>(&compiler);
  if (builtin == nullptr) throw UsageError("an engine's input is for builtin or spirv-opt");
  return {.passes = named.empty() ? builtin->passesFrom(order) : compiler.campaignPasses(named, 0),
          .program = programOfInput(input)};
}

} // namespace passproof::fuzz
