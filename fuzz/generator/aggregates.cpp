#include "passproof/fuzz/generator/body.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

// Passes that split variables, or see through copies and inserts, have to keep track of each part
// of a nested value. These statements move a few such values about, whole and in parts.

namespace passproof::fuzz::generator {
namespace {

/// Made of words, two to a level. A vector's natural layout does not suit every buffer.
Inst* nestedType(Program& program, ByteSource& source, unsigned depth, bool hasVectors) {
  ir::Module& module = program.module;
  if (depth == 0) return ir::u32Type(module);
  const std::uint32_t kind = source.below(8);
  if (kind < 2 && depth == 1 && hasVectors) return ir::vectorType(ir::u32Type(module), 2);
  Inst* first = nestedType(program, source, depth - 1, hasVectors);
  if (kind < 5) return ir::arrayType(first, 2);
  std::vector<Inst*> fields{first};
  fields.push_back(nestedType(program, source, source.below(depth), hasVectors));
  if (source.percent(50)) std::swap(fields[0], fields[1]);
  Inst* type = ir::makeStruct(program.top(), program.freshName("S"));
  for (Inst* field : fields) ir::addField(type, ir::makeKey(module, program.freshName("m")), field);
  return type;
}

} // namespace

/// Like `path`, but perhaps empty, and nearly always of constants.
std::vector<Inst*> Body::pathToPart(Inst* type, unsigned onwardPercent) {
  std::vector<Inst*> steps;
  while (isComposite(type) && source_.percent(onwardPercent)) {
    if (ir::isStruct(type)) {
      steps.push_back(source_.pick(ir::fieldsOf(type)).key);
    } else {
      steps.push_back(source_.percent(10) ? masked(word(), 1) : u32(source_.below(2)));
    }
    type = ir::typeAtPath(type, {steps.back()});
  }
  return steps;
}

/// One whose words are unlikely to equal any others.
Inst* Body::distinctValue(Inst* type) {
  if (!isComposite(type)) {
    Inst* number = u32(source_.between(1, 99));
    return source_.percent(50) ? number : builder_.compute(Op::Add, {word(), number});
  }
  if (source_.percent(25)) return chooseConstant(program_, source_, type);
  const std::vector<ir::Member> fields = ir::fieldsOf(type);
  std::vector<Inst*> members(2);
  for (std::size_t at = 0; at < members.size(); ++at) {
    members[at] = distinctValue(fields.empty() ? ir::elementOf(type) : fields[at].type);
  }
  return builder_.construct(type, members);
}

void Body::absorbParts(Inst* value) {
  for (std::uint32_t count = source_.between(2, 4); count > 0; --count) {
    absorbWord(builder_.extract(value, pathToPart(value->type(), 100)));
  }
}

Inst* Body::insertParts(Inst* whole) {
  std::vector<Inst*> steps;
  for (std::uint32_t count = source_.between(2, 5); count > 0; --count) {
    // Inserts that overlap are the hard ones, so a path often starts as the last one did.
    steps.resize(!steps.empty() && source_.percent(60) ? 1 : 0);
    for (Inst* step : pathToPart(ir::typeAtPath(whole->type(), steps), 70)) steps.push_back(step);
    if (steps.empty()) continue;
    Inst* part = distinctValue(ir::typeAtPath(whole->type(), steps));
    whole = builder_.insert(whole, part, steps);
  }
  return whole;
}

/// `from` may be the same as `to`, or read-only.
void Body::moveParts(Inst* from, Inst* to) {
  Inst* type = ir::pointeeOf(to->type());
  const std::vector<Inst*> steps = pathToPart(type, source_.pick({30U, 90U}));
  const auto partOf = [&](Inst* whole) {
    return steps.empty() ? whole : builder_.address(whole, steps);
  };
  const std::uint32_t kind = source_.below(8);
  if (kind == 0) return absorbParts(builder_.load(from));
  if (kind == 1) return absorb(builder_.load(partOf(from)));
  if (kind == 2) {
    builder_.store(to, insertParts(builder_.load(from)));
    return;
  }
  Inst* value = kind < 5 ? builder_.load(partOf(from)) : distinctValue(ir::typeAtPath(type, steps));
  builder_.store(partOf(to), value);
}

void Body::aggregateStatement() {
  const bool viewsInput = source_.percent(30);
  Inst* type = nestedType(program_, source_, source_.pick({1U, 2U, 2U, 2U, 3U}), !viewsInput);
  if (!viewsInput && source_.percent(35)) return absorbParts(insertParts(distinctValue(type)));

  std::vector<Inst*> sources;
  if (viewsInput) {
    sources.push_back(ir::makeGlobal(program_.module, program_.freshName("view"),
                                     ir::ptrType(type, ir::Space::Storage)));
    sources.back()->decorate(Op::Binding, {u32(0), u32(0)});
    sources.back()->decorate(Op::ReadOnly);
  }
  std::vector<Inst*> variables;
  for (std::uint32_t count = source_.between(1, 3); count > 0; --count) {
    const bool copies = !sources.empty() && source_.percent(70);
    Inst* first = copies ? builder_.load(source_.pick(sources)) : distinctValue(type);
    sources.push_back(variables.emplace_back(builder_.var(type, first)));
  }
  for (std::uint32_t count = source_.below(5); count > 0; --count) {
    Inst* from = source_.pick(sources);
    Inst* to = source_.pick(variables);
    if (source_.percent(20)) {
      guarded(condition(), [&] { moveParts(from, to); });
    } else {
      moveParts(from, to);
    }
  }
  for (Inst* variable : variables) {
    absorbWord(builder_.load(builder_.address(variable, pathToPart(type, 100))));
    if (source_.percent(40)) absorbParts(builder_.load(variable));
  }
}

/// A helper with a global of its own, which must last from one call to the next.
void Body::statefulHelperStatement() {
  ir::Module& module = program_.module;
  Inst* wordType = ir::u32Type(module);
  Inst* first = chooseConstant(program_, source_, wordType);
  Inst* state = ir::makeGlobal(module, program_.freshName("state"),
                               ir::ptrType(wordType, ir::Space::Private), first);
  Inst* outermost = func_;
  while (!outermost->parent()->is(Op::Module)) outermost = outermost->parent();
  Inst* helper =
      ir::makeFunc(ir::before(outermost), program_.freshName("next"), wordType, {wordType});
  if (source_.percent(50)) helper->decorate(Op::NoInline);
  ir::Builder builder(ir::atEnd(helper->firstChild()));
  Inst* old = builder.load(state);
  Inst* updated = builder.compute(Op::Add, {old, *helper->params().begin()});
  builder.store(state, updated);
  builder.ret(source_.percent(50) ? old : updated);
  for (std::uint32_t count = source_.between(1, 3); count > 0; --count) {
    absorbWord(builder_.call(helper, {word()}));
  }
}

} // namespace passproof::fuzz::generator
