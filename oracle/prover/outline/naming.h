#pragma once

#include <string>
#include <vector>

#include "passproof/ir/builder.h"

namespace passproof::oracle::prover {

/// Where an access or an `extract` goes, without the keys that a pass may renumber.
struct Route {
  std::string name;
  std::vector<ir::Inst*> indices;
  /// Of the arrays on the way, where that is no literal.
  std::vector<ir::Inst*> lengths;
  ir::Inst* type = nullptr;

  [[nodiscard]] Route stepped(ir::Builder& builder, ir::Inst* step) const;
  /// Adds the promise that it is in range. `after` may go only where `before` does.
  void promise(ir::Builder& builder, ir::Inst* when = nullptr) const;
};

/// Equal for two types that have the same shape and layout, but for lengths that are no literals.
std::string shapeOf(ir::Inst* type);
ir::Inst* emitNamed(ir::Builder& builder, ir::Op op, ir::Inst* type, const std::string& name,
                    ir::InstSpan operands);
/// The variable or parameter that a pointer leads into. `steps` gets the way from there.
ir::Inst* rootOf(ir::Inst* pointer, std::vector<ir::Inst*>& steps);
/// Erases the addresses from `pointer` on. Throws `GiveUp` if anything else still uses one.
void eraseAddresses(ir::Inst* pointer);

} // namespace passproof::oracle::prover
