#pragma once

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// SPIRV-Tools' optimiser: one process for each program, watched through `--print-all`.
class SpirvOpt final : public Compiler {
public:
  static constexpr std::string_view kName = "spirv-opt";

  /// `exe` is a path or `linked`. If it is empty: the one on PATH, then in $VULKAN_SDK/bin, then
  /// the linked one. `flags` follow the passes on its command line.
  explicit SpirvOpt(const std::string& exe = {}, std::vector<std::string> flags = {});

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Format inputFormat() const override { return Format::Spirv; }
  [[nodiscard]] PassList defaultPasses() const override;
  PassList campaignPasses(const PassList& named, std::uint64_t seed) override;
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;

private:
  [[noreturn]] void failOnFlags(std::string_view log) const;

  CompilerInfo info_;
  std::string program_;
};

/// The flag of spirv-opt that a name of `-p` stands for.
std::string flagForPass(const std::string& pass);
/// Whether the pass that is printed under this name is meant to change behaviour or the interface.
bool changesMeaning(std::string_view pass);

} // namespace passproof::fuzz
