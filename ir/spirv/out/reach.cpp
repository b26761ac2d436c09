#include "passproof/ir/spirv/out/reach.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/spirv/out/invocations.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

struct Obstacle {
  std::string_view what;
  std::string_view pass;
};

/// Empty for an opcode that the emitter takes, or that only stands inside one that it does not.
Obstacle obstacleFor(Op op) {
  switch (op) {
  case Op::Generic:
  case Op::Specialize: return {"a generic", "specialize"};
  case Op::Unsize: return {"an unsized array value", "array-params"};
  case Op::Table:
  case Op::TableType: return {"a witness table", "lower-dispatch"};
  case Op::Lookup: return {"a witness lookup", "lower-dispatch"};
  case Op::Pack:
  case Op::Unpack: return {"a packed payload", "lower-payloads"};
  case Op::AnyType:
  case Op::TypeOf:
  case Op::TableOf:
  case Op::MakeAny:
  case Op::ValueOf:
  case Op::HasValue: return {"an existential", "lower-existentials"};
  case Op::SameType:
  case Op::AssumeType: return {"a type test", "lower-existentials"};
  default: return {};
  }
}

class ReachFinder {
public:
  Reach run(Inst* entry);

private:
  std::vector<Inst*> scan(Inst* func);
  void visit(Inst* value, const Inst& place);
  void note(const Obstacle& obstacle, const Inst& place);
  void checkCall(const Inst& call);

  Reach reach_;
  std::unordered_set<const Inst*> seen_;
  /// The first obstacle. The search goes on, as no pass helps if a COM interface is there too.
  Obstacle obstacle_;
  const Inst* obstaclePlace_ = nullptr;
};

void ReachFinder::note(const Obstacle& obstacle, const Inst& place) {
  if (obstacle.what.empty() || obstaclePlace_ != nullptr) return;
  obstacle_ = obstacle;
  obstaclePlace_ = &place;
}

/// Takes the operands and types of instructions; those inside a function are seen by `scan`.
void ReachFinder::visit(Inst* value, const Inst& place) {
  std::vector<Inst*> pending{value};
  while (!pending.empty()) {
    Inst* next = pending.back();
    pending.pop_back();
    if (next == nullptr || (!next->has(Hoistable) && next->scope()->is(Op::Func))) continue;
    if (next->is(Op::Func) || next->is(Op::Block) || !seen_.insert(next).second) continue;
    if (next->is(Op::Interface) && isCom(next)) cannotEmit("a COM interface", place);
    note(obstacleFor(next->op()), place);
    if (next->is(Op::Global) &&
        (spaceOf(next->type()) == Space::Output || next->decoration(Op::Location) != nullptr)) {
      cannotEmit("a stage input or output in a compute shader", place);
    }
    if (next->is(Op::Global)) reach_.globals.push_back(next);
    pending.push_back(next->storedType());
    for (Inst* operand : next->operands()) pending.push_back(operand);
    if (!next->is(Op::Struct)) continue;
    for (Inst* field : next->children()) pending.push_back(field);
  }
}

void ReachFinder::checkCall(const Inst& call) {
  if (call.operand(0)->is(Op::Param)) note({"a function as a value", "inline"}, call);
  for (const Inst* argument : call.operands(1)) {
    Inst* type = argument->type();
    if (type->is(Op::FuncType)) note({"a function as a value", "inline"}, call);
    if (!type->is(Op::PtrType)) continue;
    if (argument->is(Op::Address)) {
      note({"the address of a field or element as an argument", "eliminate-address-insts"}, call);
    } else if (isBuffer(spaceOf(type)) || spaceOf(type) == Space::Input) {
      note({"a pointer to a buffer or an input as an argument", "inline"}, call);
    }
  }
}

/// Gives the callees.
std::vector<Inst*> ReachFinder::scan(Inst* func) {
  std::vector<Inst*> callees;
  visit(resultOf(func->type()), *func);
  for (const Inst* block : reachableBlocks(*func)) {
    for (const Inst* inst : block->children()) {
      if (info(inst->op()).typing == Typing::External) requireSpelling(*inst);
      note(obstacleFor(inst->op()), *inst);
      for (Inst* operand : inst->operands()) visit(operand, *inst);
      visit(inst->storedType(), *inst);
      if (!inst->is(Op::Call)) continue;
      checkCall(*inst);
      if (inst->operand(0)->is(Op::Func)) callees.push_back(inst->operand(0));
    }
  }
  std::reverse(callees.begin(), callees.end());
  return callees;
}

Reach ReachFinder::run(Inst* entry) {
  std::vector<std::pair<Inst*, std::vector<Inst*>>> stack;
  std::unordered_set<const Inst*> open{entry};
  stack.emplace_back(entry, scan(entry));
  while (!stack.empty()) {
    auto& [func, callees] = stack.back();
    if (callees.empty()) {
      reach_.funcs.push_back(func);
      open.erase(func);
      stack.pop_back();
      continue;
    }
    Inst* callee = callees.back();
    callees.pop_back();
    if (open.contains(callee)) {
      note({"recursion", {}}, *callee);
    } else if (seen_.insert(callee).second) {
      open.insert(callee);
      stack.emplace_back(callee, scan(callee));
    }
  }
  if (obstaclePlace_ != nullptr)
    cannotEmit(std::string(obstacle_.what), *obstaclePlace_, obstacle_.pass);
  return reach_;
}

} // namespace

Reach reachOf(Inst* entry) {
  return ReachFinder().run(entry);
}

void cannotEmit(const std::string& what, const Inst& place, std::string_view pass) {
  const std::string advice = pass.empty() ? "" : fmt::format("; run `{}` first", pass);
  throw Unsupported(fmt::format("SPIR-V cannot express {}, at {}{}", what, describe(place), advice),
                    place.position());
}

} // namespace passproof::ir::spirv
