#pragma once

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/generator/byte_source.h"

namespace passproof::fuzz {

/// SPIRV-Tools' optimiser: one process for each program, watched through `--print-all`.
class SpirvOpt final : public Compiler {
public:
  static constexpr std::string_view kName = "spirv-opt";

  /// `exe` is a path or `linked`. If it is empty: the one on PATH, then in $VULKAN_SDK/bin, then
  /// the linked one. Those of `flags` that are options go on each command line. Those that
  /// are passes run only where `passesFor` or `campaignPasses` has put them in the list.
  explicit SpirvOpt(const std::string& exe = {}, const std::vector<std::string>& flags = {});

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Format inputFormat() const override { return Format::Spirv; }
  [[nodiscard]] PassList defaultPasses() const override;
  [[nodiscard]] PassList passesFor(const PassList& named) const override;
  PassList campaignPasses(const PassList& named, std::uint64_t seed) override;
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;
  /// `named`, or passes that this release has, chosen as a campaign does.
  PassList passesFrom(const PassList& named, const ByteSource& choices);

private:
  [[nodiscard]] Compilation run(const Program& program, const PassList& passes,
                                const Limits& limits, bool alwaysPrints) const;
  [[nodiscard]] PassList findMissingPasses() const;
  [[noreturn]] void failOnFlags(std::string_view log) const;

  CompilerInfo info_;
  PassList passesInFlags_;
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
