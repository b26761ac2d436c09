#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz {

/// PASSPROOF_SEEDS=10000 makes the full run.
inline std::uint64_t seedCount() {
  const char* count = std::getenv("PASSPROOF_SEEDS");
  return count != nullptr ? std::stoull(count) : 100;
}

/// Each topic in turn, at sizes from 15 to 50.
inline ir::Module aimedProgram(std::uint64_t seed) {
  const auto size = static_cast<std::uint32_t>(15 + seed / kTopics.size() % 8 * 5);
  return generate(bytesFromSeed(seed), {.size = size, .topic = kTopics.at(seed % kTopics.size())});
}

inline std::size_t codeSize(const ir::Module& module) {
  return std::ranges::count_if(ir::descendants(*module.root()), [](const ir::Inst* inst) {
    return ir::info(inst->op()).typing <= ir::Typing::Control;
  });
}

} // namespace passproof::fuzz
