#pragma once

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/compilers/slangc/slang_server.h"

namespace passproof::fuzz {

/// The Slang compiler, watched through `-dump-ir`. It takes Slang source, and IR, which it is given
/// as source. Its steps are `front-end`, each of its passes, and `emit`.
class Slangc final : public Compiler {
public:
  static constexpr std::string_view kName = "slangc";

  /// The percentage of generated programs that are about derivatives.
  static constexpr unsigned kUsualDerivativeShare = 20;

  /// If `exe` is empty: the one on PATH, then in $VULKAN_SDK/bin. Throws `UsageError`.
  explicit Slangc(const std::string& exe = {}, std::vector<std::string> flags = {},
                  unsigned derivativeShare = kUsualDerivativeShare);

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Traits traits() const override;
  /// Its passes cannot be chosen, so `passes` must be empty.
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;

  Sample sample(const PassList& named, const Draw& draw) override;
  /// One for each way in which its `//TEST` lines compile it.
  [[nodiscard]] std::vector<Program> variantsOf(const Program& source) const override;
  [[nodiscard]] std::optional<Program> standingAlone(const Program& source) const override;

  /// The source with its includes, macros and conditions worked out; unset if that fails.
  [[nodiscard]] std::optional<std::string> preprocess(const Program& source) const;

private:
  Compilation compileSource(const Program& source, const Limits& limits);
  Ending run(std::vector<std::string> arguments, const Limits& limits, const OutputTaker& take,
             std::string& output);

  CompilerInfo info_;
  ForkServer server_;
  unsigned derivativeShare_;
};

/// Stands in for slangc on a saved dump, which shows what that did. Only the user can say under
/// which flags.
class SavedDump final : public Compiler {
public:
  explicit SavedDump(std::vector<std::string> flags) : flags_(std::move(flags)) {}

  [[nodiscard]] CompilerInfo info() const override;
  [[nodiscard]] Traits traits() const override {
    return {.format = Format::SlangDump, .choosesPasses = false};
  }
  Compilation compile(const Program& dump, const PassList& passes, const Limits& limits) override;

private:
  std::vector<std::string> flags_;
};

/// All that slangc is given for this source, but for files and dumps. `given` are the user's.
std::vector<std::string> slangcFlagsFor(std::string_view source,
                                        const std::vector<std::string>& given);

} // namespace passproof::fuzz
