#include "passproof/fuzz/languages/spirv/listing.h"

#include <algorithm>
#include <stdexcept>

#include "passproof/fuzz/languages/shape/operations.h"
#include "passproof/fuzz/languages/spirv/mutate/editor.h"
#include "passproof/ir/error.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/names.h"

namespace passproof::fuzz {
namespace spirv_edits {
namespace {

using spv::Op;

Module moduleOf(const Program& program) {
  return Module(program.format == Format::Spirv ? ir::spirv::wordsFromBytes(program.bytes)
                                                : ir::spirv::assemble(program.bytes));
}

std::string nameOfOperation(const Module& module, const Instruction& instruction) {
  const Words& operands = instruction.operands;
  switch (instruction.op) {
  case Op::OpSpecConstantOp: return ir::spirv::nameOf(static_cast<Op>(operands.at(0))).substr(2);
  case Op::OpDecorate: return ir::spirv::nameOf(static_cast<spv::Decoration>(operands.at(1)));
  case Op::OpMemberDecorate: return ir::spirv::nameOf(static_cast<spv::Decoration>(operands.at(2)));
  case Op::OpExtInst: {
    constexpr std::uint32_t kGlsl = 0x4C534C47;
    if (module.definition(operands.at(0)).operands.at(0) != kGlsl) break;
    return ir::spirv::glslName(operands.at(1));
  }
  default: break;
  }
  const std::string name = ir::spirv::nameOf(instruction.op);
  return name.starts_with("Op") ? name.substr(2) : name;
}

Listed::Role roleOf(const Module& module, std::size_t index) {
  const Instruction& instruction = module.all[index];
  if (instruction.is(Op::OpDecorate) || instruction.is(Op::OpMemberDecorate)) {
    return Listed::Role::Decoration;
  }
  if (!module.isInFunction(index)) {
    return instruction.is(Op::OpSpecConstantOp) ? Listed::Role::Value : Listed::Role::Leaf;
  }
  const bool isAtomic = instruction.op >= Op::OpAtomicLoad && instruction.op <= Op::OpAtomicXor;
  if (instruction.result == 0 || instruction.is(Op::OpFunctionCall) || isAtomic) {
    return Listed::Role::Effect;
  }
  const bool isLeaf = instruction.is(Op::OpLabel) || instruction.is(Op::OpVariable) ||
                      instruction.is(Op::OpFunction) || instruction.is(Op::OpFunctionParameter) ||
                      instruction.is(Op::OpUndef);
  return isLeaf ? Listed::Role::Leaf : Listed::Role::Value;
}

std::uint8_t traitsOf(const Instruction& type) {
  if (type.is(Op::OpTypeVector)) return VectorType;
  if (type.is(Op::OpTypeMatrix)) return MatrixType;
  if ((!type.is(Op::OpTypeInt) && !type.is(Op::OpTypeFloat)) || type.operands.at(0) == 32) return 0;
  return type.operands[0] < 32 ? NarrowType : WideType;
}

/// Empty for most instructions.
std::string_view settingOf(const Instruction& instruction) {
  switch (instruction.op) {
  case Op::OpLoopMerge: return "loop";
  case Op::OpFunctionCall: return "call";
  case Op::OpSpecConstant:
  case Op::OpSpecConstantTrue:
  case Op::OpSpecConstantFalse:
  case Op::OpSpecConstantComposite:
  case Op::OpSpecConstantOp: return "spec-constant";
  case Op::OpVariable:
    switch (static_cast<spv::StorageClass>(instruction.operands.at(0))) {
    case spv::StorageClass::Function: return "local";
    case spv::StorageClass::Private: return "private";
    case spv::StorageClass::Workgroup: return "workgroup";
    default: return {};
    }
  default: return {};
  }
}

Listed listedAt(const Module& module, std::size_t index) {
  const Instruction& instruction = module.all[index];
  const Op op = instruction.op;
  Listed listed{.name = nameOfOperation(module, instruction),
                .role = roleOf(module, index),
                .isType = op >= Op::OpTypeVoid && op <= Op::OpTypeFunction,
                .isConstant = op >= Op::OpConstantTrue && op <= Op::OpConstantNull,
                .isPhi = op == Op::OpPhi,
                .typeTraits = traitsOf(instruction)};
  for (std::size_t slot = 0; slot < instruction.operands.size(); ++slot) {
    if (std::ranges::count(instruction.idSlots, slot) != 0) continue;
    listed.detail = (listed.detail * 0x100000001b3U) + instruction.operands[slot];
  }
  if (kinOf(listed.name) == kinOf("UMin")) {
    const Instruction* scalar = &module.definition(instruction.type);
    if (scalar->is(Op::OpTypeVector)) scalar = &module.definition(scalar->operands.at(0));
    listed.isAgainstType =
        scalar->is(Op::OpTypeInt) && (scalar->operands.at(1) != 0) != listed.name.starts_with('S');
  }
  Words ids = instruction.ids();
  if (op == Op::OpExtInst && !ids.empty()) ids.erase(ids.begin());
  ids.push_back(instruction.type);
  for (const Id id : ids) {
    if (!module.definition(id).is(Op::OpNop)) listed.operands.push_back(module.indexOf(id));
  }
  return listed;
}

/// Whether the header, or the block with the test after it, does more than test.
bool worksBeforeItsTest(const Module& module, std::size_t merge) {
  const auto isBranch = [&](std::size_t at) { return module.all.at(at).is(Op::OpBranch); };
  std::size_t test = merge + 1;
  if (isBranch(test)) {
    test = module.indexOf(module.all[test].operands.at(0));
    while (!module.all.at(test).isTerminator()) ++test;
  }
  if (!module.all[test].is(Op::OpBranchConditional)) return false;
  for (std::size_t at = module.enclosing(merge, Op::OpLabel); at < test; ++at) {
    const Instruction& work = module.all[at];
    const bool isOwn = work.isTerminator() || work.is(Op::OpLabel) || work.is(Op::OpPhi) ||
                       work.is(Op::OpLoopMerge) || work.is(Op::OpSelectionMerge);
    if (!isOwn && work.result != module.all[test].operands.at(0)) return true;
  }
  return false;
}

/// A phi's step that goes down, or a step, start or test with a constant whose top bit is set.
bool mayWrapACounter(const Editor& editor) {
  const Instruction& operation = editor.current();
  const Words ids = operation.ids();
  const bool usesPhi =
      std::ranges::any_of(ids, [&](Id id) { return editor.module.definition(id).is(Op::OpPhi); });
  if (!usesPhi && !operation.is(Op::OpPhi)) return false;
  return operation.is(Op::OpISub) || std::ranges::any_of(ids, [&](Id id) {
           const std::optional<Number> number = editor.numberOf(editor.typeOf(id));
           const std::optional<Lanes> lanes = editor.lanesOf(id);
           return lanes && number->isInt() && lanes->front() >= ir::signBit(number->width) / 2;
         });
}

/// A malformed module has those that come before the damage.
void findLoopTraits(Module& module, std::set<std::string>& traits) try {
  ByteSource unused({});
  Editor editor(module, unused);
  for (std::size_t index = 0; index < module.all.size(); ++index) {
    editor.visit(index);
    if (!module.isInFunction(index) || editor.current().opaque) continue;
    if (editor.current().is(Op::OpLoopMerge) && worksBeforeItsTest(module, index)) {
      traits.insert("work-in-header");
    }
    if (mayWrapACounter(editor)) traits.insert("counter-may-wrap");
  }
} catch (const std::out_of_range&) {
  return;
}

Listing listingOf(Module module) {
  Listing listing;
  for (std::size_t index = 0; index < module.all.size(); ++index) {
    listing.all.push_back(listedAt(module, index));
    if (const std::string_view word = settingOf(module.all[index]); !word.empty()) {
      listing.setting.emplace(word);
    }
  }
  findLoopTraits(module, listing.loopTraits);
  return listing;
}

bool replaceOperations(Module& module, const std::set<std::string>& names) {
  bool changed = false;
  for (std::size_t index = 0; index < module.all.size(); ++index) {
    const Instruction& value = module.all[index];
    if (!module.isInFunction(index) || roleOf(module, index) != Listed::Role::Value ||
        !names.contains(nameOfOperation(module, value)) || !module.hasConstants(value.type)) {
      continue;
    }
    const Words ids = value.ids();
    const auto alike =
        std::ranges::find(ids, value.type, [&](Id id) { return module.definition(id).type; });
    module.replace(index, alike != ids.end() ? *alike : 0);
    changed = true;
  }
  module.finish(false);
  return changed;
}

} // namespace
} // namespace spirv_edits

std::optional<Listing> listingOfSpirv(const Program& program) try {
  return spirv_edits::listingOf(spirv_edits::moduleOf(program));
} catch (const ir::Error&) {
  return std::nullopt;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

std::optional<Program> spirvWithout(const Program& program,
                                    const std::set<std::string>& names) try {
  spirv_edits::Module module = spirv_edits::moduleOf(program);
  if (!spirv_edits::replaceOperations(module, names)) return std::nullopt;
  return Program{Format::Spirv, ir::spirv::bytesFromWords(module.words())};
} catch (const ir::Error&) {
  return std::nullopt;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

} // namespace passproof::fuzz
