#include "passproof/fuzz/generator/body/aggregates.h"

#include <utility>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/types.h"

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

/// Like `path`, but perhaps empty, and nearly always of constants.
std::vector<Inst*> pathToPart(Body& body, Inst* type, unsigned onwardPercent) {
  std::vector<Inst*> steps;
  while (isComposite(type) && body.source().percent(onwardPercent)) {
    if (ir::isStruct(type)) {
      steps.push_back(body.source().pick(ir::fieldsOf(type)).key);
    } else {
      steps.push_back(body.source().percent(10) ? masked(body, chooseWord(body), 1)
                                                : body.u32(body.source().below(2)));
    }
    type = ir::typeAtPath(type, {steps.back()});
  }
  return steps;
}

/// One whose words are unlikely to equal any others.
Inst* distinctValue(Body& body, Inst* type) {
  if (!isComposite(type)) {
    Inst* number = body.u32(body.source().between(1, 99));
    return body.source().percent(50) ? number
                                     : body.builder().compute(Op::Add, {chooseWord(body), number});
  }
  if (body.source().percent(25)) return chooseConstant(body.program(), body.source(), type);
  const std::vector<ir::Member> fields = ir::fieldsOf(type);
  std::vector<Inst*> members(2);
  for (std::size_t at = 0; at < members.size(); ++at) {
    members[at] = distinctValue(body, fields.empty() ? ir::elementOf(type) : fields[at].type);
  }
  return body.builder().construct(type, members);
}

void absorbParts(Body& body, Inst* value) {
  for (std::uint32_t count = body.source().between(2, 4); count > 0; --count) {
    absorbWord(body, body.builder().extract(value, pathToPart(body, value->type(), 100)));
  }
}

Inst* insertParts(Body& body, Inst* whole) {
  std::vector<Inst*> steps;
  for (std::uint32_t count = body.source().between(2, 5); count > 0; --count) {
    // Inserts that overlap are the hard ones, so a path often starts as the last one did.
    steps.resize(!steps.empty() && body.source().percent(60) ? 1 : 0);
    for (Inst* step : pathToPart(body, ir::typeAtPath(whole->type(), steps), 70)) {
      steps.push_back(step);
    }
    if (steps.empty()) continue;
    Inst* part = distinctValue(body, ir::typeAtPath(whole->type(), steps));
    whole = body.builder().insert(whole, part, steps);
  }
  return whole;
}

/// `from` may be the same as `to`, or read-only.
void moveParts(Body& body, Inst* from, Inst* to) {
  Inst* type = ir::pointeeOf(to->type());
  const std::vector<Inst*> steps = pathToPart(body, type, body.source().pick({30U, 90U}));
  const auto partOf = [&](Inst* whole) {
    return steps.empty() ? whole : body.builder().address(whole, steps);
  };
  const std::uint32_t kind = body.source().below(8);
  if (kind == 0) return absorbParts(body, body.builder().load(from));
  if (kind == 1) return absorb(body, body.builder().load(partOf(from)));
  if (kind == 2) {
    body.builder().store(to, insertParts(body, body.builder().load(from)));
    return;
  }
  Inst* value = kind < 5 ? body.builder().load(partOf(from))
                         : distinctValue(body, ir::typeAtPath(type, steps));
  body.builder().store(partOf(to), value);
}

} // namespace

void aggregateStatement(Body& body) {
  const bool viewsInput = body.source().percent(30);
  Inst* type = nestedType(body.program(), body.source(), body.source().pick({1U, 2U, 2U, 2U, 3U}),
                          !viewsInput);
  if (!viewsInput && body.source().percent(35)) {
    return absorbParts(body, insertParts(body, distinctValue(body, type)));
  }

  std::vector<Inst*> sources;
  if (viewsInput) {
    sources.push_back(body.program().addBuffer(body.program().freshName("view"), type, 0));
    const bool mayChange = body.program().input->decoration(Op::Aliased) != nullptr;
    sources.back()->decorate(mayChange ? Op::Aliased : Op::ReadOnly);
  }
  std::vector<Inst*> variables;
  for (std::uint32_t count = body.source().between(1, 3); count > 0; --count) {
    const bool copies = !sources.empty() && body.source().percent(70);
    Inst* first =
        copies ? body.builder().load(body.source().pick(sources)) : distinctValue(body, type);
    sources.push_back(variables.emplace_back(body.builder().var(type, first)));
  }
  for (std::uint32_t count = body.source().below(5); count > 0; --count) {
    Inst* from = body.source().pick(sources);
    Inst* to = body.source().pick(variables);
    if (body.source().percent(20)) {
      guarded(body, chooseCondition(body), [&] { moveParts(body, from, to); });
    } else {
      moveParts(body, from, to);
    }
  }
  for (Inst* variable : variables) {
    absorbWord(body,
               body.builder().load(body.builder().address(variable, pathToPart(body, type, 100))));
    if (body.source().percent(40)) absorbParts(body, body.builder().load(variable));
  }
}

} // namespace passproof::fuzz::generator
