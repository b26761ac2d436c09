#pragma once

#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <vector>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/pass.h"

// Passes with deliberate mistakes, and a few without.

namespace passproof::wrong {

using passes::Changed;

/// A pass that runs only when it is named. No pass gives the form that it needs, which keeps it out
/// of random orders.
inline passes::Pass byName(std::string_view name, Changed (*run)(ir::Module&)) {
  return {.name = name, .help = "For tests", .run = run, .needs = 1U << 7U};
}

template <typename Rewrite> Changed forEachAdd(ir::Module& module, Rewrite rewrite) {
  Changed changed = Changed::No;
  for (ir::Inst* inst : ir::snapshot(ir::descendants(*module.root()))) {
    if (!inst->is(ir::Op::Add) || !inst->parent()->is(ir::Op::Block)) continue;
    rewrite(*inst);
    changed = Changed::Yes;
  }
  return changed;
}

inline Changed commute(ir::Module& module) {
  return forEachAdd(module,
                    [](ir::Inst& add) { add.setOperands({add.operand(1), add.operand(0)}); });
}

inline Changed addToSub(ir::Module& module) {
  return forEachAdd(module, [&](ir::Inst& add) {
    module.replace(&add,
                   ir::Builder(ir::before(&add)).emit(ir::Op::Sub, add.type(), add.operands()));
  });
}

inline Changed assumeNoWrap(ir::Module& module) {
  return forEachAdd(module, [](ir::Inst& add) { add.setFlags(ir::NoUnsignedWrap); });
}

inline Changed addBool(ir::Module& module) {
  return forEachAdd(module, [&](ir::Inst& add) { add.setOperand(0, ir::boolConst(module, true)); });
}

/// Two mistakes in one pass.
inline Changed skipBitOperations(ir::Module& module) {
  Changed changed = Changed::No;
  for (ir::Inst* inst : ir::descendants(*module.root())) {
    if (!inst->is(ir::Op::PopCount) && !inst->is(ir::Op::BitReverse)) continue;
    module.replace(inst, inst->operand(0));
    changed = Changed::Yes;
  }
  return changed;
}

inline Changed commuteInSecret(ir::Module& module) {
  commute(module);
  return Changed::No;
}

inline Changed useAfterFree(ir::Module& module) {
  return forEachAdd(module, [&](ir::Inst& add) {
    module.replace(&add, add.operand(0));
    std::printf("removed %u\n", add.id());
  });
}

inline Changed failAssertion(ir::Module& module) {
  PASSPROOF_ASSERT(module.funcs().empty());
  return Changed::No;
}

inline Changed spin(ir::Module& module) {
  while (!module.funcs().empty()) {
  }
  return Changed::No;
}

/// Takes 0.4 s of CPU time, however busy the machine is.
inline Changed dawdle(ir::Module& /*module*/) {
  const std::clock_t start = std::clock();
  while (std::clock() - start < CLOCKS_PER_SEC * 4 / 10) {
  }
  return Changed::No;
}

inline Changed block(ir::Module& /*module*/) {
  pause();
  return Changed::No;
}

inline Changed hoard(ir::Module& module) {
  const std::vector<char> bytes(300 << 20, 1);
  std::printf("%p\n", static_cast<const void*>(bytes.data()));
  return block(module);
}

inline Changed decline(ir::Module& /*module*/) {
  throw ir::Error("not today");
}

inline Changed chatter(ir::Module& /*module*/) {
  std::puts("debug output");
  std::fflush(stdout);
  return Changed::Yes;
}

} // namespace passproof::wrong
