#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "passproof/fuzz/campaign/driver/input.h"
#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

enum class Engine : std::uint8_t { Random, LibFuzzer, Afl };

struct EngineRun {
  /// Not `Random`.
  Engine engine = Engine::LibFuzzer;
  /// Where inputs are kept from one run to the next; nowhere if empty.
  std::string corpus;
  std::uint64_t seed = 0;
  std::uint32_t jobs = 1;
  /// Otherwise the target reports only a sample of the hits of a common fault.
  bool reportsEveryHit = false;

  /// Takes the result of one program. For a fault, `input` is the engine's own.
  std::function<void(const Result&, const std::string& input)> take;
  /// Takes an input on which the target failed, though the compiler does not.
  std::function<void(const std::string& input)> takeUnexplained;
  /// Takes what is wrong with a shader of the corpus.
  std::function<void(const std::string& problem)> warn;
  /// Asked several times a second.
  std::function<bool()> isOver;
  /// Asked while an input is checked again. Once it holds, so must `isOver`.
  std::function<bool()> timeIsUp = [] { return false; };
};

/// Checks, in the ordinary way, what a target for `checker`'s compiler and passes runs on an input.
/// Throws `UsageError` if there is no such target, or the input needs another shader.
Result checkEngineInput(Checker& checker, const std::string& name, std::string_view bytes,
                        const ShaderIndex& shaders);

/// Runs a coverage-guided engine on the target that goes with `checker`'s compiler. Each input on
/// which the target fails is checked again by `checker`, and the engine goes on. Throws
/// `UsageError` if the engine cannot run, and `Interrupted`.
void runEngine(Checker& checker, const EngineRun& run);

} // namespace passproof::fuzz
