#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/dispatch/outliner.h"
#include "passproof/passes/forms.h"
#include "passproof/passes/support/liveness.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

class ExistentialLowering {
public:
  explicit ExistentialLowering(ir::Module& module)
      : module_(&module), specializer_(module, Specializer::Reach::Everything),
        erasure_(module, specializer_), outliner_(module, erasure_) {}

  /// Lowering a function finds new tables and requirements, and their entries new functions.
  bool run() {
    std::vector<Inst*> definitions;
    do {
      while (Inst* definition = specializer_.next()) {
        lowerDefinition(definition);
        definitions.push_back(definition);
      }
    } while (outliner_.fillEntry());
    specializer_.dropPreserved();
    const bool retyped = erasure_.finish(std::move(definitions));
    return retyped || hasChanged_ || specializer_.hasChanged();
  }

private:
  void lowerDefinition(Inst* definition) {
    if (definition->is(Op::Func)) {
      lowerFunction(definition);
    } else if (definition->is(Op::Global) || definition->has(ir::Pure)) {
      if (definition->is(Op::MakeAny)) cannotLower("an existential in a table entry", *definition);
      hasChanged_ |=
          rewriteOperands(definition, [&](Inst* value) { return erasure_.eraseTablesIn(value); });
    }
  }

  void lowerFunction(Inst* func) {
    // A wrapper that is made later may pass it a known table or function.
    if (std::ranges::any_of(func->params().toVector(), [](const Inst* param) {
          return param->type()->is(Op::TableType) || param->type()->is(Op::FuncType);
        })) {
      specializer_.preserve(func);
    }
    std::vector<Inst*> idleAssumptions;
    for (Inst* inst : ir::descendants(*func)) {
      if (inst->is(Op::AssumeType) && keepsForm(*inst)) idleAssumptions.push_back(inst);
      lowerInstruction(inst);
    }

    // Until here every value has kept its type, because that is what says how to lower its users.
    const std::vector<Inst*> insts = ir::descendants(*func);
    std::vector<Inst*> types;
    types.reserve(insts.size());
    for (const Inst* inst : insts) {
      types.push_back(inst->type() != nullptr ? erasure_.close(inst->type()) : nullptr);
    }
    for (std::size_t index = 0; index < insts.size(); ++index) insts[index]->setType(types[index]);
    for (Inst* assumption : idleAssumptions) module_->replace(assumption, assumption->operand(0));
    hasChanged_ |= !idleAssumptions.empty();
  }

  void lowerInstruction(Inst* inst) {
    Inst* replacement = needsOutlining(*inst) ? outliner_.outline(inst) : lowerInPlace(inst);
    if (replacement == nullptr) return;
    if (!replacement->has(ir::Hoistable)) {
      replacement->setType(inst->type());
      replacement->setName(inst->name());
    }
    module_->replace(inst, replacement);
    hasChanged_ = true;
  }

  bool needsOutlining(const Inst& inst) {
    const auto isOpenFunction = [&](Inst* operand) {
      return erasure_.isOpen(operand) && erasure_.typeOf(*operand)->is(Op::FuncType);
    };
    const auto operandType = [&] { return erasure_.typeOf(*inst.operand(0)); };
    switch (inst.op()) {
    case Op::Call: return std::ranges::any_of(inst.operands(), isOpenFunction);
    case Op::MakeAny:
      return erasure_.isOpen(inst.operand(1)) ||
             (!inst.operand(1)->is(Op::Table) && !erasure_.isLeftAlone(inst.type()));
    case Op::AssumeType:
      if (keepsForm(inst)) return false;
      [[fallthrough]];
    case Op::Pack:
    case Op::Unpack: return erasure_.isOpen(inst.type()) || erasure_.isOpen(operandType());
    default: return false;
    }
  }

  /// Lowers the operands. Gives what replaces the instruction, or null if it stays.
  Inst* lowerInPlace(Inst* inst) {
    ir::Builder builder(ir::before(inst));
    if (inst->is(Op::SameType)) return compareTypes(builder, inst->operand(0), inst->operand(1));
    if (inst->is(Op::MakeAny) && !erasure_.isLeftAlone(inst->type())) return box(builder, *inst);
    if (inst->is(Op::AssumeType) && isNeverTrue(*inst)) return ir::undefConst(inst->type());
    if (inst->is(Op::ValueOf) || inst->is(Op::HasValue)) return open(builder, *inst);

    for (std::size_t index = 0; index < inst->operandCount(); ++index) {
      Inst* value = outliner_.valueOf(builder, inst->operand(index));
      if (value == inst->operand(index)) continue;
      inst->setOperand(index, value);
      hasChanged_ = true;
    }
    return nullptr;
  }

  bool keepsForm(const Inst& assumption) {
    Inst* actual = erasure_.close(erasure_.typeOf(*assumption.operand(0)));
    return actual == erasure_.close(assumption.type());
  }

  bool isNeverTrue(const Inst& assumption) {
    const Inst* actual = erasure_.typeOf(*assumption.operand(0));
    return actual != assumption.type() && !isRunTime(*actual) && !isRunTime(*assumption.type());
  }

  Inst* compareTypes(ir::Builder& builder, Inst* left, Inst* right) {
    if (!isRunTime(*left) && !isRunTime(*right)) return ir::boolConst(*module_, left == right);
    const auto isCom = [&](Inst* type) { return isRunTime(*type) && !erasure_.isOpen(type); };
    if (isCom(left) || isCom(right)) {
      if (!erasure_.isOpen(left) && !erasure_.isOpen(right)) return nullptr;
      cannotLower("a comparison with the type of a COM value",
                  erasure_.isOpen(left) ? *left : *right);
    }
    Inst* leftNumber = outliner_.numberOf(builder, left);
    Inst* rightNumber = outliner_.numberOf(builder, right);
    return builder.emit(Op::Eq, ir::boolType(*module_), {leftNumber, rightNumber});
  }

  Inst* box(ir::Builder& builder, const Inst& makeAny) {
    Inst* tableType = erasure_.tableTypeWithin(makeAny.type());
    Inst* table = erasure_.eraseTable(makeAny.operand(1), tableType);
    Inst* value = outliner_.valueOf(builder, makeAny.operand(0));
    Inst* payload = erasure_.convert(
        builder, value, erasure_.typeOf(*makeAny.operand(1))->operand(1), tableType->operand(1));
    return builder.construct(makeAny.type(), {table, payload});
  }

  /// For `value_of` and `has_value`.
  Inst* open(ir::Builder& builder, const Inst& inst) {
    Inst* type = erasure_.typeOf(*inst.operand(0));
    if (erasure_.isLeftAlone(type)) return nullptr;
    Inst* existential = outliner_.valueOf(builder, inst.operand(0));
    if (inst.is(Op::ValueOf)) {
      return builder.emit(Op::Extract, inst.type(), {existential, erasure_.payloadKey()});
    }
    Inst* table = builder.emit(Op::Extract, erasure_.tableTypeWithin(type),
                               {existential, erasure_.tableKey()});
    Inst* zero = ir::u32Const(*module_, 0);
    Inst* id =
        builder.extract(builder.emit(Op::Pack, ir::payloadType(*module_, 2), {table}), {zero});
    return builder.compute(Op::Ne, {id, zero});
  }

  ir::Module* module_;
  Specializer specializer_;
  Erasure erasure_;
  Outliner outliner_;
  bool hasChanged_ = false;
};

/// Interfaces and tables that stay as they are can hold on to what has to go.
void refuseWhatTheHostKeeps(const ir::Module& module) {
  const Inst* left = findObstacle(module, NoExistentials);
  if (left == nullptr) return;
  if (left->is(Op::Generic) ||
      std::ranges::any_of(module.root()->children().toVector(), ir::isCom)) {
    cannotLower("a generic or run-time table that the host or an id depends on", *left);
  }
}

} // namespace

/// Leaves no type that depends on a run-time value. An existential becomes a table and a payload.
/// Each run-time table becomes one of an erased interface, whose requirements take payloads where
/// the original's take the conforming or an associated type. A generic that is applied to run-time
/// arguments is specialised for each table that can get there, behind one more requirement.
///
/// That is legal because the program is a closed world: every table that a value can hold is seen
/// on its way in. COM interfaces are left to the host.
Changed lowerExistentials(ir::Module& module) {
  const bool changed = ExistentialLowering(module).run();
  if (!changed && findObstacle(module, NoExistentials) == nullptr) return Changed::No;
  Changed result = eraseDeadDefinitions(module, Liveness::Entries::All);
  refuseWhatTheHostKeeps(module);
  return result |= changedIf(changed);
}

} // namespace passproof::passes
