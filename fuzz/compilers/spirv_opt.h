#pragma once

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/generator/byte_source.h"

namespace passproof::fuzz {

/// SPIRV-Tools' optimiser: one process for each program, watched through `--print-all`.
class SpirvOpt final : public Compiler {
public:
  static constexpr std::string_view kName = "spirv-opt";

  /// `exe` is a path or `linked`. If it is empty: the one on PATH, then in $VULKAN_SDK/bin, then
  /// the linked one. `flags` follow the passes on its command line.
  explicit SpirvOpt(const std::string& exe = {}, const std::vector<std::string>& flags = {});

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Format inputFormat() const override { return Format::Spirv; }
  [[nodiscard]] PassList defaultPasses() const override;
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
  std::string program_;
  std::optional<PassList> missing_;
};

} // namespace passproof::fuzz
