// Buffers that are reached through an address, or picked from an array.

#include "passproof/fuzz/languages/spirv/mutate/additions/additions.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::fuzz::spirv_edits {

using ir::spirv::word;
using spv::Op;
using spv::StorageClass;

/// The addresses are push constants, and `main` keeps them in variables.
void addPhysicalBuffers(Host& host) {
  Editor& editor = host.editor;
  host.require(spv::Capability::PhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer");
  for (Instruction& model : editor.module.all) {
    if (model.is(Op::OpMemoryModel))
      model.operands.at(0) = word(spv::AddressingModel::PhysicalStorageBuffer64);
  }
  const Id address =
      editor.pointerType(StorageClass::PhysicalStorageBuffer, host.blockOf({host.arrayOf({}, 0)}));
  const bool isRestricted = editor.source.percent(35);
  // Through two that overlap, one invocation could reach the words of another.
  Words locals(host.hasOneInvocation() || isRestricted ? 2 : 1);
  const Id push =
      host.variable(StorageClass::PushConstant, host.blockOf(Words(locals.size(), address)));

  host.writeAtStart();
  for (std::uint32_t member = 0; member < locals.size(); ++member) {
    locals[member] = host.local(address);
    host.decorate(locals[member], isRestricted ? spv::Decoration::RestrictPointer
                                               : spv::Decoration::AliasedPointer);
    const Id field =
        editor.emit(Op::OpAccessChain, editor.pointerType(StorageClass::PushConstant, address),
                    {push, host.constant(member)});
    editor.add(Op::OpStore, {locals[member], editor.emit(Op::OpLoad, address, {field})});
  }

  const Id pointer = editor.pointerType(StorageClass::PhysicalStorageBuffer, editor.type({}));
  const auto ownWord = [&] {
    const Id block = editor.emit(Op::OpLoad, address, {editor.source.pick(locals)});
    return editor.emit(Op::OpAccessChain, pointer, {block, host.constant(0), host.ownIndex()});
  };
  const std::uint32_t aligned = word(spv::MemoryAccessMask::Aligned);
  host.atStores(true, [&](Id& stored) {
    const Id watched = ownWord();
    const Id old = editor.emit(Op::OpLoad, Number(), {watched, aligned, 4});
    host.perhapsGuarded(stored, [&] { editor.add(Op::OpStore, {ownWord(), stored, aligned, 4}); });
    const Id change =
        host.compute(Op::OpISub, editor.emit(Op::OpLoad, Number(), {watched, aligned, 4}), old);
    stored = host.compute(Op::OpIAdd, stored, change);
  });
}

void addArrayOfBuffers(Host& host) {
  Editor& editor = host.editor;
  editor.require(spv::Capability::StorageBufferArrayNonUniformIndexing);
  host.require(spv::Capability::ShaderNonUniform, "SPV_EXT_descriptor_indexing");
  const Id block = host.blockOf({host.arrayOf({}, 4)});
  const Id buffers = host.resource(
      StorageClass::StorageBuffer,
      editor.module.append({.op = Op::OpTypeArray, .operands = {block, host.constant(2)}}));
  const auto nonUniform = [&](Id id) {
    host.decorate(id, spv::Decoration::NonUniform);
    return id;
  };
  const auto chain = [&](Id type, Words operands) {
    return nonUniform(editor.emit(Op::OpAccessChain,
                                  editor.pointerType(StorageClass::StorageBuffer, type),
                                  std::move(operands)));
  };
  host.atStores(false, [&](Id& stored) {
    Words path{buffers,
               nonUniform(editor.emit(Op::OpCopyObject, Number(), {host.masked(stored, 1)}))};
    if (editor.source.percent(40)) path = {chain(block, path)};
    path.insert(path.end(), {host.constant(0), host.constant(editor.source.below(4))});
    const Id pointer = chain(editor.type({}), path);
    stored = host.compute(Op::OpIAdd, stored, editor.emit(Op::OpLoad, Number(), {pointer}));
  });
}

} // namespace passproof::fuzz::spirv_edits
