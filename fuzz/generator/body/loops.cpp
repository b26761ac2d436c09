#include "passproof/fuzz/generator/body/loops.h"

#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/branches.h"
#include "passproof/fuzz/generator/body/counters.h"
#include "passproof/fuzz/generator/body/memory.h"
#include "passproof/fuzz/generator/body/statements.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/control.h"

namespace passproof::fuzz::generator {

void loopStatement(Body& body, Flow& flow) {
  constexpr std::uint32_t kMostRepeats = 30;
  const Counter counter = chooseCounter(body);
  if (body.cost().repeated(counter.mostTrips) > kMostRepeats) return ifStatement(body, flow);
  if (body.source().percent(40)) slotStatement(body);
  // A slot that lags behind the sum passes one of the header's parameters on to another.
  const bool lags = body.source().percent(20);
  if (lags) body.slots().add(chooseWord(body));
  // A do-while loop runs once whatever its test says, so that test must not be `!=`.
  const bool isPlanned = flow.hasPlan();
  const bool testsLast =
      counter.test != Op::Ne && counter.mostTrips > 0 && body.source().percent(isPlanned ? 40 : 20);
  const bool hasExits = isPlanned || (body.features().earlyExits && body.source().percent(70));

  // With one way out, the header's own values serve after the loop.
  const std::size_t count = body.slots().size();
  const bool mergesSlots = hasExits || testsLast;
  Inst* header = newBlock(body, count);
  Inst* current = ir::addParam(header, counter.first->type());
  const Exit next{newBlock(body, count), count, flow.level()};
  const Exit done{newBlock(body, mergesSlots ? count : 0), mergesSlots ? count : 0, flow.level()};
  const auto test = [&](Inst* counted) {
    Inst* more = body.builder().compute(counter.test, {counted, counter.limit});
    continueIf(body, more, done.block, done.slots);
  };
  std::vector<Inst*> arguments = body.slots().arguments(count);
  arguments.push_back(counter.first);
  Inst* loop = body.builder().loop(header, done.block, next.block, arguments);
  if (counter.limit->is(Op::Const) && body.source().percent(60)) loop->decorate(Op::Unroll);

  enterBlock(body, header);
  Inst* earlierSum = lags ? body.slots().sum() : nullptr;
  body.cost().enterLoop(counter.mostTrips);
  if (body.source().percent(35)) {
    body.pool().add(body.builder().compute(Op::Add, {chooseWord(body), current}));
  }
  if (body.source().percent(15)) storeStatement(body);
  const Slots::Snapshot inHeader = body.slots().snapshot();
  if (!testsLast) test(current);

  const Body::Mark outer = body.mark();
  body.pool().addCounter(current, counter.isIndex ? counter.limit : nullptr);
  flow.openLoopOrSwitch(hasExits ? std::vector{next, done} : std::vector<Exit>());
  nestedStatements(body, flow, 4);
  // An exit that skips nothing cannot be told from one that is not taken.
  if (isPlanned || body.source().percent(50)) {
    absorbWord(body, body.source().percent(50) ? current : chooseWord(body));
  }
  flow.closeConstruct();
  closeScope(body, outer);
  jumpTo(body, next.block, count);

  enterBlock(body, next.block);
  if (lags) body.slots().write(count - 1, earlierSum);
  Inst* stepped = body.builder().compute(counter.step, {current, counter.stride});
  if (testsLast) test(stepped);
  arguments = body.slots().arguments(count);
  arguments.push_back(stepped);
  body.builder().br(header, arguments);

  body.cost().leaveLoop(counter.mostTrips);
  body.slots().restore(inHeader);
  enterBlock(body, done.block);
  if (body.source().percent(30)) body.pool().add(current);
  // If the last test is the only way here, then what comes late in the loop can be used too.
  if (testsLast && ir::predecessors(*done.block).size() == 1) absorbWord(body, stepped);
}

void countedLoop(Body& body, Inst* limit, std::uint32_t mostTrips,
                 const std::function<void(Inst* counter, const Exit& done)>& inside) {
  const std::size_t count = body.slots().size();
  Inst* header = newBlock(body, count);
  Inst* counter = ir::addParam(header, limit->type());
  Inst* next = newBlock(body, count);
  const Exit done{newBlock(body, count), count, 0};
  const auto argumentsWith = [&](Inst* counted) {
    std::vector<Inst*> arguments = body.slots().arguments(count);
    arguments.push_back(counted);
    return arguments;
  };
  Inst* loop = body.builder().loop(header, done.block, next, argumentsWith(body.u32(0)));
  if (limit->is(Op::Const) && body.source().percent(60)) loop->decorate(Op::Unroll);

  enterBlock(body, header);
  continueIf(body, body.builder().compute(Op::ULt, {counter, limit}), done.block, count);
  const Body::Mark outer = body.mark();
  body.cost().enterLoop(mostTrips);
  body.deeper([&] { inside(counter, done); });
  body.cost().leaveLoop(mostTrips);
  closeScope(body, outer);
  jumpTo(body, next, count);

  enterBlock(body, next);
  body.builder().br(header, argumentsWith(body.builder().compute(Op::Add, {counter, body.u32(1)})));
  enterBlock(body, done.block);
}

void loopNestStatement(Body& body, Flow& flow) {
  const Flow::Step loop = [&] { loopStatement(body, flow); };
  const Flow::Step cases = [&] { switchStatement(body, flow); };
  const Flow::Step exit = [&] { exitStatement(body, flow); };
  const Flow::Step& inner = body.source().percent(60) ? loop : cases;
  const bool exitsFirst = body.source().percent(30);
  flow.withPlan(exitsFirst ? Flow::Plan{exit, exit, inner} : Flow::Plan{inner, exit}, loop);
}

} // namespace passproof::fuzz::generator
