#include "passproof/fuzz/campaign/driver/input.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "passproof/fuzz/support/text.h"
#include "passproof/ir/text.h"

// An input that mutates a shader starts with a mark, the checksum, the length of the binary in
// hexadecimal, and the binary. That part does not count towards its length.

namespace passproof::fuzz {
namespace {

constexpr std::string_view kShaderMark = "\x01shader\x01";
constexpr std::size_t kChecksumDigits = 16;
constexpr std::size_t kLengthDigits = 8;

std::string_view takeStart(std::string_view& bytes, std::size_t count) {
  const std::string_view start = bytes.substr(0, count);
  bytes.remove_prefix(start.size());
  return start;
}

void takeShader(std::string_view& bytes, EngineInput& input) {
  if (!bytes.starts_with(kShaderMark)) return;
  bytes.remove_prefix(kShaderMark.size());
  input.shader = takeStart(bytes, kChecksumDigits);
  const std::string_view digits = takeStart(bytes, kLengthDigits);
  std::size_t length = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), length, 16);
  input.shaderBinary = takeStart(bytes, length);
}

std::string spellShader(const EngineInput& input) {
  if (input.shader.empty()) return {};
  return fmt::format("{}{}{:08x}{}", kShaderMark, input.shader, input.shaderBinary.size(),
                     input.shaderBinary);
}

Program shaderOf(const EngineInput& input, const ShaderIndex& shaders) {
  if (checksumOf(input.shaderBinary) == input.shader) {
    return {ir::looksLikeIr(input.shaderBinary) ? Format::Ir : Format::Spirv, input.shaderBinary};
  }
  const auto found = shaders.find(input.shader);
  if (found != shaders.end()) return found->second;
  throw UsageError("it mutates a shader that is not at hand; name the campaign's --corpus");
}

} // namespace

ShaderIndex indexOf(std::vector<Shader> shaders) {
  ShaderIndex index;
  for (Shader& shader : shaders) {
    std::string checksum = checksumOf(shader.binary.bytes);
    index.emplace(std::move(checksum), std::move(shader.binary));
  }
  return index;
}

EngineInput parseInput(std::string_view bytes) {
  EngineInput input;
  takeShader(bytes, input);
  input.size = std::lower_bound(kInputLengths.begin(), kInputLengths.end() - 1, bytes.size()) -
               kInputLengths.begin();
  input.choices = parseChoices(bytes);
  return input;
}

std::string spellInput(const EngineInput& input) {
  const std::size_t length = kInputLengths.at(input.size);
  // Choices that are spelt out are open to an engine that only changes bytes.
  std::string bytes = spellChoices(input.choices, false);
  if (bytes.size() > length) bytes = spellChoices(input.choices, true);
  bytes.resize(std::max(bytes.size(), length));
  return spellShader(input) + bytes;
}

EngineInput inputOfSeed(std::uint64_t seed) {
  const std::size_t size = std::ranges::find(kSampleSizes, sizeOfSeed(seed)) - kSampleSizes.begin();
  return {.size = size,
          .choices = {.salt = static_cast<std::uint32_t>(ByteSource({}, seed).bits(32))}};
}

Sample sampleOf(EngineInput& input, Compiler& compiler, const PassList& named,
                const ShaderIndex& shaders) {
  const Draw draw{.size = kSampleSizes.at(input.size), .choices = &input.choices};
  Sample sample;
  if (!input.shader.empty()) {
    const Program shader = shaderOf(input, shaders);
    if (shader.format != compiler.traits().format)
      throw UsageError("it mutates a program for another compiler");
    sample = compiler.sampleLike(shader, named, draw);
  } else {
    sample = compiler.sample(named, draw);
  }
  input.choices.prune();
  return sample;
}

std::string withItsShader(std::string_view bytes, const ShaderIndex& shaders) {
  std::string_view rest = bytes;
  EngineInput input;
  takeShader(rest, input);
  const auto found = shaders.find(input.shader);
  if (found == shaders.end()) return std::string(bytes);
  input.shaderBinary = found->second.bytes;
  return spellShader(input).append(rest);
}

} // namespace passproof::fuzz
