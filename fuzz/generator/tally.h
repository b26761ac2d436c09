#pragma once

#include <cstdint>

#include "passproof/ir/module.h"

namespace passproof::fuzz::generator {

/// Counts a module's instructions as it grows.
class Tally {
public:
  explicit Tally(const ir::Module& module) : module_(&module) {}

  std::uint32_t count() {
    for (; seen_ < module_->idBound(); ++seen_) {
      const ir::Inst* inst = module_->byId(seen_);
      const bool isCode = inst != nullptr && info(inst->op()).typing <= ir::Typing::Control;
      if (isCode) ++count_;
    }
    return count_;
  }

private:
  const ir::Module* module_;
  std::uint32_t seen_ = 0;
  std::uint32_t count_ = 0;
};

} // namespace passproof::fuzz::generator
