#pragma once

#include <string>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::ir::text {

/// Gives each instruction a name, with its sigil, that no other has in the same top-level
/// definition. A hint is kept where it is free, so text that is parsed prints the same again.
class Names {
public:
  explicit Names(const Module& module);

  const std::string& of(const Inst& inst);

private:
  void assign(const std::vector<Inst*>& insts);

  std::vector<std::string> names_;
};

} // namespace passproof::ir::text
