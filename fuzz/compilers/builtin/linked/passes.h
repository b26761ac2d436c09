#pragma once

#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/compilers/builtin/worker/pass_table.h"
#include "passproof/fuzz/compilers/linked.h"

namespace passproof::fuzz {

/// The built-in passes and a user's own, in this process. Its path is that of this program.
class LinkedPasses final : public LinkedCompiler {
public:
  explicit LinkedPasses(std::span<const passes::Pass> ownPasses)
      : table_(ownPasses), offered_(table_.offered()) {}

  [[nodiscard]] CompilerInfo info() const override;
  [[nodiscard]] Traits traits() const override { return {.format = Format::Ir, .isQuick = true}; }
  /// Takes no pipelines.
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;
  Ends runToEnd(const Sample& sample, const Observer& observer) override;
  PassList choose(const PassList& named, const Draw& draw) override;
  Sample sample(const PassList& named, const Draw& draw) override;
  Sample sampleLike(const Program& model, const PassList& named, const Draw& draw) override;
  [[nodiscard]] PassList stepsOf(const PassList& passes) const override;
  [[nodiscard]] bool givesCoverage() const override { return true; }

private:
  PassTable table_;
  std::vector<PassInfo> offered_;
};

} // namespace passproof::fuzz
