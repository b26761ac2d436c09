#pragma once

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::fuzz {

/// Of a generated program, also after a round trip through SPIR-V.
inline std::uint32_t workgroupSizeOf(const ir::Module& module) {
  std::uint32_t size = 1;
  for (const ir::Inst* side : module.find("main")->decoration(ir::Op::EntryPoint)->operands()) {
    size *= static_cast<std::uint32_t>(side->bits());
  }
  return size;
}

/// An input for a generated program. One for workgroups runs one or two of them, by the seed.
inline oracle::Input generatedInput(const ir::Module& module, std::uint64_t seed,
                                    std::uint32_t subgroupSize = 4) {
  ByteSource source({}, seed);
  const auto words = [&](std::uint32_t count) {
    std::vector<std::uint32_t> made(count);
    for (std::uint32_t& word : made) {
      const auto random = static_cast<std::uint32_t>(source.bits(32));
      word = source.pick({random, random, random % 8, 0x80000000U, ~0U});
    }
    return made;
  };
  const std::uint32_t size = workgroupSizeOf(module);
  const std::uint32_t workgroups = size > 1 && seed % 2 == 1 ? 2 : 1;
  oracle::Input input{
      {"0.0", words(kInputWords)},
      {"0.1", std::vector<std::uint32_t>(std::size_t{kOutputWords} * size * workgroups)}};
  if (size == 1) return input;
  input["0.2"] = words(size * workgroups);
  input["0.3"] = words(kTotalWords);
  input[oracle::kDispatchKey] = {workgroups, 1, 1};
  input[oracle::kSubgroupSizeKey] = {subgroupSize};
  return input;
}

} // namespace passproof::fuzz
