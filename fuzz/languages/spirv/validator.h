#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "passproof/fuzz/languages/spirv/tools.h"
#include "passproof/fuzz/languages/spirv/validator_age.h"
#include "passproof/oracle/verdict.h"

namespace passproof::fuzz {

/// The spirv-val that judged, and under which rules.
struct ValidatorInfo {
  std::string path;
  std::string version;
  oracle::ValidatorSettings settings;
};

/// Holds the SPIR-V modules of one pipeline to the same rules, which the first one sets.
class Validator {
public:
  /// `tools` must outlive this.
  Validator(const SpirvTools& tools, oracle::ValidatorSettings given)
      : tools_(&tools), settings_(std::move(given)) {}

  [[nodiscard]] const SpirvTools& tools() const { return *tools_; }

  /// The user's, or that of the first module; empty if there is neither.
  [[nodiscard]] const std::string& targetEnv() const { return settings_.targetEnv; }

  /// `first` says that no pass has touched it, so that it gets the rules that it needs.
  oracle::Validation validate(std::span<const std::uint32_t> words, bool first);

  /// The verdict on a module that `validate` has rejected. `name` is for the message.
  [[nodiscard]] oracle::Judgement refusal(const oracle::Validation& validation,
                                          std::span<const std::uint32_t> words,
                                          std::string_view name, bool first) const;

  /// Unset until it has been given a module.
  [[nodiscard]] std::optional<ValidatorInfo> info() const;

private:
  oracle::Validation runValidator(std::span<const std::uint32_t> words, bool first);
  oracle::Validation validateEmitted(std::span<const std::uint32_t> words);

  const SpirvTools* tools_;
  oracle::ValidatorSettings settings_;
  bool validated_ = false;
  std::vector<std::uint32_t> lastAccepted_;
  ValidatorAge age_;
};

} // namespace passproof::fuzz
