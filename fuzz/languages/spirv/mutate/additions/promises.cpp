// Modes, and promises that are true of the module as it stands.

#include "passproof/fuzz/languages/spirv/mutate/additions/additions.h"
#include "passproof/ir/spirv/out/writer.h"
#include <algorithm>
#include <map>
#include <set>

namespace passproof::fuzz::spirv_edits {
namespace {

using ir::spirv::word;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

bool liesIn(Op op, Op first, Op last) {
  return op >= first && op <= last;
}

/// The variable or parameter behind a pointer or an image.
const Instruction& originOf(const Module& module, Id id) {
  const Instruction& value = module.definition(id);
  const bool loadsImage = value.is(Op::OpLoad) && module.definition(value.type).is(Op::OpTypeImage);
  const bool isDerived = loadsImage || value.is(Op::OpAccessChain) ||
                         value.is(Op::OpInBoundsAccessChain) || value.is(Op::OpImageTexelPointer) ||
                         value.is(Op::OpCopyObject);
  return isDerived ? originOf(module, value.operands.at(0)) : value;
}

/// The pointers or images through which an instruction reads and writes; 0 for none.
struct Touched {
  Id read = 0;
  Id written = 0;
};

Touched touchedBy(const Module& module, const Instruction& access) {
  const Words& operands = access.operands;
  if (liesIn(access.op, Op::OpAtomicLoad, Op::OpAtomicXor)) return {operands.at(0), operands.at(0)};
  switch (access.op) {
  case Op::OpLoad:
    return {.read = module.definition(access.type).is(Op::OpTypeImage) ? 0 : operands.at(0)};
  case Op::OpImageRead: return {.read = operands.at(0)};
  case Op::OpStore:
  case Op::OpImageWrite: return {.written = operands.at(0)};
  case Op::OpCopyMemory: return {operands.at(1), operands.at(0)};
  default: return {};
  }
}

bool isWritableResource(const Editor& editor, const Instruction& variable) {
  if (!variable.is(Op::OpVariable)) return false;
  const StorageClass storage = editor.storageOf(variable.result);
  const Instruction& type = editor.module.definition(editor.pointeeOf(variable.result));
  // The generator has no uniform buffers, so these are of `BufferBlock`s.
  return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
         (type.is(Op::OpTypeImage) && type.operands.at(5) == 2);
}

/// Those with a binding to themselves, and no `Aliased`.
Words unsharedResources(const Host& host) {
  using Place = std::pair<std::optional<Words>, std::optional<Words>>;
  std::map<Place, Words> byPlace;
  for (const Instruction& variable : host.editor.module.all) {
    if (!isWritableResource(host.editor, variable)) continue;
    const Id id = variable.result;
    byPlace[{host.decoration(id, Decoration::DescriptorSet),
             host.decoration(id, Decoration::Binding)}]
        .push_back(id);
  }
  Words found;
  for (const auto& [place, views] : byPlace) {
    if (views.size() == 1 && !host.decoration(views[0], Decoration::Aliased))
      found.push_back(views[0]);
  }
  return found;
}

/// From the most that a function can promise to the least.
enum class Purity : std::uint8_t { Const, Pure, None };

Purity purityOf(const Module& module, const Instruction& instruction,
                const std::map<Id, Purity>& functions) {
  const Op op = instruction.op;
  if (op == Op::OpFunctionCall) return functions.at(instruction.operands.at(0));
  if (liesIn(op, Op::OpSampledImage, Op::OpImageQuerySamples) ||
      liesIn(op, Op::OpDPdx, Op::OpAtomicXor) || op >= Op::OpGroupNonUniformElect) {
    return Purity::None;
  }
  const auto isOutside = [&](Id pointer) {
    const Instruction& origin = originOf(module, pointer);
    return pointer != 0 &&
           (!origin.is(Op::OpVariable) || origin.operands.at(0) != word(StorageClass::Function));
  };
  const Touched touched = touchedBy(module, instruction);
  if (isOutside(touched.written)) return Purity::None;
  return isOutside(touched.read) || op == Op::OpArrayLength ? Purity::Pure : Purity::Const;
}

} // namespace

void addFloatModes(Host& host) {
  using Mode = spv::ExecutionMode;
  using Choice = std::pair<Mode, spv::Capability>;
  using enum spv::Capability;
  Words widths;
  for (const Instruction& type : host.editor.module.all) {
    if (type.is(Op::OpTypeFloat)) widths.push_back(type.operands.at(0));
  }
  ByteSource& source = host.editor.source;
  const std::array choices = {Choice{Mode::SignedZeroInfNanPreserve, SignedZeroInfNanPreserve},
                              source.pick<Choice>({{Mode::DenormPreserve, DenormPreserve},
                                                   {Mode::DenormFlushToZero, DenormFlushToZero}}),
                              source.pick<Choice>({{Mode::RoundingModeRTE, RoundingModeRTE},
                                                   {Mode::RoundingModeRTZ, RoundingModeRTZ}})};
  for (const auto& [mode, capability] : choices) {
    if (widths.empty() || source.percent(45)) continue;
    host.require(capability, "SPV_KHR_float_controls");
    for (const std::uint32_t width : widths) host.addMode(mode, {width});
  }
}

void promiseAlignment(Host& host) {
  Editor& editor = host.editor;
  for (Instruction& access : editor.module.all) {
    const bool isPlain = (access.is(Op::OpLoad) && access.operands.size() == 1) ||
                         (access.is(Op::OpStore) && access.operands.size() == 2);
    if (!isPlain || editor.storageOf(access.operands[0]) != StorageClass::StorageBuffer) continue;
    const std::optional<Number> number = editor.numberOf(editor.pointeeOf(access.operands[0]));
    if (number == Number() && editor.source.percent(60)) {
      access.operands.insert(access.operands.end(), {word(spv::MemoryAccessMask::Aligned), 4});
    }
  }
}

void promiseAccesses(Host& host) {
  const Module& module = host.editor.module;
  std::set<Id> read;
  std::set<Id> written;
  for (const Instruction& access : module.all) {
    const Touched touched = touchedBy(module, access);
    read.insert(originOf(module, touched.read).result);
    written.insert(originOf(module, touched.written).result);
  }
  for (const Id resource : unsharedResources(host)) {
    const auto promise = [&](Decoration kind, bool holds) {
      if (holds && host.editor.source.percent(60) && !host.decoration(resource, kind))
        host.decorate(resource, kind);
    };
    promise(Decoration::Restrict, true);
    promise(Decoration::NonWritable, !written.contains(resource));
    promise(Decoration::NonReadable, !read.contains(resource));
  }
}

void promisePurity(Host& host) {
  using Control = spv::FunctionControlMask;
  Module& module = host.editor.module;
  // The emitter writes a function before its callers.
  std::map<Id, Purity> functions;
  Instruction* function = nullptr;
  for (Instruction& instruction : module.all) {
    if (instruction.is(Op::OpFunction)) function = &instruction;
    if (function == nullptr || function->result == host.main()) continue;
    Purity& purity = functions[function->result];
    purity = std::max(purity, purityOf(module, instruction, functions));
    if (instruction.is(Op::OpFunctionEnd) && purity != Purity::None) {
      function->operands.at(0) |= word(purity == Purity::Const ? Control::Const : Control::Pure);
    }
  }
}

} // namespace passproof::fuzz::spirv_edits
