#include <algorithm>

#include "passproof/fuzz/generator/body.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

/// A block with parameters for that many slots, unless slots live in memory.
Inst* Body::newBlock(std::size_t slots) {
  Inst* block = ir::makeBlock(ir::atEnd(func_));
  for (std::size_t slot = 0; slot < slots && !slotsInMemory_; ++slot) {
    ir::addParam(block, slots_[slot].type);
  }
  return block;
}

void Body::enter(Inst* block) {
  block->moveTo(ir::atEnd(func_));
  builder_.moveTo(ir::atEnd(block));
  std::size_t slot = 0;
  for (Inst* param : block->params()) {
    if (slot < slots_.size() && !slotsInMemory_) slots_[slot++].current = param;
  }
}

std::vector<Inst*> Body::slotArguments(std::size_t count) {
  std::vector<Inst*> arguments;
  for (std::size_t slot = 0; slot < count && !slotsInMemory_; ++slot) {
    arguments.push_back(slots_[slot].current);
  }
  return arguments;
}

void Body::jump(Inst* block, std::size_t slots) {
  builder_.br(block, slotArguments(slots));
}

/// A few statements in a scope of their own.
void Body::nested(std::uint32_t most) {
  const Mark outer = mark();
  ++nesting_;
  while (!planned_.empty()) {
    const Statement next = planned_.back();
    planned_.pop_back();
    (this->*next)();
  }
  statements(source_.between(1, most));
  --nesting_;
  if (slots_.size() > 1 && source_.percent(40)) slotStatement();
  close(outer);
}

/// Starts an `if` with nothing in its other arm. Returns its merge block.
Inst* Body::beginGuarded(Inst* condition) {
  Inst* inside = newBlock();
  Inst* merge = newBlock(slots_.size());
  Inst* other = slotsInMemory_ ? merge : newBlock();
  builder_.ifElse(condition, inside, other, merge);
  if (other != merge) {
    enter(other);
    jump(merge, slots_.size());
  }
  enter(inside);
  return merge;
}

void Body::ifStatement() {
  Inst* test = condition();
  if (source_.percent(30)) return guarded(test, [&] { nested(3); });

  // Arms may be empty but for what they pass to the join.
  const bool bare = source_.percent(30);
  if (bare && slots_.size() == 1) addSlot(word());
  const std::size_t count = slots_.size();
  const std::vector<Inst*> arms{newBlock(), newBlock()};
  Inst* merge = newBlock(count);
  builder_.ifElse(test, arms[0], arms[1], merge);
  // Code that an optimiser has seen leaves inner constructs straight to an outer `if`'s merge.
  const bool isExit = !bare && program_.features.multiLevelExits && source_.percent(20);
  if (isExit) {
    exits_.push_back({merge, count, level_});
    planned_.push_back(&Body::exitStatement);
  }
  for (Inst* arm : arms) {
    leaveThrough(arm, [&] {
      if (!bare) {
        nested(2);
      } else if (source_.percent(30) && nesting_ < 3) {
        ++nesting_;
        guarded(condition(), [&] { write(count - 1, value(slots_[count - 1].type, 0)); });
        --nesting_;
      } else if (source_.percent(80) && canMake(slots_[count - 1].type)) {
        write(count - 1, value(slots_[count - 1].type, 0));
      }
      jump(merge, count);
    });
  }
  if (isExit) exits_.pop_back();
  enter(merge);
}

/// An operation that only a branch keeps defined, so it must not be moved above that branch.
void Body::guardedOperationStatement() {
  Inst* array = pickWhere([](const Inst* type) { return type->is(Op::ArrayType); });
  if (array == nullptr || source_.percent(40)) {
    Inst* divisor = masked(word(), 7);
    return guarded(builder_.compute(Op::Ne, {divisor, u32(0)}), [&] {
      const Op op = source_.pick({Op::UDiv, Op::URem});
      add(builder_.compute(op, {word(), divisor}));
    });
  }
  // The index comes straight out of an array, perhaps the same one.
  Inst* wordType = ir::u32Type(program_.module);
  Inst* indices = pickWhere([&](Inst* type) { return ir::elementOf(type) == wordType; });
  Inst* at =
      indices != nullptr ? builder_.extract(indices, path(indices->type(), indices)) : word();
  if (Inst* other = types().array(); array == indices && canMake(other) && source_.percent(50)) {
    array = make(other, 1);
  }
  guarded(builder_.compute(Op::ULt, {at, ir::resolve(array->type())->operand(1)}),
          [&] { add(builder_.extract(array, {at})); });
}

/// One that goes different ways as a loop goes round, which a test of an input does not.
Inst* Body::changingCondition() {
  absorbWord(u32(source_.pick({1U, 1U, 3U})));
  return builder_.compute(Op::Eq, {masked(read(0), source_.pick({1U, 3U, 3U})), u32(0)});
}

/// `if ... { break }`, or `continue`, or `return`.
void Body::exitStatement() {
  std::vector<Exit> exits;
  for (const Exit& exit : exits_) {
    if (program_.features.multiLevelExits || exit.level + 1 == level_) exits.push_back(exit);
  }
  const auto isOuter = [&](const Exit& exit) { return exit.level + 1 < level_; };
  if (std::any_of(exits.begin(), exits.end(), isOuter) && source_.percent(60)) {
    std::erase_if(exits, [&](const Exit& exit) { return !isOuter(exit); });
  }
  Inst* test = repeats_ > 1 && source_.percent(60) ? changingCondition() : condition();
  Inst* leaving = newBlock();
  Inst* merge = newBlock();
  builder_.ifElse(test, leaving, merge, merge);
  leaveThrough(leaving, [&] {
    if (source_.percent(50)) absorbWord(word());
    if (exits.empty() || source_.percent(15)) return leaveFunction();
    const Exit exit = source_.pick(exits);
    jump(exit.block, exit.slots);
  });
  enter(merge);
}

void Body::switchStatement() {
  const std::uint32_t range = source_.pick({4U, 4U, 8U});
  Inst* selector = source_.percent(10) ? u32(source_.below(range)) : masked(word(), range - 1);
  const std::size_t count = slots_.size();
  Inst* merge = newBlock(count);

  std::vector<Inst*> arms;
  std::vector<ir::Case> cases;
  for (std::uint32_t label = source_.below(2); label < 4; label += source_.between(1, 2)) {
    if (arms.empty() || source_.percent(75)) arms.push_back(newBlock());
    cases.push_back({u32(label), arms.back()});
  }
  const std::size_t caseArms = arms.size();
  const bool hasDefault = !slotsInMemory_ || source_.percent(60);
  if (hasDefault) arms.push_back(newBlock());
  builder_.switchOn(selector, merge, hasDefault ? arms.back() : merge, cases);

  exits_.push_back({merge, count, level_++});
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    leaveThrough(arms[arm], [&] {
      absorbWord(u32(source_.between(1, 60)));
      nested(2);
      // Cases have no parameters, so only slots in memory survive falling through.
      const bool mayFall = !program_.settings.forSlang || program_.slang.features.fallThrough;
      if (slotsInMemory_ && mayFall && arm + 1 < caseArms && source_.percent(30))
        return jump(arms[arm + 1], 0);
      const bool leaves = program_.features.earlyExits && arm != 0 && source_.percent(30);
      Exit exit = leaves ? source_.pick(exits_) : exits_.back();
      // Without lowering, the only other way out of a switch is one of the loop around it.
      if (program_.settings.focus != Focus::None && exit.level + 2 < level_) exit = exits_.back();
      jump(exit.block, exit.slots);
    });
  }
  exits_.pop_back();
  --level_;
  enter(merge);
}

Body::Counter Body::chooseCounter() {
  if (program_.settings.focus == Focus::Loops && source_.percent(60)) return anyCounter(false);
  Counter counter{.first = u32(0), .stride = u32(1), .mostTrips = 5, .isIndex = true};
  const std::uint32_t kind = source_.below(10);
  if (kind < 3 && !environment_.lengths.empty()) {
    counter.limit = source_.pick(environment_.lengths);
    return counter;
  }
  if (kind >= 7) {
    counter.mostTrips = kind == 9 && repeats_ == 1 && source_.percent(30) ? 15 : 3;
    counter.limit = masked(word(), counter.mostTrips);
    counter.isIndex = false;
    return counter;
  }
  const std::uint32_t trips = counter.mostTrips = source_.pick({0U, 1U, 2U, 2U, 3U, 3U, 4U, 4U});
  counter.limit = u32(trips);
  switch (source_.below(10)) {
  case 0: counter.test = Op::Ne; return counter;
  case 1: counter.test = Op::SLt; return counter;
  case 2: return {u32(trips), u32(0), Op::UGt, Op::Sub, u32(1), trips};
  case 3: return {u32(1), u32(2 * trips), Op::ULe, Op::Add, u32(2), trips};
  case 4: return {u32(~1U), u32(trips - 2), Op::SLt, Op::Add, u32(1), trips};
  default: return counter;
  }
}

/// Goes on in a new block if `more`, and else leaves the loop.
void Body::loopTest(Inst* more, const Exit& exit) {
  Inst* onward = newBlock();
  Inst* leaving = exit.block->params().empty() ? exit.block : newBlock();
  builder_.ifElse(more, onward, leaving, onward);
  if (leaving != exit.block) leaveThrough(leaving, [&] { jump(exit.block, exit.slots); });
  enter(onward);
}

void Body::loopStatement() {
  constexpr std::uint32_t kMostRepeats = 30;
  const Counter counter = chooseCounter();
  const std::uint32_t outerRepeats = repeats_;
  if (repeats_ * counter.mostTrips > kMostRepeats) return ifStatement();
  if (source_.percent(40)) slotStatement();
  // A slot that lags behind the sum passes one of the header's parameters on to another.
  const bool lags = source_.percent(20);
  if (lags) addSlot(word());
  // A do-while loop runs once whatever its test says, so that test must not be `!=`.
  const bool isPlanned = !planned_.empty();
  const bool testsLast =
      counter.test != Op::Ne && counter.mostTrips > 0 && source_.percent(isPlanned ? 40 : 20);
  const bool hasExits = isPlanned || (program_.features.earlyExits && source_.percent(70));

  // With one way out, the header's own values serve after the loop.
  const std::size_t count = slots_.size();
  const bool mergesSlots = hasExits || testsLast;
  Inst* header = newBlock(count);
  Inst* current = ir::addParam(header, counter.first->type());
  const Exit next{newBlock(count), count, level_};
  const Exit done{newBlock(mergesSlots ? count : 0), mergesSlots ? count : 0, level_};
  std::vector<Inst*> arguments = slotArguments(count);
  arguments.push_back(counter.first);
  Inst* loop = builder_.loop(header, done.block, next.block, arguments);
  if (counter.limit->is(Op::Const) && source_.percent(60)) loop->decorate(Op::Unroll);

  enter(header);
  Inst* earlierSum = lags ? read(0) : nullptr;
  repeats_ *= std::max(counter.mostTrips, 1U);
  if (source_.percent(35)) add(builder_.compute(Op::Add, {word(), current}));
  if (source_.percent(15)) storeStatement();
  const std::vector<Slot> inHeader = slots_;
  if (!testsLast) loopTest(builder_.compute(counter.test, {current, counter.limit}), done);

  const Mark outer = mark();
  add(current);
  if (counter.isIndex) values_.back().below = counter.limit;
  if (hasExits) exits_.insert(exits_.end(), {next, done});
  ++level_;
  nested(4);
  // An exit that skips nothing cannot be told from one that is not taken.
  if (isPlanned || source_.percent(50)) absorbWord(source_.percent(50) ? current : word());
  --level_;
  if (hasExits) exits_.resize(exits_.size() - 2);
  close(outer);
  jump(next.block, count);

  enter(next.block);
  if (lags) write(count - 1, earlierSum);
  Inst* stepped = builder_.compute(counter.step, {current, counter.stride});
  if (testsLast) loopTest(builder_.compute(counter.test, {stepped, counter.limit}), done);
  arguments = slotArguments(count);
  arguments.push_back(stepped);
  builder_.br(header, arguments);

  repeats_ = outerRepeats;
  slots_ = inHeader;
  enter(done.block);
  if (source_.percent(30)) add(current);
  // If the last test is the only way here, then what comes late in the loop can be used too.
  if (testsLast && ir::predecessors(*done.block).size() == 1) absorbWord(stepped);
}

/// A loop with exits before or inside an inner construct. Single statements rarely add up to one.
void Body::loopNestStatement() {
  const Statement inner = source_.percent(60) ? &Body::loopStatement : &Body::switchStatement;
  planned_ = {&Body::exitStatement, inner};
  if (source_.percent(30)) planned_ = {inner, &Body::exitStatement, &Body::exitStatement};
  remaining_ -= std::min(remaining_, 2U);
  loopStatement();
  planned_.clear();
}

} // namespace passproof::fuzz::generator
