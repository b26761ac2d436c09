#include "passproof/fuzz/generator/workgroup/phases.h"

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/loops.h"
#include "passproof/fuzz/generator/body/results.h"
#include "passproof/fuzz/generator/body/statements.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/workgroup/divergence.h"
#include "passproof/fuzz/generator/workgroup/exchanges.h"
#include "passproof/fuzz/generator/workgroup/subgroups.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

/// Writes the phases of one function.
class PhaseWriter {
public:
  PhaseWriter(SharedMemory& memory, std::uint32_t count)
      : memory_(memory), body_(memory.body()), remaining_(count),
        atReturns_(memory.turns().size()) {}

  /// Gives the turns that may hold when the function returns.
  Turns write() {
    body_.allowReturns(false);
    while (remaining_ > 0) phase();
    body_.allowReturns(true);
    return eitherOf(atReturns_, memory_.turns());
  }

private:
  void phase() {
    constexpr std::uint32_t kDeepestPhase = 2;
    const Workgroup& workgroup = memory_.workgroup();
    remaining_ -= std::min(remaining_, 1U);
    body_.beginStatement();
    body_.cost().charge(2);
    if (body_.source().percent(30)) writeStatements(body_, 1);

    const std::uint32_t kind = body_.source().below(20);
    const bool nests = body_.depth() < kDeepestPhase;
    if (kind < 3 && nests) return loop();
    if (kind >= 3 && kind < 5 && nests) return branch();
    if (kind >= 5 && kind < 7 && body_.isMain()) return call();
    if (kind == 7 && nests) return reductionStatement(memory_);
    if (kind == 8) return returnTogether();
    if (kind >= 9 && kind < 11 && workgroup.usesAtomics) return totalsStatement(memory_);
    if (kind >= 11 && kind < 16 && workgroup.usesSubgroups) return subgroupStatement(memory_);
    if (kind == 16 && workgroup.usesSubgroups) return subgroupExchangeStatement(memory_);
    exchangeStatement(memory_);
  }

  Inst* uniformWord() {
    ir::Builder& builder = body_.builder();
    const std::uint32_t kind = body_.source().below(8);
    if (kind == 0) return builtinAxis(builder, "WorkgroupId", 0);
    if (kind < 3) return broadcastWord(memory_);
    if (kind < 6 && counter_ != nullptr) return counter_;
    return builder.load(
        builder.address(body_.program().input, {body_.u32(body_.source().below(kInputWords))}));
  }

  /// It holds once in `odds` times, which is a power of two.
  Inst* uniformCondition(std::uint32_t odds) {
    return body_.builder().compute(Op::Eq,
                                   {masked(body_, uniformWord(), odds - 1), body_.u32(odds - 1)});
  }

  void branch() {
    Inst* condition = uniformCondition(2);
    const Turns start = memory_.turns();
    Turns other = start;
    if (body_.source().percent(60)) {
      guarded(body_, condition, [&] { phase(); });
    } else {
      const auto second = [&] {
        other = memory_.turns();
        memory_.setTurns(start);
        phase();
      };
      branched(body_, condition, [&] { phase(); }, second);
    }
    memory_.setTurns(eitherOf(other, memory_.turns()));
  }

  void loop() {
    const std::uint32_t mostTrips = body_.source().between(2, 3);
    Inst* limit = mostTrips == 3 && body_.source().percent(50) ? masked(body_, uniformWord(), 3)
                                                               : body_.u32(mostTrips);
    const Turns start = memory_.turns();
    Turns atExits = start;
    Inst* outerCounter = counter_;
    countedLoop(body_, limit, mostTrips, [&](Inst* counter, const Exit& done) {
      counter_ = counter;
      absorbWord(body_, counter);
      phase();
      if (body_.source().percent(30)) {
        leaveIf(body_, uniformCondition(2), [&] { jumpTo(body_, done.block, done.slots); });
        atExits = eitherOf(atExits, memory_.turns());
      }
      if (remaining_ > 0 && body_.source().percent(40)) phase();
      memory_.returnTo(start);
    });
    counter_ = outerCounter;
    memory_.setTurns(atExits);
  }

  void returnTogether() {
    leaveIf(body_, uniformCondition(4), [&] { leaveFunction(body_); });
    atReturns_ = eitherOf(atReturns_, memory_.turns());
  }

  /// A helper with phases of its own, which may take a region by pointer.
  void call() {
    Program& program = body_.program();
    Inst* word = ir::u32Type(program.module);
    std::vector<Region> regions = memory_.regions();
    Inst* passed = body_.source().percent(35) ? regions.front().pointer : nullptr;
    const std::uint32_t calls = body_.source().percent(35) ? 2 : 1;
    Inst* helper =
        ir::makeFunc(body_.placeForHelper(), program.freshName("together"), word, {word});
    if (body_.source().percent(30)) helper->decorate(Op::NoInline);

    ByteSource bytes = body_.source().split(0);
    Body inner(program, program.environment, bytes, helper);
    // It comes late to stay out of the pool, where any statement could store through it.
    if (passed != nullptr) {
      regions.front().pointer = ir::addParam(helper->firstChild(), passed->type());
      ir::updateFuncType(helper, word);
    }
    const Turns start = memory_.turns();
    const Turns end = fillHelper(inner, regions);
    body_.cost().charge(calls * finishFunction(inner));

    for (std::uint32_t count = 0; count < calls; ++count) {
      memory_.returnTo(start);
      std::vector<Inst*> arguments{body_.slots().sum()};
      if (passed != nullptr) arguments.push_back(passed);
      takeIn(body_, body_.builder().call(helper, arguments));
      memory_.setTurns(end);
    }
  }

  Turns fillHelper(Body& inner, const std::vector<Region>& regions) {
    SharedMemory memory(inner, regions, memory_.turns());
    Turns end = PhaseWriter(memory, body_.source().between(1, 2)).write();
    if (memory.workgroup().usesSubgroups && body_.source().percent(50)) {
      leaveIf(inner, divergentCondition(memory), [&] { leaveFunction(inner); });
      takeIn(inner, subgroupWord(memory, inner.slots().sum()));
    }
    return end;
  }

  SharedMemory& memory_;
  Body& body_;
  std::uint32_t remaining_;
  Turns atReturns_;
  /// Of the innermost loop of phases.
  Inst* counter_ = nullptr;
};

/// Gives each invocation values of its own to work on.
void tellInvocationsApart(SharedMemory& memory) {
  Body& body = memory.body();
  ir::Builder& builder = body.builder();
  Inst* at = masked(body, memory.self(), kInputWords - 1);
  absorbWord(body, body.pool().add(builder.load(builder.address(body.program().input, {at}))));
  absorbWord(body, body.pool().add(memory.self()));
  if (body.source().percent(30)) {
    const char* name = body.source().pick({"LocalInvocationId", "WorkgroupId", "NumWorkgroups"});
    absorbWord(body, builtinAxis(builder, name, body.source().below(2)));
  }
  if (memory.workgroup().usesSubgroups && body.source().percent(30)) {
    absorbWord(body, builtinWord(builder, body.source().pick(
                                              {"SubgroupSize", "SubgroupId", "NumSubgroups"})));
  }
}

} // namespace

void writePhases(Body& body, std::uint32_t count) {
  const std::vector<Region>& regions = body.program().workgroup.regions;
  SharedMemory memory(body, regions, Turns(regions.size()));
  tellInvocationsApart(memory);
  initializeRegions(memory);
  PhaseWriter(memory, count).write();
}

} // namespace passproof::fuzz::generator
