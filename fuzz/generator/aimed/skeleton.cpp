#include "passproof/fuzz/generator/aimed/skeleton.h"

#include "passproof/fuzz/generator/aimed/types.h"

namespace passproof::fuzz::aimed {
namespace {

/// What the constructs around a place allow.
struct Around {
  /// The blocks that an edge may leave to.
  std::vector<Inst*> exits;
  bool mayReturn = true;
  bool isNested = false;
  unsigned loops = 0;
};

class SkeletonBuilder {
public:
  SkeletonBuilder(Context& at, Inst* func, std::uint32_t constructs)
      : at_(at), source_(at.source), func_(func), left_(constructs) {}

  Skeleton build() {
    ir::Builder(ir::atEnd(constructsFrom(func_->firstChild(), {}))).ret();
    return std::move(skeleton_);
  }

private:
  Inst* newBlock(const Around& around) {
    Inst* block = ir::makeBlock(ir::atEnd(func_));
    if (around.loops > 0) skeleton_.blocksInLoops.insert(block);
    return block;
  }

  /// Returns the block after them, which is unfinished.
  Inst* constructsFrom(Inst* block, const Around& around, unsigned percent = 70) {
    block->moveTo(ir::atEnd(func_));
    if (around.isNested && source_.percent(8)) {
      Inst* plain = newBlock(around);
      ir::Builder(ir::atEnd(block)).br(plain);
      block = plain;
    }
    while (left_ > 0 && (!around.isNested || source_.percent(percent))) {
      --left_;
      Inst* merge = newBlock(around);
      Around inside = around;
      inside.isNested = true;
      if (around.loops < 3 && at_.sometimes(Feature::Loops, 45)) {
        loop(block, merge, inside);
      } else {
        source_.percent(35) ? cases(block, merge, inside) : branch(block, merge, inside);
      }
      block = merge;
      block->moveTo(ir::atEnd(func_));
    }
    return block;
  }

  /// A row of branches that each leave, as `if (a) break; if (b) continue;` does. Returns the block
  /// after them.
  Inst* exitsFrom(Inst* block, const Around& around) {
    const bool isDeep = around.exits.size() > 2 && at_.world.topic == Topic::Control;
    std::vector<Inst*> exits = around.exits;
    while (!exits.empty() && at_.sometimes(Feature::LongExits, isDeep ? 55 : 10)) {
      Inst* target = source_.pick(exits);
      std::erase(exits, target);
      if (!at_.sometimes(Feature::DirectEdges, 50)) {
        Inst* through = newBlock(around);
        ir::Builder(ir::atEnd(through)).br(std::exchange(target, through));
      }
      Inst* rest = newBlock(around);
      ir::Builder(ir::atEnd(std::exchange(block, rest))).ifElse(nullptr, target, rest, rest);
    }
    return block;
  }

  /// Fills `block`, and goes on to `end` unless it leaves.
  void arm(Inst* block, Inst* end, const Around& around, unsigned leavingPercent) {
    ir::Builder builder(ir::atEnd(exitsFrom(constructsFrom(block, around), around)));
    // An exit through several constructs takes that many to begin with, so make use of them.
    const bool isFar = around.exits.size() > 1 && at_.world.has(Feature::LongExits);
    if (isFar && source_.percent(leavingPercent)) {
      builder.br(around.exits[source_.below(around.exits.size() - 1)]);
    } else if (!source_.percent(leavingPercent)) {
      builder.br(end);
    } else if (around.mayReturn && source_.percent(around.exits.empty() ? 70 : 25)) {
      const bool isCut = at_.sometimes(Feature::Undefined, 25) && leavingPercent > 20;
      isCut ? builder.unreachable() : builder.ret();
    } else {
      builder.br(around.exits.empty() ? end : source_.pick(around.exits));
    }
  }

  /// A block that an `if` or `switch` goes to with nothing in between, or null.
  Inst* directTarget(Inst* merge, const Around& around) {
    if (!at_.sometimes(Feature::DirectEdges, 35)) return nullptr;
    return around.exits.empty() || source_.percent(55) ? merge : source_.pick(around.exits);
  }

  void branch(Inst* block, Inst* merge, Around inside) {
    if (at_.sometimes(Feature::LongExits, 60)) inside.exits.push_back(merge);
    std::array<Inst*, 2> targets{};
    for (Inst*& target : targets) {
      target = directTarget(merge, inside);
      if (target == nullptr) arm(target = newBlock(inside), merge, inside, 35);
    }
    ir::Builder(ir::atEnd(block)).ifElse(nullptr, targets[0], targets[1], merge);
  }

  void cases(Inst* block, Inst* merge, Around inside) {
    inside.exits.push_back(merge);
    std::vector<Inst*> targets;
    std::vector<Inst*> arms;
    for (std::uint32_t count = source_.pick({1U, 2U, 3U, 3U, 3U, 4U}); count > 0; --count) {
      Inst* target = directTarget(merge, inside);
      if (target == nullptr && !arms.empty() && source_.percent(20)) target = source_.pick(arms);
      targets.push_back(target != nullptr ? target : arms.emplace_back(newBlock(inside)));
    }
    for (std::size_t index = 0; index < arms.size(); ++index) {
      const bool fallsThrough = index + 1 < arms.size() && source_.percent(25);
      arm(arms[index], fallsThrough ? arms[index + 1] : merge, inside, 30);
    }
    const auto fallback = targets.begin() + source_.below(targets.size());
    Inst* defaultBlock = *fallback;
    targets.erase(fallback);
    Inst* type =
        source_.percent(25)
            ? ir::intType(at_.world.module, source_.pick({8U, 16U, 64U, 64U}), source_.percent(45))
            : integerType(at_);
    std::vector<ir::Case> labelled;
    labelled.reserve(targets.size());
    std::uint64_t label = source_.below(4);
    for (Inst* target : targets) {
      labelled.push_back({nearLiteral(at_, type, label++ % 4), target});
    }
    ir::Builder(ir::atEnd(block)).switchOn(nullptr, merge, defaultBlock, labelled);
  }

  /// Ends `block` with the loop's test. Returns where the loop goes on: a new block, or `stay`.
  Inst* test(Skeleton::Loop& loop, Inst* block, Inst* stay, const Around& around) {
    Inst* done = loop.opener->operand(1);
    const bool isNewStay = stay == nullptr;
    if (isNewStay) stay = newBlock(around);
    Inst* leave = done;
    if (!source_.percent(at_.world.has(Feature::DirectEdges) ? 60 : 25)) {
      leave = newBlock(around);
      ir::Builder(ir::atEnd(leave)).br(done);
    }
    // Either arm may be the merge block of the test, or neither.
    Inst* merge = isNewStay && source_.percent(70) ? stay : leave;
    if (merge == done) {
      merge = newBlock(around);
      ir::Builder(ir::atEnd(merge)).unreachable();
    }
    loop.staysIfTrue = source_.percent(70);
    loop.test = ir::Builder(ir::atEnd(block))
                    .ifElse(nullptr, loop.staysIfTrue ? stay : leave,
                            loop.staysIfTrue ? leave : stay, merge);
    return stay;
  }

  void loop(Inst* block, Inst* merge, Around inside) {
    ++inside.loops;
    Inst* header = newBlock(inside);
    Inst* next = newBlock(inside);
    Skeleton::Loop loop{ir::Builder(ir::atEnd(block)).loop(header, merge, next)};
    if (source_.percent(25)) loop.opener->decorate(Op::Unroll);
    if (!at_.world.has(Feature::LongExits)) inside.exits.clear();
    inside.exits.insert(inside.exits.end(), {next, merge});

    const bool repeats = source_.percent(88);
    loop.testsLast = source_.percent(35);
    Inst* body = repeats && !loop.testsLast ? test(loop, header, nullptr, inside) : header;
    arm(body, next, inside, 12);

    const Around late{
        .exits = {merge}, .mayReturn = false, .isNested = true, .loops = inside.loops};
    Inst* latch = constructsFrom(next, late, 25);
    if (repeats && loop.testsLast) {
      latch = test(loop, latch, at_.sometimes(Feature::DirectEdges, 30) ? header : nullptr, late);
    }
    if (latch != header) ir::Builder(ir::atEnd(latch)).br(repeats ? header : merge);
    skeleton_.loops.push_back(loop);
  }

  Context& at_;
  ByteSource& source_;
  Inst* func_;
  std::uint32_t left_;
  Skeleton skeleton_;
};

} // namespace

Skeleton buildSkeleton(Context& at, Inst* func, std::uint32_t constructs) {
  return SkeletonBuilder(at, func, constructs).build();
}

} // namespace passproof::fuzz::aimed
