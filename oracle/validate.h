#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

// spirv-val: the linked library, and the vocabulary for driving an external one.

namespace passproof::oracle {

/// The rules that a module, and every later step made from it, is held to.
struct ValidatorSettings {
  /// As `--target-env` takes it.
  std::string targetEnv;
  /// Relaxations as spirv-val spells them, such as `--scalar-block-layout`.
  std::vector<std::string> flags;

  /// The arguments that give an external spirv-val these rules.
  [[nodiscard]] std::vector<std::string> arguments() const;
  /// Those of them that spirv-opt takes too, under its own spelling.
  [[nodiscard]] std::vector<std::string> optimizerArguments() const;

  bool operator==(const ValidatorSettings&) const = default;
};

struct Validation {
  enum class Status : std::uint8_t {
    Valid,
    Invalid,
    /// The validator does not know a version, opcode, enumerant or option, so it has no opinion.
    TooOld,
  };
  Status status = Status::Valid;
  std::string message;
  /// The one that the message is about, counted from 1; 0 if it names none.
  std::size_t instruction = 0;

  [[nodiscard]] bool valid() const { return status == Status::Valid; }
};

/// Runs the linked validator. An empty `targetEnv` stands for the oldest Vulkan, from 1.1 on, that
/// takes the module's version.
Validation validate(std::span<const std::uint32_t> words, const ValidatorSettings& settings = {});

/// What the output of a spirv-val that failed means: `Invalid` or `TooOld`.
Validation classifyRejection(std::string message);

/// Validates one fixed module under the settings that it is given.
using Validator = std::function<Validation(const ValidatorSettings&)>;

struct Calibration {
  ValidatorSettings settings;
  /// If no settings do, the complaint that no relaxation removes.
  Validation validation;
};

/// Finds the target environment, and the fewest relaxations, under which `words` pass. What
/// `given` holds is kept. `validator` stands in for the linked one, and must judge the same words.
Calibration calibrate(std::span<const std::uint32_t> words, const ValidatorSettings& given = {},
                      const Validator& validator = {});

} // namespace passproof::oracle
