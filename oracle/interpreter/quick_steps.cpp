// The machine's inner loop. It takes the common steps, on values without doubt, and leaves all else
// to `Machine::perform`, which knows every step in full.

#include "passproof/oracle/interpreter/machine.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;

constexpr unsigned caseOf(Action action) {
  return static_cast<unsigned>(action);
}

template <Op op> [[gnu::always_inline]] inline bool tryLane(const Step& step, Cell* cells) {
  if constexpr (isIntegerOp(op)) {
    constexpr unsigned kArity = ir::info(op).minOperands;
    const Cell a = cells[step.a];
    const Cell b = kArity > 1 ? cells[step.b] : Cell{};
    const Cell c = kArity > 2 ? cells[step.c] : Cell{};
    const Cell d = kArity > 3 ? cells[step.d] : Cell{};
    const IntegerOperands in = {step.width, a.bits, b.bits, c.bits, d.bits};
    const ir::Flags flags = ir::has(op, ir::MayWrap) ? step.flags : 0;
    if ((a.doubt | b.doubt | c.doubt | d.doubt) != 0) return false;
    if (integerTrap(op, flags, in) != nullptr || givesUndefined(op, in)) return false;
    if ((op == Op::SRem || op == Op::SMod) && (in.signedA() | in.signedB()) < 0) return false;
    cells[step.to] = {integerResult(op, in) & ~std::uint64_t{0} >> (64U - step.resultWidth)};
    return true;
  }
  return false;
}

[[gnu::always_inline]] inline bool tryIndex(const Step& step, Cell* cells) {
  const Cell base = cells[step.a];
  const Cell position = cells[step.b];
  if ((base.doubt | position.doubt) != 0 || step.width < 32 || position.bits >= step.d)
    return false;
  cells[step.to] = {base.bits + position.bits * step.c};
  return true;
}

} // namespace

void Machine::runQuickSteps() {
  const Step* const first = code_.steps.data();
  const Step* next = first + next_;
  Cell* const cells = code_.cells.data();
  for (std::uint64_t done = 0;; ++done) {
    const Step& step = *next++;
    switch (caseOf(step.action)) {
#define OP(name, text, min, max, typing, traits)                                                   \
  case caseOf(actionOf(Op::name)):                                                                 \
    if (tryLane<Op::name>(step, cells)) continue;                                                  \
    break;
#include "passproof/ir/opcodes.def"
#undef OP
    case caseOf(Action::Move): cells[step.to] = cells[step.a]; continue;
    case caseOf(Action::Jump): next = first + step.to; continue;
    case caseOf(Action::Branch):
      if (cells[step.a].doubt != 0) break;
      next = first + (cells[step.a].bits != 0 ? step.to : step.b);
      continue;
    case caseOf(Action::Choose):
      if (cells[step.a].doubt != 0 || step.d != 1) break;
      cells[step.to] = cells[cells[step.a].bits != 0 ? step.b : step.c];
      continue;
    case caseOf(Action::Index):
      if (tryIndex(step, cells)) continue;
      break;
    default: break;
    }
    next_ = static_cast<std::uint32_t>(&step - first);
    observation_->steps += done;
    return;
  }
}

} // namespace passproof::oracle
