// The global variables of `Definitions`: buffers, descriptors, and the rest.

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/spirv/in/definitions.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/records.h"
#include "passproof/ir/spirv/in/stage.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

struct BindingPoint {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  [[nodiscard]] std::string key() const { return fmt::format("{}.{}", set, binding); }
};

BindingPoint bindingOf(const Index& index, const Instruction& variable) {
  const auto set = index.find(variable.result(), spv::Decoration::DescriptorSet);
  const auto binding = index.find(variable.result(), spv::Decoration::Binding);
  if (!set || !binding) refuse(variable, "a resource with no DescriptorSet or no Binding");
  return {*set, *binding};
}

} // namespace

Inst* Definitions::makeVariable(const Instruction& source) {
  using enum spv::Decoration;
  const Id id = source.result();
  const auto storage = static_cast<spv::StorageClass>(source[0]);
  if (const Instruction& declared = index_.definition(source.type());
      declared.is(spv::Op::OpTypePointer) && listsUnsizedBuffers(index_.definition(declared[1]))) {
    return makeBufferAddress(source);
  }
  Inst* pointer = type(source.type());
  if (storage == spv::StorageClass::UniformConstant) return makeDescriptor(source);
  if (!pointer->is(Op::PtrType)) refuse(source, "a result of the wrong type");
  Inst* initial = source.size() > 1 ? value(source[1]) : nullptr;
  Inst* global = makeGlobal(module_, index_.name(id), pointer, initial);
  const Space space = spaceOf(pointer);

  if (space == Space::Storage && storage != spv::StorageClass::StorageBuffer &&
      storage != spv::StorageClass::Uniform) {
    index_.allowOnly(id, {NonWritable, RelaxedPrecision});
    bindRecord(global, storage);
    global->decorate(Op::ReadOnly);
  } else if (isBuffer(space)) {
    bindBuffer(source, global);
  } else if (space == Space::Input) {
    index_.allowOnly(id, {BuiltIn, RelaxedPrecision, Volatile});
    const auto builtIn = index_.find(id, BuiltIn);
    if (!builtIn) refuse(source, "an input that is not built in");
    global->decorate(Op::Builtin, {module_.string(nameOf(static_cast<spv::BuiltIn>(*builtIn)))});
  } else if (storage == spv::StorageClass::Input || storage == spv::StorageClass::Output) {
    allowStaged(id, {RelaxedPrecision, Volatile});
    if (space == Space::Workgroup) shared_.emplace(source.offset(), global);
  } else if (space == Space::Private && storage != spv::StorageClass::Private) {
    index_.allowOnly(id, {RelaxedPrecision, Location});
  } else {
    // Such blocks all share their bytes.
    if (storage == spv::StorageClass::Workgroup &&
        index_.has(index_.definition(source.type())[1], Block)) {
      refuse(source, "a workgroup block with an explicit layout");
    }
    index_.allowOnly(id, {RelaxedPrecision, NonWritable, Aliased, Volatile});
    if (space == Space::Workgroup) shared_.emplace(source.offset(), global);
  }
  return global;
}

void Definitions::allowStaged(const Target& target, std::vector<spv::Decoration> handled) const {
  if (index_.hasGraphics()) {
    handled.insert(handled.end(), kPlacingDecorations.begin(), kPlacingDecorations.end());
    handled.insert(handled.end(), kPipelineDecorations.begin(), kPipelineDecorations.end());
  }
  index_.allowOnlyThese(target, handled);
}

bool Definitions::listsUnsizedBuffers(const Instruction& type) const {
  using enum spv::Op;
  if (!type.is(OpTypeArray) && !type.is(OpTypeRuntimeArray)) return false;
  const Instruction& block = index_.definition(type[0]);
  return block.is(OpTypeStruct) && block.size() != 0 &&
         index_.definition(block[block.size() - 1]).is(OpTypeRuntimeArray);
}

Inst* Definitions::makeBufferAddress(const Instruction& source) {
  using enum spv::Decoration;
  const Id id = source.result();
  index_.allowOnly(id, {DescriptorSet, Binding, NonWritable, Aliased});
  const BindingPoint point = bindingOf(index_, source);

  const Instruction& array = index_.definition(index_.definition(source.type())[1]);
  contracts_[point.key()].insert(kAddressedBuffers);
  if (isAnyPartMarked(index_, id, index_.definition(array[0]), Coherent)) {
    contracts_[point.key()].insert("coherent");
  }
  if (isAnyPartMarked(index_, id, index_.definition(array[0]), Aliased)) {
    contracts_[point.key()].insert("Aliased");
  }
  return buffersAt(module_, point.set, point.binding);
}

Inst* Definitions::makeDescriptor(const Instruction& source) {
  using enum spv::Decoration;
  const Id id = source.result();
  index_.allowOnly(
      id, {DescriptorSet, Binding, InputAttachmentIndex, NonWritable, Aliased, RelaxedPrecision});
  const BindingPoint point = bindingOf(index_, source);
  if (std::max(point.set, point.binding) > UINT16_MAX) refuse(source, "binding " + point.key());
  std::string text = "descriptor";
  for (const spv::Decoration kind :
       {Coherent, Aliased, NonWritable, NonReadable, RelaxedPrecision}) {
    if (index_.has(id, kind)) text += " " + nameOf(kind);
  }
  if (index_.definition(index_.definition(source.type())[1]).is(spv::Op::OpTypeRuntimeArray)) {
    text += std::string(" ") + outside::kUnsizedWord;
  }
  if (const auto attachment = index_.find(id, InputAttachmentIndex)) {
    text += fmt::format(" of attachment {}", *attachment);
  }
  contracts_[point.key()].insert(text);
  return descriptorAt(module_, point.set, point.binding);
}

void Definitions::bindBuffer(const Instruction& source, Inst* global) {
  using enum spv::Decoration;
  const Id id = source.result();
  index_.allowOnly(id, {DescriptorSet, Binding, NonWritable, Aliased, Volatile, RelaxedPrecision});
  const Id pointee = index_.definition(source.type())[1];
  const Instruction& block = innermostElement(pointee);
  if (!block.is(spv::Op::OpTypeStruct)) refuse(source, "a buffer that is no block");
  const Space space = spaceOf(global->type());
  if (space == Space::Push) return;

  const BindingPoint point = bindingOf(index_, source);
  global->decorate(Op::Binding, {u32Const(module_, point.set), u32Const(module_, point.binding)});
  std::string text = isAnyPartMarked(index_, id, block, Coherent) ? "coherent buffer" : "buffer";
  // The buffers of an array lie end to end, so the size of one must not change.
  if (block.result() != pointee) text += fmt::format(" array of {} members each", block.size());
  contracts_[point.key()].insert(text);
  if (space == Space::Uniform) {
    if (!type(pointee)->is(Op::UnsizedType)) return;
    global->setType(ptrType(type(pointee), Space::Storage));
  }

  bool readOnly = true;
  for (std::uint32_t position = 0; position < block.size(); ++position) {
    readOnly = readOnly && index_.has({block.result(), position}, NonWritable);
  }
  // NonWritable binds this shader alone. One that it calls may write, and a coherent load sees
  // that.
  const bool isCalledInto =
      (index_.hasVulkanModel() || isAnyPartMarked(index_, id, block, Coherent)) &&
      std::ranges::any_of(index_.entryPoints(), [](const Instruction* entry) {
        return isOfRays(static_cast<spv::ExecutionModel>((*entry)[0]));
      });
  if (space == Space::Uniform || (!isCalledInto && (readOnly || index_.has(id, NonWritable)))) {
    global->decorate(Op::ReadOnly);
  }
  if (isAnyPartMarked(index_, id, block, Aliased)) global->decorate(Op::Aliased);
}

const Instruction& Definitions::innermostElement(Id typeId) {
  // Importing the type first refuses one that contains itself.
  type(typeId);
  const Instruction* source = &index_.definition(typeId);
  while (source->is(spv::Op::OpTypeArray) || source->is(spv::Op::OpTypeRuntimeArray)) {
    source = &index_.definition((*source)[0]);
  }
  return *source;
}

bool Definitions::holdsNumbers(Id typeId) {
  using enum spv::Op;
  const Instruction* source = &index_.definition(typeId);
  if (source->is(OpTypePointer)) source = &index_.definition((*source)[1]);
  const spv::Op element = innermostElement(source->result()).opcode();
  return element != OpTypeImage && element != OpTypeSampler && element != OpTypeSampledImage;
}

Inst* Definitions::demotedFlag() {
  if (demoted_ == nullptr) {
    demoted_ = makeGlobal(module_, "demoted", ptrType(boolType(module_), Space::Private),
                          boolConst(module_, false));
  }
  return demoted_;
}

void Definitions::finish(InstSpan entries) {
  // Their order is all that tells apart those without a name.
  for (const auto& [offset, global] : shared_) global->moveTo(atEnd(module_.root()));
  for (const auto& [key, texts] : contracts_) {
    if (texts.contains(kAddressedBuffers) &&
        texts.size() > 1 + texts.count("coherent") + texts.count("Aliased")) {
      throw Unsupported("sized and unsized buffers in one array, at binding " + key);
    }
    std::string joined;
    for (const std::string& text : texts) joined += (joined.empty() ? "" : ", ") + text;
    // That is what a buffer is taken to be.
    if (joined == "buffer") continue;
    for (Inst* entry : entries) {
      entry->decorate(Op::Contract, {module_.string(key), module_.string(joined)});
    }
  }
}

} // namespace passproof::ir::spirv
