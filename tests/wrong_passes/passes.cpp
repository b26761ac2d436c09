#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <vector>

#include "passproof/ir/analysis/structure.h"
#include "passproof/pass.h"

// Passes with deliberate mistakes, and a few without.

namespace passproof {
namespace {

/// A pass that runs only when it is named. No pass gives the form that it needs, which keeps it out
/// of random orders.
Pass byName(std::string_view name, Changed (*run)(ir::Module&)) {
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

Changed commute(ir::Module& module) {
  return forEachAdd(module,
                    [](ir::Inst& add) { add.setOperands({add.operand(1), add.operand(0)}); });
}

Changed addToSub(ir::Module& module) {
  return forEachAdd(module, [&](ir::Inst& add) {
    module.replace(&add,
                   ir::Builder(ir::before(&add)).emit(ir::Op::Sub, add.type(), add.operands()));
  });
}

Changed assumeNoWrap(ir::Module& module) {
  return forEachAdd(module, [](ir::Inst& add) { add.setFlags(ir::NoUnsignedWrap); });
}

Changed addBool(ir::Module& module) {
  return forEachAdd(module, [&](ir::Inst& add) { add.setOperand(0, ir::boolConst(module, true)); });
}

/// Two mistakes in one pass.
Changed skipBitOperations(ir::Module& module) {
  Changed changed = Changed::No;
  for (ir::Inst* inst : ir::descendants(*module.root())) {
    if (!inst->is(ir::Op::PopCount) && !inst->is(ir::Op::BitReverse)) continue;
    module.replace(inst, inst->operand(0));
    changed = Changed::Yes;
  }
  return changed;
}

/// One mistake in four operations.
Changed swapMinMax(ir::Module& module) {
  const std::map<ir::Op, ir::Op> others = {{ir::Op::UMin, ir::Op::UMax},
                                           {ir::Op::UMax, ir::Op::UMin},
                                           {ir::Op::SMin, ir::Op::SMax},
                                           {ir::Op::SMax, ir::Op::SMin}};
  Changed changed = Changed::No;
  for (ir::Inst* inst : ir::descendants(*module.root())) {
    if (!others.contains(inst->op())) continue;
    module.replace(
        inst,
        ir::Builder(ir::before(inst)).emit(others.at(inst->op()), inst->type(), inst->operands()));
    changed = Changed::Yes;
  }
  return changed;
}

/// A crash on `popcount`, and a wrong result for `add`.
Changed crashOrSubtract(ir::Module& module) {
  for (const ir::Inst* inst : ir::descendants(*module.root())) {
    PASSPROOF_ASSERT(!inst->is(ir::Op::PopCount));
  }
  return addToSub(module);
}

Changed commuteInSecret(ir::Module& module) {
  commute(module);
  return Changed::No;
}

Changed useAfterFree(ir::Module& module) {
  return forEachAdd(module, [&](ir::Inst& add) {
    module.replace(&add, add.operand(0));
    std::printf("removed %u\n", add.id());
  });
}

Changed freeWrongly(ir::Module& /*module*/) {
  int* volatile number = new int(1);
  std::free(number); // NOLINT(*-no-malloc, *-MismatchedDeallocator)
  return Changed::No;
}

Changed failAssertion(ir::Module& module) {
  PASSPROOF_ASSERT(module.funcs().empty());
  return Changed::No;
}

Changed spin(ir::Module& module) {
  while (!module.funcs().empty()) {
  }
  return Changed::No;
}

/// Takes 0.4 s of CPU time, however busy the machine is.
Changed dawdle(ir::Module& /*module*/) {
  const std::clock_t start = std::clock();
  while (std::clock() - start < CLOCKS_PER_SEC * 4 / 10) {
  }
  return Changed::No;
}

Changed block(ir::Module& /*module*/) {
  pause();
  return Changed::No;
}

Changed hoard(ir::Module& module) {
  const std::vector<char> bytes(300 << 20, 1);
  std::printf("%p\n", static_cast<const void*>(bytes.data()));
  return block(module);
}

Changed decline(ir::Module& /*module*/) {
  throw ir::Error("not today");
}

/// Makes a back edge with no loop, and then asks how the constructs nest.
Changed tangle(ir::Module& module) {
  ir::Inst* func = module.roots().front();
  ir::Inst* last = ir::splitBlock(ir::terminatorOf(*func->firstChild()));
  ir::Builder(ir::atEnd(func->firstChild())).br(last);
  ir::Inst* end = ir::terminatorOf(*last);
  ir::Builder(ir::before(end)).br(last);
  module.erase(end);
  const ir::Structure structure(*func);
  return Changed::Yes;
}

Changed chatter(ir::Module& /*module*/) {
  std::puts("debug output");
  std::fflush(stdout);
  return Changed::Yes;
}

} // namespace

std::vector<Pass> ownPasses() {
  return {
      {.name = "add-to-sub", .help = "Confuse two opcodes", .run = addToSub},
      byName("commute", commute),
      byName("assume-no-wrap", assumeNoWrap),
      byName("add-bool", addBool),
      byName("skip-bit-operations", skipBitOperations),
      byName("swap-min-max", swapMinMax),
      byName("crash-or-subtract", crashOrSubtract),
      byName("commute-in-secret", commuteInSecret),
      byName("use-after-free", useAfterFree),
      byName("free-wrongly", freeWrongly),
      byName("fail-assertion", failAssertion),
      byName("spin", spin),
      byName("dawdle", dawdle),
      byName("block", block),
      byName("hoard", hoard),
      byName("decline", decline),
      byName("tangle", tangle),
      byName("chatter", chatter),
  };
}

} // namespace passproof
