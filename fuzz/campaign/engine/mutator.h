#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "passproof/fuzz/campaign/driver/input.h"

namespace passproof::fuzz {

/// Mutates raw inputs, for either engine. Learning an input's shape takes generating its program,
/// so it remembers those that it has seen.
class Mutator {
public:
  /// `read` calls `sampleOf`. `shaders` must outlive this.
  Mutator(std::function<void(EngineInput&)> read, const ShaderIndex& shaders)
      : read_(std::move(read)), shaders_(&shaders) {}

  /// Takes the input that the target has just read, since libFuzzer often mutates that one next.
  void noteLatest(std::string_view bytes, EngineInput input);

  /// In at most `room` bytes. `donor` may be empty.
  std::string mutantOf(std::string_view bytes, std::string_view donor, std::size_t room,
                       std::uint64_t seed);

  /// Answers AFL++'s library on standard input, until that ends. See driver/afl_mutator.h.
  void serve();

private:
  const EngineInput& shapeOf(std::string_view bytes);

  std::function<void(EngineInput&)> read_;
  const ShaderIndex* shaders_;
  /// By a hash of the bytes.
  std::unordered_map<std::size_t, EngineInput> known_;
  std::pair<std::optional<std::size_t>, EngineInput> latest_;
};

} // namespace passproof::fuzz
