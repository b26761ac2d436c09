#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/oracle/verdict.h"

namespace passproof::fuzz {

/// Inputs on which a program ends with no undefined behaviour and no race, to hold its reductions
/// to.
class DefinedInputs {
public:
  DefinedInputs() = default;
  /// The fault's counterexample comes first. There are none if the module cannot be run.
  DefinedInputs(const ir::Module& module, const oracle::Judgement& fault);

  [[nodiscard]] bool empty() const { return samples_.empty(); }
  [[nodiscard]] std::vector<oracle::Input> inputsOf(const std::string& entry) const;
  /// Whether `module` ends on each of them too, and leaves outputs undefined only where the first
  /// module left some.
  [[nodiscard]] bool holdFor(const ir::Module& module) const;

private:
  struct Sample {
    std::string entry;
    oracle::Input input;
    std::uint64_t fuel = 0;
    bool definesAllOutputs = false;
    /// Vulkan leaves that open, so a fault must not come to depend on it.
    bool metNegativeRemainder = false;
  };
  void addSamples(const ir::Inst& entry, const oracle::Judgement& fault);

  std::vector<Sample> samples_;
};

} // namespace passproof::fuzz
