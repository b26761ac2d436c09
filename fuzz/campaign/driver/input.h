#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/generator/choices.h"
#include "passproof/fuzz/languages/spirv/shaders.h"

// What an engine's raw input stands for. Any bytes will do.

namespace passproof::fuzz {

/// The file in a finding's folder that has the input which led to it.
inline constexpr const char* kStoredInputName = "engine-input";

/// For each of `kSampleSizes`, the greatest length of an input that stands for it. Any longer input
/// stands for the last.
inline constexpr std::array<std::size_t, kSampleSizes.size()> kInputLengths = {
    384, 512, 768, 1024, 1536, 2048, 4096};

/// A user's shaders, by checksum. So an input keeps its meaning when others are added.
using ShaderIndex = std::map<std::string, Program, std::less<>>;
ShaderIndex indexOf(std::vector<Shader> shaders);

struct EngineInput {
  /// The checksum of the shader that it mutates. Empty if it stands for a generated program.
  std::string shader;
  /// That shader itself, in an input that has to do without its corpus.
  std::string shaderBinary;
  /// An index of `kSampleSizes`.
  std::size_t size = 0;
  /// Those of the passes, and those of the program.
  Choices choices;
};

EngineInput parseInput(std::string_view bytes);
/// It is padded to the length that stands for its size. If its choices need more, it grows.
std::string spellInput(const EngineInput& input);

/// The input that a campaign's seed stands for.
EngineInput inputOfSeed(std::uint64_t seed);

/// What a target runs on it. Afterwards it holds just the choices that were made. Throws
/// `UsageError` if it mutates a shader that neither it nor `shaders` has.
Sample sampleOf(EngineInput& input, Compiler& compiler, const PassList& named,
                const ShaderIndex& shaders);

/// The same input, with the shader that it mutates inside it.
std::string withItsShader(std::string_view bytes, const ShaderIndex& shaders);

} // namespace passproof::fuzz
