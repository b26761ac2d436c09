#pragma once

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/compilers/slang_server.h"

namespace passproof::fuzz {

class ScratchFolder;

/// The Slang compiler, watched through `-dump-ir`. It takes Slang source, and IR, which it is given
/// as source. Its steps are `front-end`, each of its passes, and `emit`.
class Slangc final : public Compiler {
public:
  static constexpr std::string_view kName = "slangc";

  /// If `exe` is empty: the one on PATH, then in $VULKAN_SDK/bin. Throws `UsageError`.
  explicit Slangc(const std::string& exe = {}, std::vector<std::string> flags = {});

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Format inputFormat() const override { return Format::Slang; }
  [[nodiscard]] PassList defaultPasses() const override { return {}; }
  PassList campaignPasses(const PassList& named, std::uint64_t /*seed*/) override { return named; }
  /// Its passes cannot be chosen, so `passes` must be empty.
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;

  /// The source with its includes, macros and conditions worked out; unset if that fails.
  [[nodiscard]] std::optional<std::string> preprocess(const Program& source) const;

private:
  Compilation compileSource(const Program& source, const Limits& limits);
  Ending run(std::vector<std::string> arguments, const Limits& limits, const OutputTaker& take,
             std::string& output);

  CompilerInfo info_;
  SlangServer server_;
};

/// IR as source that asks for the floats that it needs. Throws `ir::Unsupported`.
Program asSlangSource(const Program& program);

/// All that slangc is given for this source, but for files and dumps. `given` are the user's.
std::vector<std::string> slangcFlagsFor(std::string_view source,
                                        const std::vector<std::string>& given);

} // namespace passproof::fuzz
