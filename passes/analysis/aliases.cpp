#include "passproof/passes/analysis/aliases.h"

#include <algorithm>
#include <deque>

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

bool spacesMayMeet(const Inst& left, const Inst& right) {
  const ir::Space leftSpace = ir::spaceOf(left.type());
  const ir::Space rightSpace = ir::spaceOf(right.type());
  return leftSpace == rightSpace || (ir::isBuffer(leftSpace) && ir::isBuffer(rightSpace));
}

bool globalsMayShareBytes(const Inst& left, const Inst& right) {
  if (&left == &right) return true;
  if (!ir::isBuffer(ir::spaceOf(left.type()))) return false;
  if (left.decoration(Op::Aliased) != nullptr || right.decoration(Op::Aliased) != nullptr) {
    return true;
  }
  const Inst* leftBinding = left.decoration(Op::Binding);
  const Inst* rightBinding = right.decoration(Op::Binding);
  if (leftBinding == nullptr || rightBinding == nullptr) return leftBinding == rightBinding;
  return std::ranges::equal(leftBinding->operands(), rightBinding->operands(),
                            [](const Inst* a, const Inst* b) { return a->bits() == b->bits(); });
}

} // namespace

bool isPointer(const Inst& value) {
  return ir::pointeeOf(value.type()) != nullptr;
}

bool isLocalPointer(const Inst& value) {
  return isPointer(value) && ir::spaceOf(value.type()) == ir::Space::Function;
}

Inst* rootOf(Inst* pointer) {
  while (pointer->is(Op::Address)) pointer = pointer->operand(0);
  return pointer;
}

bool pathsAreDisjoint(ir::InstSpan left, ir::InstSpan right) {
  for (std::size_t step = 0; step < std::min(left.size(), right.size()); ++step) {
    if (left[step]->is(Op::Key) && left[step] != right[step]) return true;
    const auto leftIndex = ir::literalBits(*left[step]);
    const auto rightIndex = ir::literalBits(*right[step]);
    if (leftIndex && rightIndex && *leftIndex != *rightIndex) return true;
  }
  return false;
}

std::vector<Inst*> pathOf(const Inst& pointer) {
  std::vector<Inst*> path;
  for (const Inst* link = &pointer; link->is(Op::Address); link = link->operand(0)) {
    const std::vector<Inst*> steps = link->operands(1);
    path.insert(path.begin(), steps.begin(), steps.end());
  }
  return path;
}

Aliases::Aliases(const ir::Module& module, const CallGraph& calls) {
  for (Inst* inst : module.root()->children()) {
    if (inst->is(Op::Global)) globals_.push_back(inst);
  }
  for (const Inst* func : calls.calleesFirst()) {
    for (const Inst* param : func->params()) origins_.try_emplace(param);
  }
  for (const Inst* func : module.roots()) assumeAnyCaller(*func);

  // Facts flow from callers to callees, so this order mostly visits each function once.
  std::deque<Inst*> pending(calls.calleesFirst().rbegin(), calls.calleesFirst().rend());
  std::unordered_set<const Inst*> isPending(pending.begin(), pending.end());
  for (; !pending.empty(); pending.pop_front()) {
    isPending.erase(pending.front());
    for (const Inst* call : calls.callsIn(pending.front())) {
      if (std::ranges::none_of(call->operands(1), [](Inst* it) { return isPointer(*it); }))
        continue;
      Inst* known = knownCallee(*call);
      for (Inst* callee : known != nullptr ? std::vector{known} : calls.usedAsValues()) {
        if (bindArguments(*call, *callee) && isPending.insert(callee).second) {
          pending.push_back(callee);
        }
      }
    }
  }
}

void Aliases::assumeAnyCaller(const Inst& func) {
  for (const Inst* param : func.params()) {
    if (!isPointer(*param)) continue;
    Origins& origins = origins_.at(param);
    for (const Inst* sibling : func.params()) origins.siblings.insert(sibling->id());
    for (const Inst* global : globals_) {
      if (spacesMayMeet(*param, *global)) origins.globals.insert(global->id());
    }
  }
}

/// Returns whether that taught anything new about the callee's parameters.
bool Aliases::bindArguments(const Inst& call, const Inst& callee) {
  const std::vector<Inst*> arguments = call.operands(1);
  const std::vector<Inst*> params = callee.params().toVector();
  if (params.size() != arguments.size()) return false;
  bool learned = false;
  for (std::size_t index = 0; index < params.size(); ++index) {
    if (!isPointer(*arguments[index])) continue;
    Origins& origins = origins_.at(params[index]);
    for (const Inst* global : globalsBehind(arguments[index])) {
      learned |= origins.globals.insert(global->id()).second;
    }
    for (std::size_t other = 0; other < params.size(); ++other) {
      if (other == index || !isPointer(*arguments[other])) continue;
      if (!mayShareRoot(arguments[index], arguments[other])) continue;
      learned |= origins.siblings.insert(params[other]->id()).second;
    }
  }
  return learned;
}

std::vector<Inst*> Aliases::globalsBehind(Inst* pointer) const {
  Inst* root = rootOf(pointer);
  if (root->is(Op::Var)) return {};
  if (root->is(Op::Global)) return {root};
  const auto origins = origins_.find(root);
  if (origins == origins_.end()) return globals_;
  std::vector<Inst*> globals;
  for (const std::uint32_t id : origins->second.globals) globals.push_back(root->module().byId(id));
  return globals;
}

bool Aliases::mayShareRoot(Inst* left, Inst* right) const {
  left = rootOf(left);
  right = rootOf(right);
  if (left == right) return true;
  if (left->is(Op::Var) || right->is(Op::Var) || !spacesMayMeet(*left, *right)) return false;
  if (origins_.contains(left) && origins_.contains(right)) {
    return origins_.at(left).siblings.contains(right->id());
  }
  for (const Inst* leftGlobal : globalsBehind(left)) {
    for (const Inst* rightGlobal : globalsBehind(right)) {
      if (globalsMayShareBytes(*leftGlobal, *rightGlobal)) return true;
    }
  }
  return false;
}

bool Aliases::mayOverlap(Inst* left, Inst* right) const {
  if (rootOf(left) != rootOf(right)) return mayShareRoot(left, right);
  return !pathsAreDisjoint(pathOf(*left), pathOf(*right));
}

} // namespace passproof::passes
