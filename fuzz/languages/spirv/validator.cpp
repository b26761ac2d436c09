#include "passproof/fuzz/languages/spirv/validator.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "passproof/ir/error.h"

namespace passproof::fuzz {

oracle::Validation Validator::validate(std::span<const std::uint32_t> words, bool first) {
  // On deeply nested branches one run takes most of a minute, so none is repeated.
  if (!words.empty() && std::ranges::equal(words, lastAccepted_)) return {};
  oracle::Validation validation = runValidator(words, first);
  if (validation.valid()) {
    age_.accept(words);
    lastAccepted_.assign(words.begin(), words.end());
  }
  return validation;
}

oracle::Validation Validator::runValidator(std::span<const std::uint32_t> words, bool first) {
  const bool rulesAreSet = std::exchange(validated_, true);
  if (rulesAreSet) return tools_->validate(words, settings_);
  if (!first) return validateEmitted(words);
  const auto validator = [&](const oracle::ValidatorSettings& settings) {
    return tools_->validate(words, settings);
  };
  oracle::Calibration calibration = oracle::calibrate(words, settings_, validator);
  settings_ = std::move(calibration.settings);
  return calibration.validation;
}

/// The IR's natural layout is Vulkan's scalar one. Any other relaxation would hide a fault.
oracle::Validation Validator::validateEmitted(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t kNewestForVulkan11 = 0x10300;
  if (settings_.targetEnv.empty()) {
    settings_.targetEnv =
        words.size() > 1 && words[1] > kNewestForVulkan11 ? "vulkan1.3" : "vulkan1.1";
  }
  oracle::Validation validation = tools_->validate(words, settings_);
  if (validation.valid()) return validation;
  oracle::ValidatorSettings scalar = settings_;
  scalar.flags.emplace_back("--scalar-block-layout");
  if (!tools_->validate(words, scalar).valid()) return validation;
  settings_ = std::move(scalar);
  return {};
}

oracle::Judgement Validator::refusal(const oracle::Validation& validation,
                                     std::span<const std::uint32_t> words, std::string_view name,
                                     bool first) const {
  const bool trusted = validation.status == oracle::Validation::Status::Invalid &&
                       (first || !tools_->outdated() || !age_.couldExplain(validation, words));
  const std::string complaint =
      fmt::format("spirv-val {} {}: {}", tools_->release(),
                  trusted ? "rejects it" : "may be too old for it", validation.message);
  return {.verdict = trusted ? oracle::Verdict::Invalid : oracle::Verdict::Unsupported,
          .reason = trusted ? oracle::Reason::None : oracle::Reason::ValidatorTooOld,
          .detail = ir::Error(complaint).describe(name)};
}

std::optional<ValidatorInfo> Validator::info() const {
  if (!validated_) return std::nullopt;
  return ValidatorInfo{.path = tools_->path(), .version = tools_->release(), .settings = settings_};
}

} // namespace passproof::fuzz
