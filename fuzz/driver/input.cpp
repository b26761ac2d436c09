#include "passproof/fuzz/driver/input.h"

#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {

std::string_view orderBytesOf(std::string_view input) {
  return input.substr(0, 32);
}

Program programOfInput(std::string_view input, bool forVulkan) {
  const std::vector<std::uint8_t> bytes(input.begin() + orderBytesOf(input).size(), input.end());
  return {Format::Ir, ir::print(generate(bytes, {.forVulkan = forVulkan}))};
}

EngineTrial decodeEngineInput(Checker& checker, std::string_view input) {
  Compiler& compiler = checker.compilerFor(Format::Ir);
  const PassList& named = checker.settings().compiler.passes;
  auto* const builtin = dynamic_cast<Builtin*>(&compiler);
  return {.passes = builtin != nullptr && named.empty() ? builtin->passesFrom(orderBytesOf(input))
                                                        : compiler.campaignPasses(named, 0),
          .program = programOfInput(input, builtin == nullptr)};
}

} // namespace passproof::fuzz
