#pragma once

#include "passproof/fuzz/compilers/linked.h"

namespace passproof::fuzz {

/// The linked spirv-opt, in this process.
class LinkedOptimizer final : public LinkedCompiler {
public:
  /// With `validatesEachPass`, it stops at a pass that leaves a malformed module, so that the next
  /// one cannot crash and be blamed. That takes time, and is needless where each crash is checked
  /// again.
  explicit LinkedOptimizer(bool validatesEachPass = false);

  [[nodiscard]] CompilerInfo info() const override;
  [[nodiscard]] Traits traits() const override { return {.format = Format::Spirv}; }
  Compilation compile(const Program& program, const PassList& given, const Limits& limits) override;
  Ends runToEnd(const Sample& sample, const Observer& observer) override;
  PassList choose(const PassList& named, const Draw& draw) override;
  Sample sample(const PassList& named, const Draw& draw) override;
  [[nodiscard]] PassList stepsOf(const PassList& passes) const override;
  [[nodiscard]] bool givesCoverage() const override { return false; }
  [[nodiscard]] std::string warning() const override;

private:
  [[nodiscard]] PassList upToMalformed(const PassList& passes,
                                       const std::vector<std::uint32_t>& before) const;

  bool validatesEachPass_;
  /// Those that campaigns draw on, but that the linked release lacks.
  PassList missing_;
};

} // namespace passproof::fuzz
