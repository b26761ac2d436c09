#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "passproof/fuzz/compilers/compilation.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/module.h"

namespace passproof::fuzz {

/// The sizes of a campaign's programs, roughly in instructions. One of the last size goes through a
/// whole pipeline.
inline constexpr std::array<std::uint32_t, 7> kSampleSizes = {16, 24, 40, 64, 100, 200, 300};

/// Most seeds stand for a small program.
std::uint32_t sizeOfSeed(std::uint64_t seed);

/// What chooses one generated program and its passes: a seed, or else an engine's input.
struct Draw {
  std::uint64_t seed = 0;
  /// The compiler may make a program of another size, if that suits it better.
  std::uint32_t size = kSampleSizes.back();
  /// If set, it takes the place of the seed, and records what was asked of it.
  Choices* choices = nullptr;

  // Call each of these once at most.
  [[nodiscard]] ByteSource forPasses() const;
  /// `storage` must outlive the result.
  [[nodiscard]] ByteSource forProgram(std::vector<std::uint8_t>& storage) const;
};

/// A generated program, and the passes that it was made for.
struct Sample {
  PassList passes;
  /// IR text, which may have yet to be lowered, or a SPIR-V binary. Empty if `module` is set.
  Program program;
  std::shared_ptr<const ir::Module> module;

  /// The program, with `module` printed if it is that.
  [[nodiscard]] Program written() const;
};

} // namespace passproof::fuzz
