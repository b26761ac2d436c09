#include "passproof/fuzz/generator/aimed/world.h"

#include <algorithm>

#include "passproof/fuzz/generator/aimed/steps.h"

namespace passproof::fuzz::aimed {
namespace {

constexpr auto kFeatureOdds = std::to_array<PerTopic>({
#define FEATURE(name, ...) {__VA_ARGS__},
#include "passproof/fuzz/generator/aimed/features.def"
#undef FEATURE
});

/// Two choices to a byte, so that the features of a program take little of a short input.
class Nibbles {
public:
  explicit Nibbles(ByteSource source) : source_(source) {}

  unsigned next() {
    isHigh_ = !isHigh_;
    if (isHigh_) byte_ = source_.byte();
    return isHigh_ ? byte_ >> 4U : byte_ & 15U;
  }

private:
  ByteSource source_;
  unsigned byte_ = 0;
  bool isHigh_ = false;
};

void offerConformances(Scope& scope, Inst* table, unsigned depth) {
  for (const ir::Member& requirement : ir::requirementsOf(table)) {
    Inst* entry = ir::lookup(table, requirement.key);
    if (requirement.type->is(Op::TypeKind)) scope.types.push_back(entry);
    // Erased ones may lead round in a circle, and teach nothing about types.
    if (requirement.type->is(Op::TableType) && !requirement.type->operand(1)->is(Op::VoidType) &&
        depth < 2) {
      scope.values.push_back({entry, ir::resolve(requirement.type)});
      offerConformances(scope, entry, depth + 1);
    }
  }
}

} // namespace

Inst* Scope::offer(Inst* value) {
  Inst* type = ir::resolve(value->type());
  if (type->is(Op::TableType) && !value->is(Op::Table)) offerConformances(*this, value, 0);
  values.push_back({value, type});
  return value;
}

World::World(ir::Module& into, Topic about, ByteSource swarm)
    : module(into), topic(about), tally(into) {
  Nibbles nibbles(swarm);
  for (std::size_t index = 0; index < kFeatureOdds.size(); ++index) {
    features_[index] = nibbles.next() + odds(kFeatureOdds.at(index)) >= 16;
  }
  // The passes decline what mixes COM with other dispatch.
  if (has(Feature::Com)) {
    for (const Feature other : {Feature::Generics, Feature::Related}) {
      features_.reset(static_cast<std::size_t>(other));
    }
  }
  constexpr std::array kFactors = {1U, 0U, 1U, 3U};
  for (const Step& step : allSteps()) {
    stepWeights.push_back(odds(step.weights) * kFactors.at(nibbles.next() % kFactors.size()));
  }
}

Inst* World::newBuffer(const char* stem, Inst* contents, ir::Space space) {
  Inst* global = ir::makeGlobal(module, freshName(stem), ir::ptrType(contents, space));
  global->decorate(Op::Binding, {u32(0), u32(bindings_++)});
  return global;
}

Inst* World::keyFor(const Inst& owner, ByteSource& source) {
  if (has(Feature::Shuffled) && !keys_.empty() && source.percent(50)) {
    Inst* key = source.pick(keys_);
    const auto hasKey = [&](const Inst* member) { return member->operand(0) == key; };
    if (std::ranges::none_of(owner.body().toVector(), hasKey)) return key;
  }
  return keys_.emplace_back(ir::makeKey(module, freshName("k")));
}

Inst* Context::pick(Inst* type) {
  const Inst* wanted = ir::resolve(type);
  return pickWhere([&](const Value& value) { return value.type == wanted; });
}

Inst* Context::pickOf(Op typeOp) {
  return pickWhere([&](const Value& value) { return value.type->is(typeOp); });
}

bool isClosed(const Inst& value) {
  return value.parent()->is(Op::Module);
}

void shuffleBody(Inst* parent, ByteSource& source) {
  std::vector<Inst*> rest = parent->body().toVector();
  // A function starts with its first block.
  if (parent->is(Op::Func)) std::erase(rest, parent->firstChild());
  while (!rest.empty()) {
    const auto next = rest.begin() + source.below(rest.size());
    (*next)->moveTo(ir::atEnd(parent));
    rest.erase(next);
  }
}

} // namespace passproof::fuzz::aimed
