#pragma once

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/languages/glsl/glslang.h"

namespace passproof::fuzz {

/// A round trip: SPIRV-Cross turns a module into GLSL, and glslang turns that into a module again.
/// Only the two modules can be compared, so it is one step.
class SpirvCross final : public Compiler {
public:
  static constexpr std::string_view kName = "spirv-cross";

  /// If `exe` is empty: the one on PATH, then in $VULKAN_SDK/bin. `flags` are SPIRV-Cross's. Throws
  /// `UsageError` and `ir::Error`.
  explicit SpirvCross(const std::string& exe = {}, std::vector<std::string> flags = {});

  [[nodiscard]] const glsl::Glslang& glslang() const { return glslang_; }

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Traits traits() const override;
  /// It has no passes, so `passes` must be empty.
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;
  std::optional<Blame> blame(const Result& fault, const Limits& limits,
                             const Comparison& compare) override;

private:
  Compilation roundTrip(const Program& program, const std::vector<std::string>& flags,
                        const Limits& limits);
  bool isOnlyASelection(const Program& before, const Limits& limits, const Comparison& compare);
  Blame blameWrongResult(const Result& fault, const Limits& limits, const Comparison& compare);

  CompilerInfo info_;
  glsl::Glslang glslang_;
};

/// All that SPIRV-Cross is given, but for the files. `given` are the user's.
std::vector<std::string> spirvCrossFlagsFor(const std::vector<std::string>& given);

} // namespace passproof::fuzz
