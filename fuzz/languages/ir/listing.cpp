#include "passproof/fuzz/languages/ir/listing.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "passproof/fuzz/languages/ir/edits/transformations.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz {
namespace {

std::string spellingOf(const ir::Inst& inst) {
  // A function's name comes first, as in `math "sqrt"`.
  if (inst.is(ir::Op::Math) && inst.operandCount() != 0) return inst.operand(0)->name();
  // Dropping a call for its effects is another mistake than reusing a call's result.
  if (inst.is(ir::Op::Call) && inst.storedType() != nullptr &&
      inst.storedType()->is(ir::Op::VoidType)) {
    return "void-call";
  }
  return std::string(ir::info(inst.op()).text);
}

Listed::Role roleOf(const ir::Inst& inst) {
  if (inst.has(ir::IsDecoration)) return Listed::Role::Decoration;
  if (inst.is(ir::Op::Table) || inst.is(ir::Op::Generic)) return Listed::Role::Effect;
  const ir::Typing typing = ir::info(inst.op()).typing;
  if (typing == ir::Typing::Type || typing == ir::Typing::Constant ||
      typing == ir::Typing::Definition || inst.is(ir::Op::Var)) {
    return Listed::Role::Leaf;
  }
  const bool isQuietLoad = inst.is(ir::Op::Load) && !inst.has(ir::Volatile);
  return inst.has(ir::Pure) || inst.has(ir::Hoistable) || isQuietLoad ? Listed::Role::Value
                                                                      : Listed::Role::Effect;
}

std::uint8_t traitsOfIrType(ir::Inst* type) {
  if (type->is(ir::Op::VectorType)) return VectorType;
  if (type->is(ir::Op::MatrixType)) return MatrixType;
  if (!type->is(ir::Op::IntType) && !type->is(ir::Op::FloatType)) return 0;
  const unsigned width = ir::bitWidth(type);
  if (width == 32) return 0;
  return width < 32 ? NarrowType : WideType;
}

/// Empty for most instructions.
std::string_view settingOf(const ir::Inst& inst) {
  switch (inst.op()) {
  case ir::Op::Loop: return "loop";
  case ir::Op::Var: return "local";
  case ir::Op::SpecConst: return "spec-constant";
  case ir::Op::SameType:
  case ir::Op::AssumeType: return "type-test";
  case ir::Op::Call: return inst.operand(0)->is(ir::Op::Lookup) ? "" : "call";
  case ir::Op::Load:
  case ir::Op::Store: return inst.has(ir::Volatile) ? "volatile" : "";
  case ir::Op::Global:
    if (ir::pointeeOf(inst.type()) == nullptr) return {};
    if (ir::spaceOf(inst.type()) == ir::Space::Private) return "private";
    return ir::spaceOf(inst.type()) == ir::Space::Workgroup ? "workgroup" : "";
  default: return {};
  }
}

class IrLister {
public:
  Listing list(const ir::Module& module) && {
    const std::vector<ir::Inst*> insts = ir::descendants(*module.root());
    for (ir::Inst* inst : insts) {
      indexOf(inst);
      for (ir::Inst* decoration : inst->decorations()) indexOf(decoration);
      if (const std::string_view word = settingOf(*inst); !word.empty()) {
        listing_.setting.emplace(word);
      }
    }
    // Hoistable values join the list as their users name them.
    for (std::size_t index = 0; index < insts_.size(); ++index) describe(index);
    return std::move(listing_);
  }

private:
  std::size_t indexOf(ir::Inst* inst) {
    const auto [place, isNew] = indices_.emplace(inst, insts_.size());
    if (isNew) insts_.push_back(inst);
    return place->second;
  }

  void describe(std::size_t index) {
    ir::Inst* const inst = insts_[index];
    Listed listed{.name = spellingOf(*inst),
                  .role = roleOf(*inst),
                  .detail = (inst->bits() * 257) + inst->flags(),
                  .isType = inst->has(ir::IsType) || inst->is(ir::Op::Field),
                  .isConstant = inst->has(ir::IsConstant),
                  .isPhi = inst->is(ir::Op::Param) && inst->parent()->is(ir::Op::Block) &&
                           inst->parent()->previous() != nullptr,
                  .typeTraits = traitsOfIrType(inst)};
    if (inst->is(ir::Op::String)) listed.detail = std::hash<std::string>()(inst->name());
    std::vector<ir::Inst*> operands = inst->operands();
    if (inst->has(ir::IsDecoration)) operands.insert(operands.begin(), inst->parent());
    if (inst->is(ir::Op::Struct)) operands = inst->children().toVector();
    if (inst->storedType() != nullptr) operands.push_back(inst->storedType());
    for (ir::Inst* operand : operands) {
      if (operand != nullptr) listed.operands.push_back(indexOf(operand));
    }
    listing_.all.push_back(std::move(listed));
  }

  Listing listing_;
  std::vector<ir::Inst*> insts_;
  std::unordered_map<const ir::Inst*, std::size_t> indices_;
};

ir::Inst* standInFor(const ir::Inst& value) {
  for (ir::Inst* operand : value.operands()) {
    if (operand->type() == value.type()) return operand;
  }
  return ir_edits::zeroOf(value.type());
}

} // namespace

std::optional<Listing> listingOfIr(const Program& program) try {
  return IrLister().list(ir::parse(program.bytes));
} catch (const ir::Error&) {
  return std::nullopt;
}

std::optional<Program> irWithout(const Program& program, const std::set<std::string>& names) try {
  ir::Module module = ir::parse(program.bytes);
  bool changed = false;
  for (ir::Inst* inst : ir::snapshot(ir::descendants(*module.root()))) {
    if (!inst->has(ir::Pure) || !names.contains(spellingOf(*inst)) ||
        !ir_edits::canBeConstant(*inst)) {
      continue;
    }
    module.replace(inst, standInFor(*inst));
    changed = true;
  }
  if (!changed) return std::nullopt;
  return Program{Format::Ir, ir::print(module)};
} catch (const ir::Error&) {
  return std::nullopt;
}

} // namespace passproof::fuzz
