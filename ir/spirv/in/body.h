#pragma once

#include <functional>

#include "passproof/ir/spirv/in/cooperative.h"
#include "passproof/ir/spirv/in/float_rules.h"
#include "passproof/ir/spirv/in/pointers.h"

namespace passproof::ir::spirv {

/// Hands each of one function's instructions, other than those that make up its control flow, to
/// what translates it.
class BodyImporter {
public:
  /// `callee` gives the function for an id.
  BodyImporter(Definitions& definitions, const FloatRules& rules, std::function<Inst*(Id)> callee);
  BodyImporter(const BodyImporter&) = delete;
  BodyImporter& operator=(const BodyImporter&) = delete;
  ~BodyImporter() = default;

  [[nodiscard]] Locals& locals() { return locals_; }
  /// Adds the instruction at the builder's place.
  void translate(const Instruction& source);

private:
  Inst* call(const Instruction& source);
  Inst* compute(const Instruction& source);

  const FloatRules& rules_;
  std::function<Inst*(Id)> callee_;
  Locals locals_;
  Pointers pointers_;
  CooperativeMatrices cooperative_;
};

} // namespace passproof::ir::spirv
