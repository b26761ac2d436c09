#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "passproof/fuzz/languages/program.h"
#include "passproof/fuzz/support/process/limits.h"
#include "passproof/oracle/validate.h"

namespace passproof::fuzz {

/// What `--exe` and reports call the SPIRV-Tools that is built into passproof.
inline constexpr std::string_view kLinked = "linked";

/// The release that a SPIRV-Tools program says it is, such as `2026.4`, or else `unknown`.
std::string releaseOf(const std::string& program);

/// An assembler and a validator of one release: the linked library's, or two programs.
class SpirvTools {
public:
  /// The linked ones.
  SpirvTools();
  /// The ones on PATH, then in $VULKAN_SDK/bin, then the linked ones.
  static SpirvTools find();
  /// The ones that can read what this spirv-opt writes: those beside it, if there are any.
  static SpirvTools forOptimizer(const std::string& path, const std::string& release);

  /// For those that are programs.
  void setLimits(const Limits& limits) { limits_ = limits; }

  /// The path of the validator.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] const std::string& release() const { return release_; }

  /// The words of SPIR-V in either form. Throws `ir::Error`.
  [[nodiscard]] std::vector<std::uint32_t> words(const Program& program) const;
  [[nodiscard]] oracle::Validation validate(std::span<const std::uint32_t> words,
                                            const oracle::ValidatorSettings& settings) const;
  /// Throws `UsageError` unless the validator takes this environment and these flags.
  void requireKnown(const oracle::ValidatorSettings& settings) const;
  /// Whether they are older than the compiler, and so may not know all that it is free to write.
  [[nodiscard]] bool outdated() const { return outdated_; }

private:
  void useIfOther(const std::string& validator, const std::string& release);

  /// Both are empty for the linked library.
  std::string assembler_;
  std::string validator_;
  std::string release_;
  Limits limits_{.cpuSeconds = 60};
  bool outdated_ = false;
};

} // namespace passproof::fuzz
