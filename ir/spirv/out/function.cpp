#include "passproof/ir/spirv/out/function.h"

#include <algorithm>
#include <unordered_set>

#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/spirv/out/branches.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

class FunctionWriter {
public:
  FunctionWriter(Declarations& declarations, const FunctionIds& functions, const Inst& func)
      : declarations_(declarations), writer_(declarations.writer()), func_(func),
        id_(functions.at(&func)), structure_(func), code_(declarations, functions) {}
  void run();

private:
  /// Phis are put together last, when every edge is known.
  struct Output {
    Id label = 0;
    /// The operands of each parameter's `OpPhi`.
    std::vector<Words> phis;
    Words code;
  };

  Output& outputOf(const Inst* block);
  void add(spv::Op opcode, const Words& operands) { append(*current_, opcode, operands); }
  Id follow(const Edge& edge);
  void writeSignature(Words& out);
  void writeBlock(const Inst& block);
  void markLoopHeader(const Inst& block, bool endsInPlainBranch);
  void writeShortBranch(const Inst& terminator, const ShortBranch& branch);
  void writeSwitch(const Inst& terminator);
  void writeTerminator(const Inst& terminator);

  Declarations& declarations_;
  Writer& writer_;
  const Inst& func_;
  Id id_;
  Structure structure_;
  CodeWriter code_;
  std::unordered_map<const Inst*, Output> outputs_;
  std::unordered_set<const Inst*> leftOut_;
  Words* current_ = nullptr;
  Id label_ = 0;
};

FunctionWriter::Output& FunctionWriter::outputOf(const Inst* block) {
  Output& output = outputs_[block];
  if (output.label != 0) return output;
  output.label = writer_.newId();
  if (block == func_.firstChild()) return output;
  for (Inst* param : block->params()) {
    output.phis.push_back({declarations_.type(param->type()), code_.bindParam(param)});
  }
  return output;
}

Id FunctionWriter::follow(const Edge& edge) {
  Output& output = outputOf(edge.target);
  for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
    Words& phi = output.phis.at(index);
    phi.insert(phi.end(), {code_.value(edge.arguments[index]), label_});
  }
  leftOut_.insert(edge.via);
  return output.label;
}

void FunctionWriter::writeSignature(Words& out) {
  const std::vector<Inst*> params = func_.params().toVector();
  Words types{declarations_.type(resultOf(func_.type()))};
  for (const Inst* param : params) types.push_back(declarations_.type(param->type()));
  using Control = spv::FunctionControlMask;
  const Control control =
      func_.decoration(Op::NoInline) != nullptr ? Control::DontInline : Control::MaskNone;
  append(out, spv::Op::OpFunction,
         {types.front(), id_, word(control), writer_.intern(spv::Op::OpTypeFunction, 0, types)});
  writer_.name(id_, func_.name());

  const auto isPointer = [](const Inst* param) { return param->type()->is(Op::PtrType); };
  const bool hasSeveral = std::count_if(params.begin(), params.end(), isPointer) > 1;
  for (std::size_t index = 0; index < params.size(); ++index) {
    Inst* param = params[index];
    const Id id = code_.bindParam(param);
    append(out, spv::Op::OpFunctionParameter, {types[index + 1], id});
    // The IR's pointers may alias, and SPIR-V's may not unless they say so.
    if (isPointer(param) && (hasSeveral || spaceOf(param->type()) != Space::Function)) {
      writer_.decorate(id, spv::Decoration::Aliased);
    }
  }
}

void FunctionWriter::markLoopHeader(const Inst& block, bool endsInPlainBranch) {
  const Construct* owner = structure_.ownerOf(&block);
  if (owner == nullptr || owner->kind != Construct::Kind::Loop) return;
  const Inst& loop = *owner->terminator;
  if (loop.operand(0) != &block) return;
  using Control = spv::LoopControlMask;
  const Control control =
      loop.decoration(Op::Unroll) != nullptr ? Control::Unroll : Control::MaskNone;
  add(spv::Op::OpLoopMerge,
      {outputOf(mergeOf(loop)).label, outputOf(continueOf(loop)).label, word(control)});
  if (endsInPlainBranch) return;
  label_ = writer_.newId();
  add(spv::Op::OpBranch, {label_});
  add(spv::Op::OpLabel, {label_});
}

void FunctionWriter::writeShortBranch(const Inst& terminator, const ShortBranch& branch) {
  const Construct& from = *structure_.constructOf(terminator.parent());
  checkExits(structure_, from, terminator, {branch.ifTrue.target, branch.ifFalse.target});
  const Inst* merge = mergeOf(terminator);
  if (branch.ifTrue.target != merge && branch.ifFalse.target != merge) leftOut_.insert(merge);
  add(spv::Op::OpBranchConditional,
      {code_.value(terminator.operand(0)), follow(branch.ifTrue), follow(branch.ifFalse)});
}

void FunctionWriter::writeSwitch(const Inst& terminator) {
  Inst* type = terminator.operand(0)->type();
  Words operands{code_.value(terminator.operand(0)), outputOf(terminator.operand(2)).label};
  const std::vector<Case> cases = orderedCases(structure_, terminator).value();
  for (const Case& arm : cases) {
    const Words bits = literalWords(knownBits(*arm.value), bitWidth(type), isSigned(type));
    operands.insert(operands.end(), bits.begin(), bits.end());
    operands.push_back(outputOf(arm.target).label);
  }
  add(spv::Op::OpSwitch, operands);
}

void FunctionWriter::writeTerminator(const Inst& terminator) {
  using enum spv::Op;
  const Inst* merge = mergeOf(terminator);
  const Inst& block = *terminator.parent();
  if (!terminator.is(Op::Loop)) {
    const Construct* from =
        merge != nullptr ? structure_.ownerOf(merge) : structure_.constructOf(&block);
    checkExits(structure_, *from, terminator, successors(block));
    if (merge != nullptr) add(OpSelectionMerge, {outputOf(merge).label, 0});
  }
  switch (static_cast<ControlOp>(terminator.op())) {
  case ControlOp::Br:
  case ControlOp::Loop:
    return add(OpBranch, {follow({terminator.operand(0), argumentsOf(terminator)})});
  case ControlOp::If:
    return add(OpBranchConditional,
               {code_.value(terminator.operand(0)), outputOf(terminator.operand(1)).label,
                outputOf(terminator.operand(2)).label});
  case ControlOp::Switch: return writeSwitch(terminator);
  case ControlOp::Return:
    if (resultOf(func_.type())->is(Op::VoidType)) return add(OpReturn, {});
    return add(OpReturnValue, {code_.value(terminator.operand(0))});
  case ControlOp::Unreachable: return add(OpUnreachable, {});
  }
}

void FunctionWriter::writeBlock(const Inst& block) {
  Output& output = outputOf(&block);
  label_ = output.label;
  current_ = &output.code;
  code_.moveTo(output.code);
  const Inst& terminator = *terminatorOf(block);
  for (Inst* inst : block.body()) {
    if (inst != &terminator) code_.write(inst);
  }
  const auto branch = terminator.is(Op::If) ? shortBranchOf(structure_, terminator) : std::nullopt;
  markLoopHeader(block, branch || terminator.is(Op::Br) || terminator.is(Op::Loop));
  branch ? writeShortBranch(terminator, *branch) : writeTerminator(terminator);
}

void FunctionWriter::run() {
  Words& out = writer_.section(Writer::Section::Functions);
  writeSignature(out);
  for (const Inst* block : structure_.order()) {
    if (!leftOut_.contains(block)) writeBlock(*block);
  }
  for (const Inst* block : structure_.order()) {
    if (leftOut_.contains(block)) continue;
    const Output& output = outputs_.at(block);
    append(out, spv::Op::OpLabel, {output.label});
    if (block == func_.firstChild())
      out.insert(out.end(), code_.variables().begin(), code_.variables().end());
    for (const Words& phi : output.phis) append(out, spv::Op::OpPhi, phi);
    out.insert(out.end(), output.code.begin(), output.code.end());
  }
  append(out, spv::Op::OpFunctionEnd, {});
}

} // namespace

void writeFunction(Declarations& declarations, const FunctionIds& functions, const Inst& func) {
  FunctionWriter(declarations, functions, func).run();
}

} // namespace passproof::ir::spirv
