#include "passproof/fuzz/languages/spirv/mutate/editor.h"

#include <algorithm>

#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using ir::spirv::word;
using spv::Op;

bool takesAnyData(Op op) {
  const auto isWithin = [op](Op first, Op last) { return op >= first && op <= last; };
  return isWithin(Op::OpVectorExtractDynamic, Op::OpTranspose) ||
         isWithin(Op::OpConvertFToU, Op::OpQuantizeToF16) ||
         isWithin(Op::OpBitcast, Op::OpSMulExtended) ||
         isWithin(Op::OpAny, Op::OpFUnordGreaterThanEqual) ||
         isWithin(Op::OpShiftRightLogical, Op::OpBitCount) || op == Op::OpStore ||
         op == Op::OpReturnValue || op == Op::OpFunctionCall;
}

Words glslName() {
  return ir::spirv::withString({}, "GLSL.std.450");
}

} // namespace

void Editor::visit(std::size_t index) {
  index_ = place_ = index;
  if (current().is(Op::OpLabel)) block_ = current().result;
}

std::optional<Number> Editor::numberOf(Id type) const {
  const Instruction& definition = module.definition(type);
  const Words& operands = definition.operands;
  switch (definition.op) {
  case Op::OpTypeBool: return Number().bools();
  case Op::OpTypeInt: return Number{Number::Kind::Int, operands.at(0), operands.at(1) != 0};
  case Op::OpTypeFloat:
    // A second operand names an encoding other than IEEE 754.
    if (operands.size() != 1) return std::nullopt;
    return Number{Number::Kind::Float, operands.at(0)};
  case Op::OpTypeVector: {
    const std::optional<Number> lane = numberOf(operands.at(0));
    if (!lane || operands.at(1) > 4) return std::nullopt;
    return lane->withLanes(operands.at(1));
  }
  default: return std::nullopt;
  }
}

std::optional<Lanes> Editor::lanesOf(Id value) const {
  const Instruction& definition = module.definition(value);
  const std::optional<Number> number = numberOf(definition.type);
  if (!number) return std::nullopt;
  const Words& operands = definition.operands;
  switch (definition.op) {
  case Op::OpConstantTrue: return Lanes{1};
  case Op::OpConstantFalse:
  case Op::OpConstantNull: return Lanes(number->lanes);
  case Op::OpConstant: {
    const std::uint64_t high = operands.size() > 1 ? operands[1] : 0;
    return Lanes{(high << 32U | operands.at(0)) & ir::lowMask(number->width)};
  }
  case Op::OpConstantComposite: {
    Lanes lanes;
    for (const Id member : operands) {
      const std::optional<Lanes> lane = lanesOf(member);
      if (!lane) return std::nullopt;
      lanes.push_back(lane->front());
    }
    return lanes;
  }
  default: return std::nullopt;
  }
}

std::uint32_t Editor::memberCount(Id type) const {
  const Instruction& definition = module.definition(type);
  switch (definition.op) {
  case Op::OpTypeVector:
  case Op::OpTypeMatrix: return definition.operands.at(1);
  case Op::OpTypeArray: return word(lanesOf(definition.operands.at(1)).value_or(Lanes{0}).front());
  case Op::OpTypeStruct: return word(definition.operands.size());
  default: return 0;
  }
}

Id Editor::memberType(Id type, std::uint32_t member) const {
  const Instruction& definition = module.definition(type);
  return definition.operands.at(definition.is(Op::OpTypeStruct) ? member : 0);
}

Id Editor::pointeeOf(Id pointer) const {
  const Instruction& type = module.definition(typeOf(pointer));
  return type.is(Op::OpTypePointer) ? type.operands.at(1) : 0;
}

spv::StorageClass Editor::storageOf(Id pointer) const {
  return static_cast<spv::StorageClass>(module.definition(typeOf(pointer)).operands.at(0));
}

bool Editor::isData(Id type) const {
  if (numberOf(type)) return true;
  const Instruction& definition = module.definition(type);
  if (definition.is(Op::OpTypeStruct)) {
    return std::ranges::all_of(definition.operands, [this](Id field) { return isData(field); });
  }
  return memberCount(type) != 0 && isData(memberType(type, 0));
}

bool Editor::isDecorated(Id id) const {
  return std::ranges::any_of(module.all, [id](const Instruction& other) {
    return (other.is(Op::OpDecorate) || other.is(Op::OpGroupDecorate)) &&
           std::ranges::count(other.opaque ? other.operands : other.ids(), id) != 0;
  });
}

Id Editor::findGlslImport() const {
  for (const Instruction& other : module.all) {
    if (other.is(Op::OpExtInstImport) && other.operands == glslName()) return other.result;
  }
  return 0;
}

std::optional<GLSLstd450> Editor::glslOfCurrent() const {
  if (!current().is(Op::OpExtInst) || current().operands.at(0) != findGlslImport()) {
    return std::nullopt;
  }
  return static_cast<GLSLstd450>(current().operands.at(1));
}

std::vector<std::size_t> Editor::dataSlots() const {
  if (!module.isInFunction(index_) || (!takesAnyData(current().op) && !glslOfCurrent())) return {};
  std::vector<std::size_t> slots = current().idSlots;
  std::erase_if(slots, [this](std::size_t slot) {
    const Instruction& operand = module.definition(current().operands[slot]);
    return operand.is(Op::OpFunction) || !isData(operand.type);
  });
  // What follows a store's value is a scope.
  if (current().is(Op::OpStore)) std::erase_if(slots, [](std::size_t slot) { return slot != 1; });
  return slots;
}

Words Editor::valuesAtHand(Id type) const {
  constexpr std::size_t kMost = 4;
  Words found;
  for (std::size_t at = index_ - 1; !module.all[at].is(Op::OpLabel) && found.size() < kMost; --at) {
    const Instruction& earlier = module.all[at];
    if (earlier.type == type && !earlier.erased) found.push_back(earlier.result);
  }
  return found;
}

bool Editor::maySplitBlock() const {
  std::size_t last = index_;
  while (!module.all.at(last).isTerminator() && !module.all[last].is(Op::OpFunctionEnd)) ++last;
  return !module.all[last - 1].is(Op::OpLoopMerge);
}

void Editor::require(spv::Capability capability) {
  Instruction wanted{.op = Op::OpCapability, .operands = {word(capability)}};
  const auto isIt = [&](const Instruction& other) {
    return other.is(wanted.op) && other.operands == wanted.operands;
  };
  if (std::ranges::none_of(module.all, isIt)) module.insert(0, std::move(wanted));
}

Id Editor::type(Number number) {
  using enum spv::Capability;
  if (number.lanes > 1) {
    const Id lane = type(number.scalar());
    return module.declare({.op = Op::OpTypeVector, .operands = {lane, number.lanes}});
  }
  if (number.isFloat()) {
    if (number.width != 32) require(number.width == 16 ? Float16 : Float64);
    return module.declare({.op = Op::OpTypeFloat, .operands = {number.width}});
  }
  if (!number.isInt()) return module.declare({.op = Op::OpTypeBool});
  if (number.width < 32) require(number.width == 8 ? Int8 : Int16);
  if (number.width == 64) require(Int64);
  return module.declare({.op = Op::OpTypeInt, .operands = {number.width, word(number.isSigned)}});
}

Id Editor::pointerType(spv::StorageClass storage, Id pointee) {
  return module.declare({.op = Op::OpTypePointer, .operands = {word(storage), pointee}});
}

Id Editor::constant(Number number, const Lanes& lanes) {
  Instruction made{.op = Op::OpConstant, .type = type(number)};
  if (number.lanes > 1) {
    made.op = Op::OpConstantComposite;
    for (const std::uint64_t lane : lanes) made.operands.push_back(splat(number.scalar(), lane));
  } else if (number.kind == Number::Kind::Bool) {
    made.op = lanes.front() != 0 ? Op::OpConstantTrue : Op::OpConstantFalse;
  } else {
    made.operands = ir::spirv::literalWords(lanes.front() & ir::lowMask(number.width), number.width,
                                            number.isSigned);
  }
  return module.declare(std::move(made));
}

Id Editor::emit(Op op, Id type, Words operands) {
  const Id result = module.newId();
  module.insert(place_, {op, type, result, std::move(operands)});
  return result;
}

Id Editor::emit(Op op, Number number, Words operands) {
  return emit(op, type(number), std::move(operands));
}

Id Editor::emitGlsl(GLSLstd450 instruction, Number number, Words operands) {
  Id set = findGlslImport();
  if (set == 0) {
    set = module.newId();
    module.insert(module.enclosing(index_, Op::OpMemoryModel),
                  {.op = Op::OpExtInstImport, .result = set, .operands = glslName()});
  }
  operands.insert(operands.begin(), {set, word(instruction)});
  return emit(Op::OpExtInst, number, std::move(operands));
}

void Editor::add(Op op, Words operands) {
  module.insert(place_, {.op = op, .operands = std::move(operands)});
}

void Editor::beginBlock(Id label) {
  module.insert(place_, {.op = Op::OpLabel, .result = label});
  for (std::size_t at = module.enclosing(index_, Op::OpFunction); module.isInFunction(at); ++at) {
    if (module.all[at].is(Op::OpPhi)) std::ranges::replace(module.all[at].operands, block_, label);
  }
  block_ = label;
}

Id Editor::cast(Id value, Number number) {
  if (typeOf(value) == type(number)) return value;
  const std::optional<Lanes> lanes = lanesOf(value);
  if (lanes && lanes->size() == number.lanes) return constant(number, *lanes);
  return emit(Op::OpBitcast, number, {value});
}

void Editor::become(Op op, Words operands) {
  current() = {op, current().type, current().result, std::move(operands)};
}

Words applyEverywhere(const Words& words, const Edit& edit, ByteSource source) {
  Module module(words);
  Editor editor(module, source);
  for (std::size_t index = 0, end = module.all.size(); index < end; ++index) {
    editor.visit(index);
    const Instruction& instruction = editor.current();
    if (instruction.opaque || instruction.erased || !source.percent(edit.sitePercent)) continue;
    edit.apply(editor);
  }
  return module.words();
}

} // namespace passproof::fuzz::spirv_edits
