#include "passproof/ir/slang/in/duals.h"

#include <algorithm>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/slang/in/partials.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::in {

Inst* orZero(Inst* tangent, Inst* type) {
  if (tangent != nullptr) return tangent;
  return isScalar(type) ? literal(type, 0) : zeroConst(type);
}

/// Adds the tangents to a copy of a function.
class Duals::Rewriter {
public:
  Rewriter(Duals& duals, Inst* func, Direction direction, DualOperands parameters)
      : duals_(duals), func_(func), direction_(direction), parameters_(std::move(parameters)),
        builder_(atStart(func->firstChild())),
        partials_(builder_, parameters_.spoiled, duals.cuts_) {}

  void run() {
    for (std::size_t index = 0; index < parameters_.primals.size(); ++index) {
      takeParameter(parameters_.primals[index], parameters_.tangents[index]);
    }
    std::vector<Inst*> blocks = Dominators(*func_).order();
    const std::unordered_set<Inst*> reached(blocks.begin(), blocks.end());
    for (Inst* block : func_->children()) {
      if (!reached.contains(block)) blocks.push_back(block);
      if (block == func_->firstChild()) continue;
      for (const Inst* param : block->params().toVector()) {
        if (duals_.hasTangent(param->type())) tangents_[param] = addParam(block, param->type());
      }
    }
    for (const Inst* block : blocks) {
      for (Inst* inst : block->body().toVector()) {
        if (!own_.contains(inst)) rewrite(*inst);
      }
    }
  }

private:
  void takeParameter(const Inst* primal, Inst* tangent) {
    if (tangent == nullptr) return;
    if (!duals_.cuts_.contains(primal)) {
      tangents_[primal] = tangent;
    } else if (tangent->type()->is(Op::PtrType)) {
      own_.insert(builder_.store(tangent, orZero(nullptr, pointeeOf(tangent->type()))));
    }
  }

  Inst* tangentOf(Inst* value) const {
    if (value->is(Op::Undef)) return value;
    const auto found = tangents_.find(value);
    return found != tangents_.end() && !duals_.cuts_.contains(value) ? found->second : nullptr;
  }

  Inst* filled(Inst* value) const { return orZero(tangentOf(value), value->type()); }

  void rewrite(Inst& inst) {
    duals_.budget_.spend(1);
    if (inst.module().idBound() > kMostInstructions) throw Unsupported("too large a derivative");
    builder_.moveTo(inst.has(Terminator) ? before(&inst) : after(&inst));
    if (inst.is(Op::Br) || inst.is(Op::Loop)) {
      std::vector<Inst*> operands = inst.operands();
      for (Inst* argument : inst.operands(inst.is(Op::Br) ? 1 : 3)) {
        if (duals_.hasTangent(argument->type())) operands.push_back(filled(argument));
      }
      inst.setOperands(operands);
    } else if (inst.is(Op::Return) && inst.operandCount() != 0) {
      duals_.giveBack(builder_, {inst.operand(0), tangentOf(inst.operand(0))});
      inst.module().erase(&inst);
    } else if (inst.is(Op::Call)) {
      rewriteCall(inst);
    } else if (inst.is(Op::Store)) {
      if (Inst* place = tangentOf(inst.operand(0))) builder_.store(place, filled(inst.operand(1)));
    } else if (!inst.has(NoResult) && !duals_.cuts_.contains(&inst) &&
               duals_.hasTangent(inst.type())) {
      tangents_[&inst] = compute(inst);
    }
  }

  Inst* compute(Inst& inst) {
    std::vector<Inst*> operands = inst.operands();
    switch (inst.op()) {
    case Op::Var:
      return builder_.var(pointeeOf(inst.type()), operands.empty()
                                                      ? orZero(nullptr, pointeeOf(inst.type()))
                                                      : filled(operands[0]));
    case Op::Address:
    case Op::Load:
    case Op::Extract:
    case Op::Relayout:
    case Op::Bitcast:
    case Op::Splat: return moved(inst, 0, 1);
    case Op::Insert: return moved(inst, 0, 2);
    case Op::Select: return moved(inst, 1, 3);
    case Op::Construct: return moved(inst, 0, operands.size());
    default: break;
    }
    if (!isFloatLike(inst.type()) || (!isLanewise(inst.op()) && !inst.is(Op::Math))) return nullptr;
    for (Inst*& operand : operands) operand = tangentOf(operand);
    return partials_.tangentOf(inst, operands);
  }

  /// The same instruction on the tangents of these operands.
  Inst* moved(const Inst& inst, std::size_t first, std::size_t end) {
    std::vector<Inst*> operands = inst.operands();
    const auto data = std::span(operands).subspan(first, end - first);
    if (std::ranges::none_of(data, [this](Inst* one) { return tangentOf(one) != nullptr; })) {
      return nullptr;
    }
    for (Inst*& operand : data) operand = filled(operand);
    return builder_.emit(inst.op(), inst.type(), operands);
  }

  void rewriteCall(Inst& call) {
    DualOperands arguments = parameters_;
    arguments.primals = call.operands(1);
    arguments.tangents.clear();
    bool matters = duals_.hasTangent(call.type());
    for (Inst* argument : arguments.primals) {
      matters = matters || duals_.hasTangent(argument->type());
      arguments.tangents.push_back(tangentOf(argument));
    }
    if (!matters) return;
    Inst* callee = call.operand(0);
    Inst* dual = duals_.cuts_.contains(&call) ? duals_.constant(callee, direction_) : nullptr;
    if (const auto found = duals_.customs_.find(&call);
        dual == nullptr && found != duals_.customs_.end()) {
      dual = Custom(found->second).dual(direction_);
    }
    const DualValue result =
        duals_.call(builder_, dual != nullptr ? dual : duals_.of(callee, direction_), arguments);
    duals_.cuts_.erase(&call);
    duals_.customs_.erase(&call);
    if (result.primal != nullptr) {
      call.module().replaceUses(&call, result.primal);
      tangents_[result.primal] = result.tangent;
    }
    call.module().erase(&call);
  }

  Duals& duals_;
  Inst* func_;
  Direction direction_;
  DualOperands parameters_;
  Builder builder_;
  Partials partials_;
  std::unordered_map<const Inst*, Inst*> tangents_;
  /// What was added before the walk began.
  std::unordered_set<const Inst*> own_;
};

bool Duals::hasTangent(Inst* type) {
  if (type == nullptr) return false;
  if (const auto known = hasTangent_.find(type); known != hasTangent_.end()) return known->second;
  bool has = isFloatLike(type) || (packsFloats_ && bitWidth(type) == 32);
  if (type->is(Op::PtrType)) {
    has = spaceOf(type) == Space::Function && hasTangent(pointeeOf(type));
  } else if (isStruct(type)) {
    has = std::ranges::any_of(fieldsOf(type), [this](Member one) { return hasTangent(one.type); });
  } else if (!has) {
    has = hasTangent(elementOf(type));
  }
  return hasTangent_[type] = has;
}

bool Duals::needsSweep(const Inst& func) {
  std::vector<const Inst*> pending{&func};
  std::unordered_set<const Inst*> seen{&func};
  while (!pending.empty()) {
    const std::vector<Inst*> insts = descendants(*pending.back());
    pending.pop_back();
    budget_.spend(insts.size() / 16);
    for (const Inst* inst : insts) {
      if (!inst->is(Op::Call) || cuts_.contains(inst)) continue;
      const auto custom = customs_.find(inst);
      if (custom != customs_.end() && custom->second.needsSweep) return true;
      if (seen.insert(inst->operand(0)).second) pending.push_back(inst->operand(0));
    }
  }
  return false;
}

DualOperands Duals::extend(Inst* func, Direction direction) {
  Module& module = func->module();
  Inst* first = func->firstChild();
  DualOperands parameters{.primals = first->params().toVector()};
  for (const Inst* primal : parameters.primals) {
    parameters.tangents.push_back(hasTangent(primal->type()) ? addParam(first, primal->type())
                                                             : nullptr);
  }
  parameters.spoiled = addParam(first, ptrType(boolType(module)));
  if (direction == Direction::Sweep) parameters.sweep = addParam(first, ptrType(sweepType(module)));
  Inst* result = primalResults_[func] = resultOf(func->type());
  updateFuncType(func, hasTangent(result) ? arrayType(result, 2) : result);
  return parameters;
}

std::pair<Inst*, DualOperands> Duals::declare(const Inst& func, Direction direction) {
  Inst* dual = makeFunc(atEnd(func.module().root()), func.name() + "dual_", resultOf(func.type()),
                        paramsOf(func.type()));
  return {dual, extend(dual, direction)};
}

Inst* Duals::of(Inst* func, Direction direction) {
  if (const auto known = duals_.find({func, direction}); known != duals_.end())
    return known->second;
  const Budget::Step step(budget_);
  Cloner cloner(func->module());
  Inst* dual = duals_[{func, direction}] = cloner.clone(*func, atEnd(func->module().root()));
  dual->setName(func->name() + "dual_");
  for (Inst* inst : descendants(*func)) {
    if (cuts_.contains(inst)) cuts_.insert(cloner.mapped(inst));
    if (customs_.contains(inst)) customs_.emplace(cloner.mapped(inst), Custom(customs_.at(inst)));
  }
  Rewriter(*this, dual, direction, extend(dual, direction)).run();
  return dual;
}

Inst* Duals::constant(Inst* func, Direction direction) {
  const auto [dual, parameters] = declare(*func, direction);
  Builder builder(atEnd(dual->firstChild()));
  Inst* result = builder.call(func, parameters.primals);
  cut(result);
  for (Inst* tangent : parameters.tangents) {
    if (tangent == nullptr || !tangent->type()->is(Op::PtrType)) continue;
    builder.store(tangent, orZero(nullptr, pointeeOf(tangent->type())));
  }
  giveBack(builder, {result->type()->is(Op::VoidType) ? nullptr : result});
  return dual;
}

DualValue Duals::call(Builder& builder, Inst* dual, const DualOperands& arguments) {
  std::vector<Inst*> operands = arguments.primals;
  for (std::size_t index = 0; index < arguments.primals.size(); ++index) {
    Inst* type = arguments.primals[index]->type();
    if (!hasTangent(type)) continue;
    Inst* tangent = arguments.tangents[index];
    if (tangent == nullptr && type->is(Op::PtrType)) {
      tangent = builder.var(pointeeOf(type), orZero(nullptr, pointeeOf(type)));
    }
    operands.push_back(orZero(tangent, type));
  }
  operands.push_back(arguments.spoiled);
  if (arguments.sweep != nullptr) operands.push_back(arguments.sweep);
  Inst* result = builder.call(dual, operands);
  Inst* type = primalResults_.at(dual);
  if (!hasTangent(type)) return {type->is(Op::VoidType) ? nullptr : result};
  Inst* primal = builder.extract(result, {u32Const(builder.module(), 0)});
  return {primal, builder.extract(result, {u32Const(builder.module(), 1)})};
}

void Duals::giveBack(Builder& builder, DualValue result) {
  Inst* given = result.primal;
  if (given != nullptr && hasTangent(given->type())) {
    given = builder.construct(arrayType(given->type(), 2),
                              {given, orZero(result.tangent, given->type())});
  }
  builder.ret(given);
}

} // namespace passproof::ir::slang::in
