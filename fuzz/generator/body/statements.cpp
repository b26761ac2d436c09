#include "passproof/fuzz/generator/body/statements.h"

#include <array>
#include <span>
#include <variant>

#include "passproof/fuzz/generator/body/aggregates.h"
#include "passproof/fuzz/generator/body/algebra.h"
#include "passproof/fuzz/generator/body/array_loops.h"
#include "passproof/fuzz/generator/body/branches.h"
#include "passproof/fuzz/generator/body/buffers.h"
#include "passproof/fuzz/generator/body/calls.h"
#include "passproof/fuzz/generator/body/cells.h"
#include "passproof/fuzz/generator/body/existentials.h"
#include "passproof/fuzz/generator/body/expressions.h"
#include "passproof/fuzz/generator/body/loops.h"
#include "passproof/fuzz/generator/body/memory.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/tables.h"
#include "passproof/fuzz/generator/slang/statements.h"

namespace passproof::fuzz::generator {
namespace {

constexpr std::uint32_t kDeepestNesting = 4;

using SimpleStatement = void (*)(Body&);
/// One that holds other statements, or leaves the constructs around it.
using FlowStatement = void (*)(Body&, Flow&);
using Statement = std::variant<SimpleStatement, FlowStatement>;

struct Choice {
  unsigned weight;
  bool enabled;
  Statement write;
};

Statement drawStatement(ByteSource& source, std::span<const Choice> choices) {
  const auto share = [](const Choice& choice) { return choice.enabled ? choice.weight : 0; };
  unsigned total = 0;
  for (const Choice& choice : choices) total += share(choice);
  unsigned ticket = source.byte() * total / 256;
  auto drawn = choices.begin();
  for (; ticket >= share(*drawn); ++drawn) ticket -= share(*drawn);
  return drawn->write;
}

void writeStatement(Body& body, Flow& flow) {
  const Features& features = body.features();
  const bool nests = body.depth() < kDeepestNesting && flow.hasRoom();
  const bool dynamic = features.existentials && pickWitness(body, nullptr).has_value();
  const bool forSlang = body.settings().forSlang;
  if (forSlang && body.source().percent(60) && slangStatement(body, nests)) return;
  const Focus focus = body.settings().focus;
  const bool forSpirv = body.settings().forVulkan && !forSlang;
  const std::array choices = {
      Choice{12, true, computeStatement},
      Choice{24, features.algebra, algebraStatement},
      Choice{3, true, extractStatement},
      Choice{2, true, insertStatement},
      Choice{3, true, repeatStatement},
      Choice{3, true, slotStatement},
      Choice{3, true, variableStatement},
      Choice{3, true, loadStatement},
      Choice{4, true, storeStatement},
      Choice{3, true, bufferStatement},
      Choice{8, nests && features.pointers, cellStatement},
      Choice{5, !body.environment().callables.empty(), callStatement},
      Choice{3, !body.environment().witnesses.empty(), callMethod},
      Choice{features.muchDispatch ? 60U : 5U, dynamic, dispatchStatement},
      Choice{2, dynamic && nests && !forSlang, typeTestStatement},
      Choice{1, dynamic && nests && !forSlang, optionalStatement},
      Choice{4, nests, ifStatement},
      Choice{2, nests, guardedOperationStatement},
      Choice{5, nests && features.loops, loopStatement},
      Choice{features.manyNests && flow.level() == 0 ? 30U : 3U,
             nests && features.loops && features.earlyExits, loopNestStatement},
      Choice{flow.level() > 0 ? 4U : 2U, nests && features.switches, switchStatement},
      Choice{flow.exits().empty() ? 2U : 14U, features.earlyExits, exitStatement},
      Choice{3, features.floats && body.settings().forVulkan && !forSlang, looseFloatStatement},
      Choice{focus == Focus::Memory ? 12U : 2U, forSpirv && features.globals,
             statefulHelperStatement},
      Choice{70, focus == Focus::Memory, aggregateStatement},
      Choice{60, focus == Focus::Loops && body.cost().repeats() == 1, arrayLoopsStatement},
      Choice{70, focus == Focus::Loops && nests && flow.level() == 0, loopStatement},
      Choice{15, focus == Focus::Loops && flow.level() > 0, guardedOperationStatement},
      Choice{20, focus == Focus::Control && nests, ifStatement},
  };
  const Statement chosen = drawStatement(body.source(), choices);
  if (const auto* simple = std::get_if<SimpleStatement>(&chosen)) return (*simple)(body);
  std::get<FlowStatement>(chosen)(body, flow);
}

void writeSequence(Body& body, Flow& flow, std::uint32_t count) {
  for (; count > 0 && flow.hasRoom(); --count) {
    flow.spend(1);
    body.cost().charge(1);
    body.beginStatement();
    writeStatement(body, flow);
  }
}

} // namespace

void writeStatements(Body& body, std::uint32_t count) {
  Flow flow(count);
  writeSequence(body, flow, count);
}

void nestedStatements(Body& body, Flow& flow, std::uint32_t most) {
  const Body::Mark outer = body.mark();
  body.deeper([&] {
    flow.followPlan();
    writeSequence(body, flow, body.source().between(1, most));
  });
  if (body.slots().size() > 1 && body.source().percent(40)) slotStatement(body);
  closeScope(body, outer);
}

} // namespace passproof::fuzz::generator
