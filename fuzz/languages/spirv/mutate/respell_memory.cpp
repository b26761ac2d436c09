// Other spellings of variables, pointers and accesses.

#include <algorithm>

#include "passproof/fuzz/languages/spirv/mutate/edits.h"
#include "passproof/ir/spirv/out/writer.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using ir::spirv::word;
using spv::Op;
using spv::StorageClass;

/// From this version on, an entry point lists all its globals, and there is no `BufferBlock`.
constexpr std::uint32_t kVersion14 = 0x10400;

bool isAccessChain(const Instruction& instruction) {
  return instruction.is(Op::OpAccessChain) || instruction.is(Op::OpInBoundsAccessChain);
}

bool isPlainAccess(const Instruction& access) {
  return (access.is(Op::OpLoad) && access.operands.size() == 1) ||
         (access.is(Op::OpStore) && access.operands.size() == 2);
}

bool isLocalVariable(const Instruction& variable) {
  return variable.is(Op::OpVariable) && variable.operands.at(0) == word(StorageClass::Function);
}

bool mentions(const Instruction& user, Id id) {
  return !user.erased && !user.isAnnotation() && std::ranges::count(user.operands, id) != 0 &&
         (user.opaque || user.idSlots.empty() || std::ranges::count(user.ids(), id) != 0);
}

/// The indices of a variable and of the chains into it. None if one is put to any other use than
/// an access.
std::vector<std::size_t> pointersInto(const Module& module, std::size_t variable) {
  std::vector<std::size_t> pointers{variable};
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    const Id pointer = module.all[pointers[next]].result;
    for (std::size_t at = pointers[next]; !module.all[at].is(Op::OpFunctionEnd); ++at) {
      const Instruction& user = module.all[at];
      if (!mentions(user, pointer) || user.is(Op::OpLoad) || user.is(Op::OpCopyMemory)) continue;
      if (user.is(Op::OpStore) && user.operands.at(1) != pointer) continue;
      if (!isAccessChain(user)) return {};
      pointers.push_back(at);
    }
  }
  return pointers;
}

bool hasOneInvocation(const Module& module) {
  const auto count = [&](const auto& matches) {
    return std::ranges::count_if(module.all, matches);
  };
  const Words one{word(spv::ExecutionMode::LocalSize), 1, 1, 1};
  return count([](const Instruction& entry) { return entry.is(Op::OpEntryPoint); }) ==
         count([&](const Instruction& mode) {
           return mode.is(Op::OpExecutionMode) &&
                  std::equal(one.begin(), one.end(), mode.operands.begin() + 1,
                             mode.operands.end());
         });
}

void splitAccessChain(Editor& editor) {
  Instruction& chain = editor.current();
  const Id base = chain.operands.at(0);
  const auto end = chain.operands.begin() + 1 + editor.source.below(chain.operands.size());
  Id type = editor.pointeeOf(base);
  for (auto step = chain.operands.begin() + 1; step != end; ++step) {
    type = editor.memberType(type, word(editor.lanesOf(*step).value_or(Lanes{0}).front()));
  }
  const Id pointer = editor.pointerType(editor.storageOf(base), type);
  const Id start = editor.emit(Op::OpAccessChain, pointer, {chain.operands.begin(), end});
  chain.operands.erase(chain.operands.begin() + 1, end);
  chain.operands[0] = start;
}

} // namespace

void respellAccessChain(Editor& editor) {
  Instruction& chain = editor.current();
  if (!isAccessChain(chain) || !editor.isData(editor.pointeeOf(chain.result)) ||
      editor.isDecorated(chain.result)) {
    return;
  }
  if (editor.source.percent(15)) chain.op = Op::OpInBoundsAccessChain;
  if (editor.source.percent(50)) return splitAccessChain(editor);
  for (Id& step : std::span(chain.operands).subspan(1)) {
    const Number number = editor.numberOf(editor.typeOf(step)).value();
    if (editor.source.percent(50)) step = editor.cast(step, number.flipped());
  }
}

/// A store of what has just been loaded.
void copyMemory(Editor& editor) {
  const Instruction store = editor.current();
  if (!store.is(Op::OpStore) || !isPlainAccess(store)) return;
  std::size_t at = editor.index() - 1;
  while (isAccessChain(editor.module.all[at])) --at;
  const Instruction& load = editor.module.all[at];
  if (load.is(Op::OpLoad) && isPlainAccess(load) && load.result == store.operands[1] &&
      load.operands[0] != store.operands[0] && editor.isData(load.type)) {
    editor.become(Op::OpCopyMemory, {store.operands[0], load.operands[0]});
  }
}

/// A constant that is stored before anything else happens to a variable becomes its first value.
void useInitializer(Editor& editor) {
  Instruction& variable = editor.current();
  if (!isLocalVariable(variable) || variable.operands.size() != 1) return;
  std::size_t at = editor.index();
  const Module& module = editor.module;
  while (!module.all[at].isTerminator() && !mentions(module.all[at], variable.result)) ++at;
  Instruction& store = editor.module.all[at];
  if (!store.is(Op::OpStore) || !isPlainAccess(store)) return;
  const Op value = module.definition(store.operands[1]).op;
  if (value < Op::OpConstantTrue || value > Op::OpConstantNull) return;
  variable.operands.push_back(store.operands[1]);
  store.erased = true;
}

/// Nothing recurses, so a variable with no first value may as well outlive its function.
void makeVariableGlobal(Editor& editor) {
  Module& module = editor.module;
  Instruction& variable = editor.current();
  if (!isLocalVariable(variable) || variable.operands.size() != 1 ||
      !editor.isData(editor.pointeeOf(variable.result))) {
    return;
  }
  const std::vector<std::size_t> pointers = pointersInto(module, editor.index());
  if (pointers.empty()) return;
  const bool isShared = editor.source.percent(25) && hasOneInvocation(module);
  const StorageClass storage = isShared ? StorageClass::Workgroup : StorageClass::Private;
  for (const std::size_t at : pointers) {
    module.all[at].type = editor.pointerType(storage, editor.pointeeOf(module.all[at].result));
  }
  variable.erased = true;
  module.append({Op::OpVariable, variable.type, variable.result, {word(storage)}});
  if (module.version() < kVersion14) return;
  for (Instruction& entry : module.all) {
    if (entry.is(Op::OpEntryPoint)) entry.operands.push_back(variable.result);
  }
}

void spillOperand(Editor& editor) {
  const std::vector<std::size_t> slots = editor.dataSlots();
  if (slots.empty()) return;
  Id& operand = editor.current().operands[editor.source.pick(slots)];
  const Id type = editor.typeOf(operand);
  // A composite may have a layout, which a local variable must not.
  if (!editor.numberOf(type)) return;
  std::size_t label = editor.module.enclosing(editor.index(), Op::OpFunction);
  while (!editor.module.all[label].is(Op::OpLabel)) ++label;
  const Id pointer = editor.pointerType(StorageClass::Function, type);
  const Id variable = editor.module.newId();
  editor.module.insertFirst(label + 1,
                            {Op::OpVariable, pointer, variable, {word(StorageClass::Function)}});
  editor.add(Op::OpStore, {variable, operand});
  operand = editor.emit(Op::OpLoad, type, {variable});
}

/// An access to a part of a variable goes through all of it.
void accessWhole(Editor& editor) {
  const Instruction access = editor.current();
  if (!isPlainAccess(access)) return;
  const Instruction& chain = editor.module.definition(access.operands[0]);
  if (!isAccessChain(chain) || chain.operands.size() < 2) return;
  const Id base = chain.operands[0];
  const Id type = editor.pointeeOf(base);
  const StorageClass storage = editor.storageOf(base);
  if ((storage != StorageClass::Function && storage != StorageClass::Private) ||
      !editor.isData(type)) {
    return;
  }
  Words operands;
  for (const Id step : std::span(chain.operands).subspan(1)) {
    const std::optional<Lanes> known = editor.lanesOf(step);
    if (!known) return;
    operands.push_back(word(known->front()));
  }
  operands.insert(operands.begin(), editor.emit(Op::OpLoad, type, {base}));
  if (access.is(Op::OpLoad)) return editor.become(Op::OpCompositeExtract, operands);
  operands.insert(operands.begin(), access.operands[1]);
  editor.become(Op::OpStore, {base, editor.emit(Op::OpCompositeInsert, type, operands)});
}

/// Storage buffers as Vulkan 1.0 has them. It acts once, at the memory model.
void useBufferBlocks(Editor& editor) {
  Module& module = editor.module;
  // Narrow types have a capability for each storage class.
  const auto forbids = [](const Instruction& other) {
    return other.is(Op::OpCapability) &&
           other.operands.at(0) > word(spv::Capability::MultiViewport);
  };
  if (!editor.current().is(Op::OpMemoryModel) || module.version() >= kVersion14 ||
      std::ranges::any_of(module.all, forbids)) {
    return;
  }
  Words blocks;
  for (Instruction& other : module.all) {
    const bool hasStorage = other.is(Op::OpVariable) || other.is(Op::OpTypePointer);
    if (!hasStorage || other.operands.at(0) != word(StorageClass::StorageBuffer)) continue;
    other.operands[0] = word(StorageClass::Uniform);
    if (other.is(Op::OpTypePointer)) blocks.push_back(other.operands.at(1));
  }
  for (Instruction& other : module.all) {
    if (other.is(Op::OpDecorate) && other.operands.at(1) == word(spv::Decoration::Block) &&
        std::ranges::count(blocks, other.operands[0]) != 0) {
      other.operands[1] = word(spv::Decoration::BufferBlock);
    }
  }
}

} // namespace passproof::fuzz::spirv_edits
