#pragma once

#include <unordered_map>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/ir/walk.h"

namespace passproof::ir {

/// Copies instructions, within a module or into another, and remembers what became of each.
class Cloner {
public:
  explicit Cloner(Module& target) : target_(&target) {}

  /// From now on, copies use `replacement` wherever the original uses `original`.
  void map(const Inst* original, Inst* replacement);
  /// What stands for `original` in copies. A hoistable value is rebuilt over mapped operands; any
  /// other unmapped value stands for itself.
  Inst* mapped(Inst* original);

  /// Copies an instruction with its decorations and children. Children that were mapped beforehand
  /// (parameters bound to arguments, say) are left out.
  Inst* clone(const Inst& original, Place place);
  /// The same for a group whose members may refer to each other in any order.
  std::vector<Inst*> cloneAll(InstSpan originals, Place place);

private:
  struct Copy {
    const Inst* original;
    Inst* copy;
  };
  Inst* copyShape(const Inst& original, Place place, std::vector<Copy>& copies);
  void fillOperands(const std::vector<Copy>& copies);

  Module* target_;
  std::unordered_map<std::uint32_t, Ref> mapping_;
};

Module cloneModule(const Module& module);

} // namespace passproof::ir
