#include "passproof/passes/analysis/call_graph.h"

#include <algorithm>

#include "passproof/ir/generics.h"
#include "passproof/ir/walk.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

bool isUsedAsValue(const Inst& func) {
  return std::ranges::any_of(func.uses(), [](const ir::Use* use) {
    return !use->user()->is(Op::Call) || use->index() != 0;
  });
}

} // namespace

Inst* knownCallee(const Inst& call) {
  Inst* definition = ir::instanceOf(ir::resolve(call.operand(0))).definition;
  return definition != nullptr && definition->is(Op::Func) ? definition : nullptr;
}

CallGraph::CallGraph(const ir::Module& module) {
  const std::vector<Inst*> funcs = module.funcs();
  nodes_.try_emplace(nullptr);
  for (Inst* func : funcs) {
    Node& node = nodes_[func];
    if (isUsedAsValue(*func)) addEdge(nullptr, func);
    for (Inst* inst : ir::descendants(*func)) {
      if (!inst->is(Op::Call)) continue;
      node.calls.push_back(inst);
      addEdge(func, knownCallee(*inst));
    }
  }
  sortCalleesFirst(funcs);
}

void CallGraph::addEdge(Inst* caller, Inst* callee) {
  nodes_[caller].callees.push_back(callee);
  nodes_[callee].callers.push_back(caller);
}

void CallGraph::sortCalleesFirst(ir::InstSpan funcs) {
  struct Frame {
    Inst* func;
    std::size_t nextCallee;
  };
  std::vector<Frame> stack;
  std::unordered_set<const Inst*> seen{nullptr};
  for (Inst* start : funcs) {
    if (seen.insert(start).second) stack.push_back({start, 0});
    while (!stack.empty()) {
      Frame& top = stack.back();
      const std::vector<Inst*>& callees = nodes_.at(top.func).callees;
      if (top.nextCallee == callees.size()) {
        order_.push_back(top.func);
        stack.pop_back();
      } else if (Inst* callee = callees[top.nextCallee++]; seen.insert(callee).second) {
        stack.push_back({callee, 0});
      }
    }
  }
}

std::unordered_set<const Inst*> CallGraph::callersOf(ir::InstSpan funcs) const {
  std::unordered_set<const Inst*> callers;
  std::vector<Inst*> pending(funcs.begin(), funcs.end());
  while (!pending.empty()) {
    const Node& node = nodes_.at(pending.back());
    pending.pop_back();
    for (Inst* caller : node.callers) {
      if (callers.insert(caller).second) pending.push_back(caller);
    }
  }
  return callers;
}

} // namespace passproof::passes
