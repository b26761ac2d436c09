#include "passproof/oracle/validate.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <string_view>

#include <spirv-tools/libspirv.hpp>

#include "passproof/ir/aside.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/reader.h"

namespace passproof::oracle {
namespace {

struct Relaxation {
  std::string_view flag;
  /// The mildest flag of spirv-opt that allows as much; empty if there is none.
  std::string_view optimizerFlag;
  /// Null if not every SPIRV-Tools that we link has it.
  void (*set)(spv_validator_options, bool);
};

/// From mildest to boldest. Some include earlier ones.
constexpr std::array<Relaxation, 11> kRelaxations = {{
    {"--relax-block-layout", "--relax-block-layout", spvValidatorOptionsSetRelaxBlockLayout},
    {"--uniform-buffer-standard-layout", "--scalar-block-layout",
     spvValidatorOptionsSetUniformBufferStandardLayout},
    {"--allow-localsizeid", "", spvValidatorOptionsSetAllowLocalSizeId},
    {"--scalar-block-layout", "--scalar-block-layout", spvValidatorOptionsSetScalarBlockLayout},
    {"--workgroup-scalar-block-layout", "--workgroup-scalar-block-layout",
     spvValidatorOptionsSetWorkgroupScalarBlockLayout},
    {"--allow-offset-texture-operand", "", nullptr},
    {"--allow-vulkan-32-bit-bitwise", "", nullptr},
    {"--relax-struct-store", "--relax-struct-store", spvValidatorOptionsSetRelaxStoreStruct},
    {"--relax-logical-pointer", "--relax-logical-pointer",
     spvValidatorOptionsSetRelaxLogicalPointer},
    {"--skip-block-layout", "--skip-block-layout", spvValidatorOptionsSetSkipBlockLayout},
    {"--before-hlsl-legalization", "--before-hlsl-legalization",
     spvValidatorOptionsSetBeforeHlslLegalization},
}};

const Relaxation* findRelaxation(std::string_view flag) {
  for (const Relaxation& relaxation : kRelaxations) {
    if (relaxation.flag == flag) return &relaxation;
  }
  return nullptr;
}

/// The Vulkan versions that take this module, oldest first.
std::vector<std::string> environmentsFor(std::span<const std::uint32_t> words) {
  const ir::spirv::Version version =
      words.size() < ir::spirv::kHeaderWords ? ir::spirv::Version() : ir::spirv::versionOf(words);
  std::vector<std::string> environments;
  if (version.minor <= 3) environments.emplace_back("vulkan1.1");
  if (version.minor == 4) environments.emplace_back("vulkan1.1spv1.4");
  if (version.minor <= 5) environments.emplace_back("vulkan1.2");
  environments.emplace_back("vulkan1.3");
  return environments;
}

/// The source language means nothing, but is the commonest thing that an old validator lacks.
std::vector<std::uint32_t> withoutSourceLanguage(std::span<const std::uint32_t> words) {
  std::vector<std::uint32_t> copy(words.begin(), words.end());
  try {
    for (const ir::spirv::Instruction& instruction : ir::spirv::readInstructions(words)) {
      if (instruction.is(spv::Op::OpSource) && instruction.size() > 0) {
        copy[instruction.offset() + 1] = static_cast<std::uint32_t>(spv::SourceLanguage::Unknown);
      }
    }
  } catch (const ir::Error&) { // NOLINT(bugprone-empty-catch): the validator says what is wrong.
  }
  return copy;
}

Validation runLinked(std::span<const std::uint32_t> words, spv_target_env environment,
                     const spvtools::ValidatorOptions& options) {
  std::string message;
  std::size_t instruction = 0;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t& at, const char* text) {
        if (level > SPV_MSG_ERROR || !message.empty()) return;
        message = text;
        instruction = at.index;
      });
  if (tools.Validate(words.data(), words.size(), options)) return {};
  Validation validation = classifyRejection(message);
  validation.instruction = instruction;
  return validation;
}

Validation tooOldFor(const std::string& option) {
  return {.status = Validation::Status::TooOld,
          .message =
              "the linked spirv-val " + ir::spirv::linkedToolsVersion() + " has no " + option};
}

Validation validateHere(std::span<const std::uint32_t> words, const ValidatorSettings& settings) {
  const std::string name =
      settings.targetEnv.empty() ? environmentsFor(words).front() : settings.targetEnv;
  spv_target_env environment{};
  if (!spvParseTargetEnv(name.c_str(), &environment)) return tooOldFor("--target-env " + name);
  const spvtools::ValidatorOptions options;
  for (const std::string& flag : settings.flags) {
    const Relaxation* relaxation = findRelaxation(flag);
    if (relaxation == nullptr || relaxation->set == nullptr) return tooOldFor(flag);
    relaxation->set(options, true);
  }
  // Working out friendly names takes a pass over the module, and only a message needs them.
  spvValidatorOptionsSetFriendlyNames(options, false);
  if (runLinked(words, environment, options).valid()) return {};
  spvValidatorOptionsSetFriendlyNames(options, true);
  return runLinked(withoutSourceLanguage(words), environment, options);
}

bool mentions(std::string_view message, std::string_view phrase) {
  return message.find(phrase) != std::string_view::npos;
}

/// Whether the message has the form "Invalid KIND operand: NUMBER".
bool namesUnknownEnumerant(std::string_view message) {
  const std::string_view line = message.substr(0, message.find('\n'));
  const std::size_t start = line.find("Invalid ");
  return start != std::string_view::npos && mentions(line.substr(start), " operand: ");
}

/// Adds every relaxation that the validator knows.
Calibration relaxFully(ValidatorSettings settings, const Validator& validator) {
  Validation last;
  for (const Relaxation& relaxation : kRelaxations) {
    if (std::find(settings.flags.begin(), settings.flags.end(), relaxation.flag) !=
        settings.flags.end()) {
      continue;
    }
    settings.flags.emplace_back(relaxation.flag);
    Validation validation = validator(settings);
    if (validation.status == Validation::Status::TooOld) {
      settings.flags.pop_back();
      continue;
    }
    last = std::move(validation);
    if (last.valid()) return {.settings = std::move(settings), .validation = last};
  }
  if (last.valid()) last = validator(settings);
  return {.settings = std::move(settings), .validation = last};
}

/// Drops each flag after the first `kept` that the module does not need, boldest first.
void dropNeedless(ValidatorSettings& settings, std::size_t kept, const Validator& validator) {
  for (std::size_t index = settings.flags.size(); index-- > kept;) {
    ValidatorSettings fewer = settings;
    fewer.flags.erase(fewer.flags.begin() + static_cast<std::ptrdiff_t>(index));
    if (validator(fewer).valid()) settings = std::move(fewer);
  }
}

} // namespace

std::vector<std::string> ValidatorSettings::arguments() const {
  std::vector<std::string> result;
  if (!targetEnv.empty()) result = {"--target-env", targetEnv};
  result.insert(result.end(), flags.begin(), flags.end());
  return result;
}

std::vector<std::string> ValidatorSettings::optimizerArguments() const {
  std::vector<std::string> result;
  if (!targetEnv.empty()) result.push_back("--target-env=" + targetEnv);
  for (const std::string& flag : flags) {
    const Relaxation* relaxation = findRelaxation(flag);
    if (relaxation != nullptr && !relaxation->optimizerFlag.empty()) {
      result.emplace_back(relaxation->optimizerFlag);
    }
  }
  return result;
}

Validation validate(std::span<const std::uint32_t> words, const ValidatorSettings& settings) {
  // Its time grows with the cube of the nesting of branches. A module this short cannot nest
  // deeply.
  constexpr std::size_t kFewWords = 1500;
  if (words.size() <= kFewWords) return validateHere(words, settings);
  const auto validation = std::make_shared<Validation>();
  ir::runAside([validation, settings, copy = std::vector(words.begin(), words.end())] {
    *validation = validateHere(copy, settings);
  });
  return std::move(*validation);
}

Validation classifyRejection(std::string message) {
  constexpr std::array<std::string_view, 7> kSignsOfAge = {
      "Invalid opcode: ",
      "Invalid extended instruction import '",
      "Invalid extended instruction number: ",
      "Invalid SPIR-V header.", // Said of an unknown version.
      "Unrecognized target env",
      "More than one input file specified", // Said of an unknown option, by some releases.
      "USAGE: ",
  };
  message.erase(message.find_last_not_of(" \n") + 1);
  // What spirv-val calls a line is an instruction of the binary.
  constexpr std::string_view kPlace = "error: line ";
  std::size_t instruction = 0;
  if (message.starts_with(kPlace)) {
    instruction = std::strtoul(message.c_str() + kPlace.size(), nullptr, 10);
    message.erase(0, std::min(message.find(": ", kPlace.size()), message.size() - 2) + 2);
  }
  const bool tooOld = namesUnknownEnumerant(message) ||
                      std::any_of(kSignsOfAge.begin(), kSignsOfAge.end(),
                                  [&](std::string_view sign) { return mentions(message, sign); });
  return {.status = tooOld ? Validation::Status::TooOld : Validation::Status::Invalid,
          .message = std::move(message),
          .instruction = instruction};
}

Calibration calibrate(std::span<const std::uint32_t> words, const ValidatorSettings& given,
                      const Validator& validator) {
  const Validator linked = [words](const ValidatorSettings& settings) {
    return validate(words, settings);
  };
  const Validator& judge = validator ? validator : linked;
  const std::vector<std::string> environments =
      given.targetEnv.empty() ? environmentsFor(words) : std::vector{given.targetEnv};

  std::vector<Calibration> attempts;
  for (const std::string& environment : environments) {
    Calibration attempt{.settings = {.targetEnv = environment, .flags = given.flags}};
    attempt.validation = judge(attempt.settings);
    if (attempt.validation.valid()) return attempt;
    attempts.push_back(std::move(attempt));
  }
  Calibration failure = attempts.front();
  for (const Calibration& attempt : attempts) {
    if (attempt.validation.status == Validation::Status::TooOld) continue;
    Calibration relaxed = relaxFully(attempt.settings, judge);
    if (relaxed.validation.valid()) {
      dropNeedless(relaxed.settings, given.flags.size(), judge);
      return relaxed;
    }
    if (&attempt == &attempts.front()) failure.validation = relaxed.validation;
  }
  return failure;
}

} // namespace passproof::oracle
