#include "passproof/fuzz/generator/aimed/aimed.h"

#include <algorithm>

#include "passproof/fuzz/generator/aimed/definitions.h"
#include "passproof/fuzz/generator/aimed/function.h"
#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/fuzz/generator/edits/mutate.h"

namespace passproof::fuzz::aimed {
namespace {

constexpr std::size_t kSwarmBytes = 24;
constexpr std::size_t kEditBytes = 64;
constexpr unsigned kHabitStrength = 112;
constexpr std::size_t kSetupBytes = 16;
constexpr std::size_t kDefinitionBytes = 32;
/// What the last step, the agenda and the returns add on average, once the size is reached.
constexpr PerTopic kOvershoot = {17, 24, 14, 13, 20, 14};
constexpr std::uint32_t kSizeOfDetours = 20;
constexpr std::uint32_t kLeastSize = 10;

/// The few types that all the rest is about.
void chooseTypes(Context& at) {
  World& world = at.world;
  std::vector<Inst*>& types = at.scope.types;
  const bool isAboutValues = world.topic == Topic::Values;
  const bool isAboutFloats = isAboutValues && world.has(Feature::Floats);
  types.push_back(isAboutFloats ? ir::floatType(world.module, 32) : world.word());
  if (isAboutFloats) types.push_back(ir::floatType(world.module, at.source.pick({16U, 32U, 64U})));
  if (isAboutValues || at.source.percent(35)) types.push_back(numberType(at));
  for (std::uint32_t count = at.source.pick({1U, 1U, 2U}); count > 0; --count) {
    types.push_back(compositeType(at, world.top()));
  }
  if (at.source.percent(25)) types.push_back(lookalike(at, types.back()));
}

/// Writes the top level, and notes what `main` has to exercise.
class ProgramWriter {
public:
  ProgramWriter(World& world, ByteSource& bytes, std::uint32_t size)
      : world_(world), bytes_(bytes), at_{world, {}, bytes.split(kSetupBytes)}, size_(size) {}

  void write() {
    if (at_.sometimes(Feature::OuterValues, 60)) defineSpecConstant(at_);
    chooseTypes(at_);
    if (world_.has(Feature::Globals)) defineGlobals(at_);
    if (at_.sometimes(Feature::OuterValues, 60)) agenda_ = defineValues(at_, world_.top());
    const bool hasBox = at_.sometimes(Feature::Generics, 40);
    const bool hasBoxFirst =
        hasBox && at_.source.percent(world_.topic == Topic::Dispatch ? 60 : 20);
    if (hasBoxFirst) addBox();
    // A definition has its bytes whether or not the program has that definition.
    for (const bool isFirst : {true, false}) {
      if (nextSlice(); world_.has(Feature::Interfaces)) addInterface(isFirst);
    }
    if (hasBox && !hasBoxFirst) addBox();
    do {
      for (const bool isFirst : {true, false}) {
        nextSlice();
        addCallable(isFirst);
      }
    } while (size_ > kSmall && hasRoom(40) &&
             (world_.has(Feature::Helpers) || world_.has(Feature::Generics)));
    addMain();
  }

private:
  /// Up to this size, a program has at most two callables.
  static constexpr std::uint32_t kSmall = 60;

  void nextSlice() { at_.source = bytes_.split(kDefinitionBytes); }

  bool hasRoom(std::uint32_t percent) { return world_.tally.count() * 100 < size_ * percent; }

  void addInterface(bool isFirst) {
    const bool isRelated = world_.has(Feature::Related);
    if (!isFirst && !isRelated &&
        !(hasRoom(world_.topic == Topic::Dispatch ? 60 : 25) && at_.source.percent(45)))
      return;
    const bool isMain = world_.topic == Topic::Dispatch && isFirst != isRelated;
    Inst* interface = defineInterface(at_, isMain ? std::min(size_, kSmall) / 2 : 0);
    if (isRelated && !isFirst && !agenda_.empty()) agenda_.pop_back();
    if (world_.topic != Topic::Generics || at_.source.percent(30)) agenda_.push_back(interface);
  }

  void addBox() {
    defineBox(at_);
    offerInstance(at_.scope.generics.back());
  }

  void addCallable(bool isFirst) {
    const bool hasHelpers = world_.has(Feature::Helpers);
    const bool isGeneric =
        world_.has(Feature::Generics) && !(isFirst && hasHelpers && at_.source.percent(70));
    if (!isGeneric && !hasHelpers) return;
    const bool isNeeded = world_.topic == Topic::Generics
                              ? isGeneric && !hasGenericFunction_
                              : isFirst && world_.topic == Topic::Arrays;
    const bool isAboutCalls = world_.topic == Topic::Memory || world_.topic == Topic::Arrays;
    if (!isNeeded && !hasRoom(isFirst || isAboutCalls ? 60 : 35)) return;
    const std::uint32_t size = std::min(size_, kSmall) * at_.source.between(1, 3) / 8;
    Inst* added = isGeneric ? defineGeneric(at_, at_.scope, world_.top(), size)
                            : defineFunction(at_, at_.scope, world_.top(), size);
    if (!isGeneric && at_.sometimes(Feature::CodeArguments, 60) && isFirst) {
      defineFunctionOfType(at_, added->type(), world_.top(), 0);
    }
    for (int count = 0; count < 2 && !isGeneric && at_.source.percent(30); ++count) {
      added = defineRelay(at_, added);
    }
    // One that this one calls may be left to it, so that only some facts reach it.
    if (!agenda_.empty() && agenda_.back()->is(Op::Func) && agenda_.back()->isUsed() &&
        at_.source.percent(60)) {
      std::erase(agenda_, +agenda_.back());
    }
    // Twice, since caches and state go wrong only then.
    agenda_.insert(agenda_.end(), at_.source.percent(65) ? 2 : 1, added);
    if (isGeneric) offerInstance(added);
  }

  /// Later definitions can then use what a generic yields.
  void offerInstance(Inst* generic) {
    Inst* instance = instantiate(at_, generic);
    if (instance == nullptr) return;
    const Inst* type = ir::resolve(instance->type());
    hasGenericFunction_ = hasGenericFunction_ || type->is(Op::FuncType);
    if (type->is(Op::TypeKind)) {
      at_.scope.types.push_back(instance);
    } else {
      at_.scope.offer(instance);
    }
    if (type->is(Op::FuncType) && at_.source.percent(15))
      agenda_.push_back(defineRelay(at_, instance));
  }

  void addMain() {
    Inst* main = ir::makeFunc(world_.top(), "main", ir::voidType(world_.module), {});
    main->decorate(Op::EntryPoint);
    for (const Value& value : at_.scope.values) {
      if (value.inst->is(Op::Table) && ir::isCom(value.type) && at_.source.percent(50)) {
        main->decorate(Op::ComWitness, {value.inst});
      }
    }
    const std::uint32_t left = size_ - std::min(size_, world_.tally.count());
    writeBody({world_, at_.scope, bytes_}, main, std::max(left, size_ / 4), agenda_);
    if (at_.sometimes(Feature::Shuffled, 30)) shuffleBody(world_.module.root(), at_.source);
  }

  World& world_;
  ByteSource& bytes_;
  Context at_;
  std::uint32_t size_;
  std::vector<Inst*> agenda_;
  bool hasGenericFunction_ = false;
};

} // namespace

ir::Module generate(ByteSource source, Topic topic, std::uint32_t size) {
  ir::Module module;
  World world(module, topic, source.split(kSwarmBytes));
  ByteSource edits = source.split(kEditBytes);
  // Operations on values are tested by the dozen, and two that are equal teach nothing.
  const bool isDense = topic == Topic::Values;
  Habits habits{.strength = edits.percent(isDense ? 10 : 60) ? kHabitStrength : 0};
  source.adopt(habits);
  const std::uint32_t overshoot = world.odds(kOvershoot);
  const bool hasDetours = size >= 3 * kSizeOfDetours && edits.percent(isDense ? 15 : 75);
  const std::uint32_t reserved = overshoot + (hasDetours ? kSizeOfDetours : 0);
  world.size = size;
  ProgramWriter(world, source, std::max(size, reserved + kLeastSize) - reserved).write();
  if (hasDetours) addDetours(module, edits);
  // Edits make the near misses that no step was written for.
  if (edits.percent(30)) mutate(module, edits);
  return module;
}

} // namespace passproof::fuzz::aimed
