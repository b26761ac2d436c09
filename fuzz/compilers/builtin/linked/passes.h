#pragma once

#include <functional>

#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/compilers/builtin/worker/pass_table.h"
#include "passproof/fuzz/compilers/linked.h"

namespace passproof::fuzz {

/// The built-in passes and a user's own, in this process. Its path is that of this program.
class LinkedPasses final : public LinkedCompiler {
public:
  /// `afterStep`, if set, is called as each pass ends.
  explicit LinkedPasses(std::span<const passes::Pass> ownPasses,
                        std::function<void()> afterStep = {})
      : table_(ownPasses), afterStep_(std::move(afterStep)) {}

  [[nodiscard]] CompilerInfo info() const override;
  [[nodiscard]] Traits traits() const override { return {.format = Format::Ir}; }
  /// Takes no pipelines.
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;
  PassList choose(const PassList& named, const Draw& draw) override;
  [[nodiscard]] PassList stepsOf(const PassList& passes) const override;
  [[nodiscard]] bool givesCoverage() const override { return true; }

private:
  PassTable table_;
  std::function<void()> afterStep_;
};

} // namespace passproof::fuzz
