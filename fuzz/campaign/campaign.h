#pragma once

#include <cstdint>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/languages/spirv/shaders.h"
#include "passproof/fuzz/report/summary.h"

namespace passproof::fuzz {

/// The seed of a campaign's program. Campaigns from nearby seeds share none, and one that starts
/// from a program's seed starts with that program.
constexpr std::uint64_t programSeed(std::uint64_t campaignSeed, std::uint64_t index) {
  return campaignSeed + (index << 32U);
}

/// One of `count` equal parts of a campaign.
struct Shard {
  /// From 0.
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  /// The index in the whole campaign of this part's program number `own`.
  [[nodiscard]] std::uint64_t place(std::uint64_t own) const { return own * count + index; }
};

/// A program and the passes to run on it, which another build of the compiler can be given too.
struct Trial {
  std::string name;
  Program program;
  PassList passes;
};

/// The program and the passes that a seed stands for.
Trial generatedTrial(Checker& checker, std::uint64_t seed);
/// Generates those, and checks them.
Result checkGenerated(Checker& checker, std::uint64_t seed, bool mayProve = true);
/// Whether a campaign should spend proofs on this program. Where the compiler is quick, a proof
/// costs as much as testing many programs.
bool isWorthProving(Checker& checker, std::uint64_t seed);
/// As `checkGenerated`, for a valid mutant of a shader, or for the shader itself if none turns up.
Result checkMutant(Checker& checker, const Shader& shader, std::uint64_t seed, bool mayProve);
/// The same for a mutant of what those passes make of that program, if that is IR.
Result checkFedBack(Checker& checker, std::uint64_t seed, bool mayProve);

} // namespace passproof::fuzz
