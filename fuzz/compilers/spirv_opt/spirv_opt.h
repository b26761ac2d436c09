#pragma once

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// SPIRV-Tools' optimiser: one process for each program, watched through `--print-all`.
class SpirvOpt final : public Compiler {
public:
  static constexpr std::string_view kName = "spirv-opt";

  /// `exe` is a path or `linked`. If it is empty: the one on PATH, then in $VULKAN_SDK/bin, then
  /// the linked one. Those of `flags` that are options go on each command line. Those that
  /// are passes run only where `passesFor` or `choose` has put them in the list.
  explicit SpirvOpt(const std::string& exe = {}, const std::vector<std::string>& flags = {});

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Traits traits() const override;
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;
  /// It draws only on passes that this release has.
  PassList choose(const PassList& named, const Draw& draw) override;
  Sample sample(const PassList& named, const Draw& draw) override;
  [[nodiscard]] std::vector<PassList> helpfulPasses() const override;
  [[nodiscard]] EngineTarget engineTarget() const override;

private:
  [[nodiscard]] Compilation run(const Program& program, const PassList& passes,
                                const Limits& limits, bool alwaysPrints) const;
  [[nodiscard]] PassList findMissingPasses() const;
  [[noreturn]] void failOnFlags(std::string_view log) const;

  CompilerInfo info_;

  std::string program_;
  std::optional<PassList> missing_;
};

/// Takes the passes and pipelines out of spirv-opt's flags, and gives them as `-p` names them. The
/// flags must be plain: each in one word, as in `CompilerInfo`.
PassList takePassesFrom(std::vector<std::string>& flags);

/// Each in one word, and those of `-Oconfig=FILE` in its place, so that a finding needs no file.
/// Throws `UsageError`.
std::vector<std::string> plainFlags(const std::vector<std::string>& given);

} // namespace passproof::fuzz
