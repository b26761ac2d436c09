#include "passproof/fuzz/generator/aimed/function.h"

#include <algorithm>
#include <unordered_map>

#include "passproof/fuzz/generator/aimed/skeleton.h"
#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/control.h"

namespace passproof::fuzz::aimed {
namespace {

constexpr std::size_t kSkeletonBytes = 12;
constexpr std::size_t kBlockBytes = 96;
/// For the start and for the end of a block.
constexpr std::size_t kEdgeBytes = 6;
constexpr std::size_t kStepBytes = 8;
/// With its conditions, its counter and its branches.
constexpr std::uint32_t kInstructionsPerConstruct = 8;

/// How a loop counts.
struct Count {
  Inst* first = nullptr;
  Inst* stride = nullptr;
  Inst* limit = nullptr;
  /// A header that an `if` leads to has no parameters, so its counter is in memory.
  Inst* variable = nullptr;
  Inst* current = nullptr;
  /// A variable that only the loop reads, if it has one.
  Inst* cell = nullptr;
};

struct BlockState {
  Inst* terminator = nullptr;
  bool hasChosenParams = false;
  Inst* sumParam = nullptr;
  /// A parameter, and the value that most edges pass for it.
  Inst* alias = nullptr;
  Inst* aliased = nullptr;
  /// As they are at its end.
  Scope scope;
  Inst* sum = nullptr;
};

/// Fills the blocks of a skeleton, each after its dominator. All that a dominator offers is in
/// scope, so values from inside a construct are used after it wherever that is legal.
class BodyWriter {
public:
  BodyWriter(Context outer, Inst* func, Skeleton skeleton, std::vector<Inst*> agenda)
      : bytes_(outer.source), blockBytes_(bytes_), skeleton_(std::move(skeleton)),
        dominators_(*func), at_{std::move(outer), func, ir::Builder(ir::atEnd(func->firstChild()))},
        agenda_(std::move(agenda)) {}

  void write(std::uint32_t lastCount) {
    std::vector<Inst*> blocks = dominators_.order();
    const std::size_t reachable = blocks.size();
    for (Inst* block : at_.func->children()) {
      states_[block].terminator = block->lastChild();
      if (!dominators_.isReachable(block)) blocks.push_back(block);
    }
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      enter(blocks[index]);
      if (index < reachable) {
        fill(lastCount, reachable - index);
      } else if (at_.source.percent(25)) {
        writeStep(at_);
      }
      leave(blocks[index]);
    }
    if (at_.sometimes(Feature::Shuffled, 50)) shuffleBody(at_.func, at_.source);
  }

private:
  Inst* dominatorOf(const Inst* block) const {
    return dominators_.isReachable(block) ? dominators_.immediate(block) : at_.func->firstChild();
  }

  const Skeleton::Loop* loopWith(const Inst* part) const {
    const auto found = std::ranges::find_if(skeleton_.loops, [&](const Skeleton::Loop& loop) {
      return loop.test != nullptr && (loop.test == part || loop.opener->operand(0) == part);
    });
    return found != skeleton_.loops.end() ? &*found : nullptr;
  }

  void enterFunction() {
    World& world = at_.world;
    for (Inst* param : at_.func->params()) {
      at_.scope.offer(param);
      if (at_.source.percent(85)) agenda_.push_back(param);
    }
    const std::vector<Inst*> params = ir::paramsOf(at_.func->type());
    at_.mayRecurse = !params.empty() && params[0] == world.word() && world.has(Feature::Recursion);
    at_.sum = world.u32(world.freshNumber());
    if (states_.size() > 1 && at_.source.percent(world.has(Feature::DirectEdges) ? 40 : 15)) {
      at_.sumVariable = at_.builder.var(world.word(), at_.sum);
    }
    const bool isSeen =
        !ir::resultOf(at_.func->type())->is(Op::VoidType) || world.has(Feature::Volatile);
    at_.isReader = !at_.isMain() && isSeen && at_.source.percent(30);
    if (!at_.isMain()) return;
    at_.input = unknownWord(at_);
    // These start undefined.
    for (const Value& global : std::vector(at_.scope.values)) {
      if (!global.inst->is(Op::Global)) continue;
      const ir::Space space = ir::spaceOf(global.type);
      if (ir::isBuffer(space) || space == ir::Space::Input || global.inst->operandCount() != 0)
        continue;
      at_.builder.store(global.inst, operandOf(at_, global.type->operand(0)));
    }
  }

  void enter(Inst* block) {
    blockBytes_ = bytes_.split(kBlockBytes);
    at_.source = blockBytes_.split(kEdgeBytes);
    const BlockState& state = states_.at(block);
    at_.builder.moveTo(ir::before(state.terminator));
    at_.isInLoop = skeleton_.blocksInLoops.contains(block);
    if (block == at_.func->firstChild()) return enterFunction();
    const BlockState& above = states_.at(dominatorOf(block));
    at_.scope = above.scope;
    at_.sum = state.sumParam != nullptr ? state.sumParam : above.sum;
    for (Inst* param : block->params().toVector()) {
      if (param == state.sumParam) continue;
      at_.scope.offer(param);
      if (param == state.alias) observe(at_, state.aliased);
      if (param == state.alias || at_.source.percent(at_.world.has(Feature::EmptyArms) ? 85 : 45))
        observe(at_, param);
    }
    useEscaping(*block);
    if (const Skeleton::Loop* loop = loopWith(block)) {
      if (Count& count = counts_[loop]; count.variable != nullptr) {
        count.current = at_.scope.offer(at_.builder.load(count.variable));
        at_.builder.store(count.variable,
                          at_.builder.compute(Op::Add, {count.current, count.stride}));
      }
      if (Inst* cell = counts_[loop].cell) carryRoundLoop(at_, cell);
      // Each round has its own, and the last is still in scope after the loop.
      if (at_.source.percent(15))
        carryRoundLoop(at_, at_.scope.offer(at_.builder.var(at_.world.word(), at_.world.u32(1))));
      if (at_.source.percent(at_.world.has(Feature::Interfaces) ? 60 : 25)) addAwkwardValue();
    }
  }

  /// After a construct, uses what only its inside defines.
  void useEscaping(const Inst& merge) {
    for (const Inst* opener : merge.users()) {
      if (ir::mergeOf(*opener) != &merge || !dominators_.isReachable(&merge)) continue;
      const std::size_t first = valuesBefore_.at(opener);
      for (std::size_t index = at_.scope.values.size(), used = 0; index > first && used < 2;) {
        const Value value = at_.scope.values[--index];
        const bool isAwkward = !ir::isScalar(value.type);
        if (!at_.source.percent(isAwkward ? 70 : 20)) continue;
        exercise(at_, value.inst);
        ++used;
      }
      return;
    }
  }

  /// One that no block parameter can carry out of a loop.
  void addAwkwardValue() {
    Inst* existential = at_.pickOf(Op::AnyType);
    if (at_.world.has(Feature::Interfaces) && at_.source.percent(70)) {
      if (existential == nullptr || at_.source.percent(60)) return dispatchStep(at_);
      openExistential(at_, existential);
    } else if (at_.source.percent(25)) {
      freshValue(at_, ir::unsizedType(at_.world.word()));
    } else if (at_.source.percent(35)) {
      variableStep(at_);
    } else {
      addressStep(at_);
    }
  }

  /// Takes this block's share of the instructions that are left. The last one ends the agenda.
  void fill(std::uint32_t lastCount, std::size_t blocksLeft) {
    generator::Tally& tally = at_.world.tally;
    const bool isLast = blocksLeft == 1;
    if (!isLast && at_.source.percent(at_.world.has(Feature::EmptyArms) ? 75 : 25)) return;
    const std::uint32_t now = tally.count();
    const std::size_t share =
        now + (lastCount - std::min(lastCount, now) + blocksLeft - 1) / blocksLeft;
    // Some steps write nothing.
    for (std::size_t tries = 4 * (share - now) + 1; tries > 0 || (isLast && !agenda_.empty());
         tries -= std::min<std::size_t>(tries, 1)) {
      const bool isFull = tries == 0 || tally.count() >= share;
      if (isFull && (!isLast || agenda_.empty())) break;
      at_.source = blockBytes_.split(kStepBytes);
      if (agenda_.empty() || !(isFull || at_.source.percent(isLast ? 60 : 35))) {
        writeStep(at_);
        continue;
      }
      const auto next = agenda_.begin() + at_.source.below(agenda_.size());
      Inst* subject = *next;
      agenda_.erase(next);
      exercise(at_, subject);
    }
    // A block that does nothing cannot show whether it ran.
    if (!isLast && tally.count() == now && at_.source.percent(60)) {
      observe(at_, at_.world.u32(at_.world.freshNumber()));
    }
  }

  void chooseCount(const Skeleton::Loop& loop) {
    const World& world = at_.world;
    Count& count = counts_[&loop];
    const std::uint32_t first = at_.source.pick({0U, 0U, 0U, 1U, ~0U});
    const std::uint32_t stride = at_.source.pick({1U, 1U, 1U, 2U, ~0U});
    std::uint32_t trips = at_.source.pick({0U, 1U, 2U, 2U, 2U, 3U, 3U});
    if (!at_.isInLoop && at_.isMain() && at_.source.percent(4)) trips = at_.source.between(15, 18);
    count = {world.u32(first), world.u32(stride), world.u32(first + trips * stride)};
    if (at_.source.percent(30)) {
      const bool isLength = !at_.scope.lengths.empty() && !world.hasOpenLengths;
      count = {world.u32(0), world.u32(1),
               isLength ? at_.source.pick(at_.scope.lengths)
                        : at_.builder.compute(Op::And, {unknownWord(at_), world.u32(3)})};
    }
    if (at_.source.percent(world.topic == Topic::Memory ? 45 : 10))
      count.cell = at_.builder.var(world.word(), world.u32(1));
    if (!takesParams(*loop.opener->operand(0))) {
      count.variable = at_.builder.var(world.word(), count.first);
    }
  }

  static bool takesParams(const Inst& block) {
    return std::ranges::all_of(ir::predecessors(block), [](const Inst* source) {
      return source->lastChild()->is(Op::Br) || source->lastChild()->is(Op::Loop);
    });
  }

  /// `known` is what is in scope at the end of the block's dominator.
  void chooseParams(Inst* block, const Scope& known) {
    BlockState& state = states_.at(block);
    if (std::exchange(state.hasChosenParams, true) || !takesParams(*block)) return;
    const bool isJoin = ir::predecessors(*block).size() > 1;
    if (const Skeleton::Loop* loop = loopWith(block)) {
      counts_[loop].current = ir::addParam(block, at_.world.word());
    }
    if (isJoin && at_.sumVariable == nullptr)
      state.sumParam = ir::addParam(block, at_.world.word());
    Inst* type = at_.world.word();
    for (std::uint32_t count =
             isJoin ? at_.source.between(at_.world.has(Feature::EmptyArms) ? 1 : 0, 2)
                    : at_.source.pick({0U, 0U, 0U, 0U, 1U});
         count > 0; --count) {
      if (at_.source.percent(35)) type = at_.source.pick(known.types);
      ir::addParam(block, type);
    }
    // Another name for an existential, so that what is opened from the two may come to be one.
    const Value* existential =
        at_.pickFrom(known.values, [](const Value& it) { return it.type->is(Op::AnyType); });
    if (existential != nullptr && at_.source.percent(40)) {
      state.alias = ir::addParam(block, existential->type);
      state.aliased = existential->inst;
    }
  }

  Inst* argumentFor(Inst* param, const Inst& jump) {
    Inst* block = param->parent();
    const BlockState& state = states_.at(block);
    if (param == state.sumParam) return at_.sum;
    if (param == state.alias && at_.source.percent(85)) return state.aliased;
    if (const Skeleton::Loop* loop = loopWith(block); loop && counts_[loop].current == param) {
      const Count& count = counts_[loop];
      return jump.is(Op::Loop) ? count.first : at_.builder.compute(Op::Add, {param, count.stride});
    }
    if (ir::isScalar(param->type()) && at_.sometimes(Feature::Undefined, 25)) {
      return ir::undefConst(param->type());
    }
    // Round a loop, a parameter often keeps its value or takes that of another.
    Inst* sibling = at_.pickWhere([&](const Value& it) {
      return it.inst->is(Op::Param) && it.inst->parent() == block &&
             it.inst->type() == param->type();
    });
    if (sibling != nullptr && at_.source.percent(55)) return sibling;
    if (ir::isIntLike(param->type()) && at_.sometimes(Feature::KnownConditions, 50)) {
      return ir::literal(param->type(), at_.source.pick({1U, 1U, 2U}));
    }
    return operandOf(at_, param->type());
  }

  void passArguments(Inst* jump, const Inst* from) {
    Inst* target = jump->operand(0);
    const Skeleton::Loop* loop = loopWith(target);
    if (loop != nullptr && jump->is(Op::Loop)) chooseCount(*loop);
    const Inst* above = dominatorOf(target);
    chooseParams(target, above == from ? at_.scope : states_.at(above).scope);
    std::vector<Inst*> arguments;
    for (Inst* param : target->params()) arguments.push_back(argumentFor(param, *jump));
    ir::setArguments(jump, arguments);
  }

  Inst* conditionFor(const Inst& branch) {
    const Skeleton::Loop* loop = loopWith(&branch);
    if (loop == nullptr) return anyCondition(at_);
    const Count& count = counts_.at(loop);
    const bool countsUp = count.first->bits() == 0 && count.stride->bits() == 1;
    const bool orders = countsUp && at_.source.percent(70);
    const Op stays = orders ? Op::ULt : Op::Ne;
    const Op leaves = orders ? Op::UGe : Op::Eq;
    return at_.builder.compute(loop->staysIfTrue ? stays : leaves, {count.current, count.limit});
  }

  Inst* selectorFor(const Inst& choice) {
    Inst* type = choice.operandCount() > 3 ? choice.operand(3)->type() : at_.world.word();
    if (at_.sometimes(Feature::KnownConditions, 35) ||
        (type != at_.world.word() && at_.source.percent(25)))
      return nearLiteral(at_, type, at_.source.below(4));
    return scalarFromWord(at_, type,
                          at_.builder.compute(Op::And, {unknownWord(at_), at_.world.u32(3)}));
  }

  void giveResult(Inst* exit) {
    World& world = at_.world;
    // What was stored last shows only if something reads it.
    Inst* variable = at_.pickWhere([](const Value& it) { return it.inst->is(Op::Var); });
    if (variable != nullptr && at_.source.percent(45)) loadThrough(at_, variable);
    Inst* type = ir::resultOf(at_.func->type());
    if (!type->is(Op::VoidType)) return exit->setOperands({carrierOfSum(at_, type)});
    if (at_.isMain()) {
      if (result_ == nullptr) result_ = world.newBuffer("out", world.word());
      at_.builder.store(result_, at_.currentSum());
    } else if (!at_.isReader) {
      storeSum(at_);
    }
  }

  void leave(Inst* block) {
    BlockState& state = states_.at(block);
    Inst* terminator = state.terminator;
    at_.source = blockBytes_.split(kEdgeBytes);
    if (terminator->is(Op::If)) terminator->setOperand(0, conditionFor(*terminator));
    if (terminator->is(Op::Switch)) terminator->setOperand(0, selectorFor(*terminator));
    if (terminator->is(Op::Br) || terminator->is(Op::Loop)) passArguments(terminator, block);
    if (terminator->is(Op::Return)) giveResult(terminator);
    valuesBefore_[terminator] = at_.scope.values.size();
    state.scope = at_.scope;
    state.sum = at_.sum;
  }

  ByteSource bytes_;
  ByteSource blockBytes_;
  const Skeleton skeleton_;
  const ir::Dominators dominators_;
  Writer at_;
  std::vector<Inst*> agenda_;
  std::unordered_map<const Inst*, BlockState> states_;
  std::unordered_map<const Skeleton::Loop*, Count> counts_;
  /// By terminator, how many values were in scope.
  std::unordered_map<const Inst*, std::size_t> valuesBefore_;
  Inst* result_ = nullptr;
};

} // namespace

void writeBody(Context at, Inst* func, std::uint32_t size, std::vector<Inst*> agenda) {
  const std::uint32_t lastCount = at.world.tally.count() + size;
  Context shape{at.world, {}, at.source.split(kSkeletonBytes)};
  const std::uint32_t room = size / kInstructionsPerConstruct;
  std::uint32_t constructs = 0;
  if (at.world.topic == Topic::Control) {
    constructs = std::min(room, 2 + size / 14) +
                 (func->decoration(Op::EntryPoint) != nullptr ? 1 : shape.source.below(2));
  } else if (at.world.has(Feature::Branches) && size >= 4) {
    constructs = shape.source.below(room / 2 + 2);
  }
  Skeleton skeleton = buildSkeleton(shape, func, constructs);
  BodyWriter(std::move(at), func, std::move(skeleton), std::move(agenda)).write(lastCount);
}

} // namespace passproof::fuzz::aimed
