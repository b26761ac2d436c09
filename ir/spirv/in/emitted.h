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
  /// Ends the last strip, and gives the outside the number of vertices that are left, and for each
  /// its stream and whether it starts a strip. Returns that number.
  Inst* finish(Builder& builder) const;

private:
  std::map<Id, Inst*> arrays_;
  Inst* emit_;
  std::uint32_t most_;
  Inst* count_;
  Inst* marks_;
};

} // namespace passproof::ir::spirv
