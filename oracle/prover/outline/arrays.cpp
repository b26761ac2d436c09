#include "passproof/oracle/prover/outline/arrays.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/prover/outline/naming.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

using ir::Inst;
using ir::Op;

/// A choice between this many elements is cheap.
constexpr std::uint64_t kMostShownElements = 4;

/// The composite that an `address`, `extract` or `insert` goes into, and the steps. Else null.
Inst* wholeOf(const Inst& inst, std::vector<Inst*>& steps) {
  if (!inst.is(Op::Address) && !inst.is(Op::Extract) && !inst.is(Op::Insert)) return nullptr;
  steps = inst.operands(inst.is(Op::Insert) ? 2 : 1);
  Inst* type = inst.operand(0)->type();
  return inst.is(Op::Address) ? ir::pointeeOf(type) : type;
}

class ArrayOutliner {
public:
  ArrayOutliner(ir::Module& module, HiddenArrays& hidden)
      : module_(module), hidden_(hidden), number_(ir::intType(module, 64, false)) {}

  void run() {
    std::vector<Inst*> types;
    for (Inst* value : module_.root()->hoisted()) {
      if (isHidden(value)) types.push_back(value);
    }
    if (types.empty()) return;
    const ir::Snapshot insts = ir::snapshot(ir::descendants(*module_.root()));
    for (Inst* inst : insts) rewrite(inst);
    for (Inst* inst : insts) {
      std::vector<Inst*> steps;
      Inst* whole = inst->is(Op::Address) ? wholeOf(*inst, steps) : nullptr;
      if (whole != nullptr && shownSteps(whole, steps) < steps.size()) eraseAddresses(inst);
    }
    std::vector<std::pair<ir::Ref, Inst*>> constants;
    for (Inst* value : module_.root()->hoisted().toVector()) {
      if (value->has(ir::IsConstant) && isHidden(value->storedType()))
        constants.emplace_back(value, numberFor(value));
    }
    for (const auto& [constant, number] : constants) {
      if (constant.get() != nullptr && constant.get() != number)
        module_.replace(constant.get(), number);
    }
    // From the outside in, since a type that changes may merge with another.
    std::ranges::sort(types, std::greater(), [](Inst* type) { return shapeOf(type).size(); });
    for (Inst* type : ir::snapshot(types)) module_.replace(type, number_);
  }

private:
  bool isHidden(Inst* type) {
    if (type == nullptr || !type->is(Op::ArrayType)) return false;
    const auto [known, isNew] = isHidden_.try_emplace(type->id());
    if (isNew) known->second = hidden_.has(type);
    return known->second;
  }

  bool holdsHidden(Inst* type) {
    if (type->is(Op::PtrType) || type->is(Op::ArrayType))
      return isHidden(type) || holdsHidden(type->operand(0));
    return std::ranges::any_of(ir::fieldsOf(type),
                               [this](const ir::Member& field) { return holdsHidden(field.type); });
  }

  static std::string contentsOf(const Inst& constant) {
    std::string text = fmt::format("{}:{}(", ir::info(constant.op()).text, constant.bits());
    for (const Inst* member : constant.operands()) text += contentsOf(*member);
    return text + ")";
  }

  /// One that starts undefined holds whatever the unknown functions make of 0.
  Inst* numberFor(Inst* constant) {
    if (constant->is(Op::Undef)) return ir::literal(number_, 0);
    const std::string text = shapeOf(constant->type()) + contentsOf(*constant);
    return ir::literal(
        number_, hidden_.constants.try_emplace(text, hidden_.constants.size() + 1).first->second);
  }

  /// How many of the steps come before the first into a hidden array.
  std::size_t shownSteps(Inst* type, const std::vector<Inst*>& steps) {
    std::size_t count = 0;
    for (; count < steps.size() && !isHidden(type); ++count)
      type = ir::typeAtPath(type, {steps[count]});
    return count;
  }

  /// Gives the part of `array` at `steps`, or with `value` the array that has that there.
  static Inst* part(ir::Builder& builder, Inst* array, ir::InstSpan steps, Inst* value) {
    Route route{.name = shapeOf(array->type()), .type = array->type()};
    for (Inst* step : steps) route = route.stepped(builder, step);
    route.promise(builder);
    std::vector<Inst*> operands = route.indices;
    operands.push_back(array);
    if (value == nullptr)
      return emitNamed(builder, Op::Opaque, route.type, "part of " + route.name, operands);
    operands.push_back(value);
    return emitNamed(builder, Op::Opaque, array->type(), "with part of " + route.name, operands);
  }

  void rewriteAccess(Inst* access) {
    std::vector<Inst*> steps;
    Inst* root = rootOf(access->operand(0), steps);
    const std::size_t shown = shownSteps(ir::pointeeOf(root->type()), steps);
    if (shown == steps.size()) return;
    if (access->flags() != 0) throw GiveUp(Reason::Unsupported, "a volatile or relaxed element");
    ir::Builder builder(ir::before(access));
    Inst* pointer =
        shown == 0 ? root : builder.address(root, std::span<Inst* const>(steps).first(shown));
    Inst* result =
        part(builder, builder.load(pointer), std::span<Inst* const>(steps).subspan(shown),
             access->is(Op::Store) ? access->operand(1) : nullptr);
    if (access->is(Op::Store)) builder.store(pointer, result);
    module_.replace(access, result);
  }

  void rewritePart(Inst* inst, Inst* type, std::vector<Inst*>& steps) {
    const std::size_t shown = shownSteps(type, steps);
    if (shown == steps.size()) return;
    if (!inst->parent()->is(Op::Block) || inst->flags() != 0)
      throw GiveUp(Reason::Unsupported, "a constant or relaxed element");
    ir::Builder builder(ir::before(inst));
    const std::span<Inst* const> way = std::span<Inst* const>(steps).first(shown);
    Inst* whole = inst->operand(0);
    const bool inserts = inst->is(Op::Insert);
    Inst* result =
        part(builder, shown == 0 ? whole : builder.extract(whole, way),
             std::span<Inst* const>(steps).subspan(shown), inserts ? inst->operand(1) : nullptr);
    module_.replace(inst, inserts && shown != 0 ? builder.insert(whole, result, way) : result);
  }

  void rewrite(Inst* inst) {
    std::vector<Inst*> steps;
    if (inst->is(Op::Load) || inst->is(Op::Store)) return rewriteAccess(inst);
    if (inst->is(Op::Address)) return;
    if (Inst* whole = wholeOf(*inst, steps)) return rewritePart(inst, whole, steps);
    const bool readsType = inst->is(Op::Relayout) || inst->is(Op::Length);
    if ((readsType && (holdsHidden(inst->type()) || holdsHidden(inst->operand(0)->type()))) ||
        inst->is(Op::Unsize) || inst->is(Op::Pack) || inst->is(Op::Unpack) ||
        inst->is(Op::SameType))
      throw GiveUp(Reason::Unsupported, "a use of an array's type");
    if ((inst->is(Op::Var) || inst->is(Op::Global)) && inst->operandCount() == 0 &&
        isHidden(ir::pointeeOf(inst->type()))) {
      inst->setOperands({ir::literal(number_, 0)});
    } else if ((inst->is(Op::Construct) || inst->is(Op::Splat)) && isHidden(inst->type())) {
      ir::Builder builder(ir::before(inst));
      const std::string name =
          fmt::format("array by {} {}", ir::info(inst->op()).text, shapeOf(inst->type()));
      module_.replace(inst, emitNamed(builder, Op::Opaque, inst->type(), name, inst->operands()));
    }
  }

  ir::Module& module_;
  HiddenArrays& hidden_;
  Inst* number_;
  std::unordered_map<std::uint32_t, bool> isHidden_;
};

} // namespace

bool HiddenArrays::has(Inst* type) const {
  return type->is(Op::ArrayType) &&
         (!type->operand(1)->is(Op::Const) || (!shapes.empty() && shapes.contains(shapeOf(type))));
}

std::set<std::string> arraysWithComputedIndex(const ir::Module& module) {
  std::set<std::string> shapes;
  for (const Inst* inst : ir::descendants(*module.root())) {
    std::vector<Inst*> steps;
    Inst* type = wholeOf(*inst, steps);
    for (Inst* step : steps) {
      if (type->is(Op::ArrayType) && !step->has(ir::IsConstant) &&
          ir::memberCount(type) > kMostShownElements)
        shapes.insert(shapeOf(type));
      type = ir::typeAtPath(type, {step});
    }
  }
  return shapes;
}

void outlineArrays(ir::Module& module, HiddenArrays& hidden) {
  ArrayOutliner(module, hidden).run();
}

} // namespace passproof::oracle::prover
