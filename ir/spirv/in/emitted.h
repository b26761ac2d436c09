#pragma once

#include <map>

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/definitions.h"

namespace passproof::ir::spirv {

/// The vertices that a geometry shader has emitted. Each output variable gets an array of them.
class Emitted {
public:
  /// Fills `stage.emit`.
  Emitted(Definitions& definitions, const Stage& stage,
          std::span<const Instruction* const> outputs);

  [[nodiscard]] Inst* arrayFor(const Instruction& output) const {
    return arrays_.at(output.result());
  }
  /// Gives the outside their number, and for each its stream and whether it starts a strip.
  void giveShape(Builder& builder) const;

private:
  std::map<Id, Inst*> arrays_;
  Inst* count_;
  Inst* marks_;
};

} // namespace passproof::ir::spirv
