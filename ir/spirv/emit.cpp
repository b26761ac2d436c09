#include "passproof/ir/spirv/emit.h"

#include <algorithm>

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/spirv/out/function.h"
#include "passproof/ir/spirv/out/invocations.h"
#include "passproof/ir/spirv/out/legalize.h"
#include "passproof/ir/spirv/out/reach.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// SPIR-V lets nothing call an entry point, so callers get a copy.
void separateFromCallers(Inst* entry) {
  if (!entry->isUsed()) return;
  Module& module = entry->module();
  Inst* copy = Cloner(module).clone(*entry, after(entry));
  module.erase(copy->decoration(Op::EntryPoint));
  module.replaceUses(entry, copy);
}

bool wantsVulkanModel(const Inst* entry) {
  return contractSays(*entry, outside::kMemoryModelSubject, outside::kVulkanModel);
}

void chooseMemoryModel(Writer& writer, InstSpan entries) {
  if (wantsVulkanModel(entries.front())) writer.useVulkanModel();
  for (const Inst* entry : entries) {
    if (wantsVulkanModel(entry) != writer.hasVulkanModel())
      cannotEmit("a second memory model", *entry);
  }
}

void writeWorkgroupSize(Declarations& declarations, Id id, const Inst& entry, bool isAlone) {
  Writer& writer = declarations.writer();
  const std::vector<Inst*> sizes = entry.decoration(Op::EntryPoint)->operands();
  Words mode{id, word(spv::ExecutionMode::LocalSize), 1, 1, 1};
  bool isKnown = true;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const std::optional<std::uint64_t> size = literalBits(*sizes[axis]);
    isKnown = isKnown && size;
    mode[2 + axis] = word(size.value_or(1));
  }
  append(writer.section(Writer::Section::Modes), spv::Op::OpExecutionMode, mode);
  if (isKnown) return;

  // Before Vulkan 1.3 the only other way is one constant for the whole module.
  if (!isAlone) cannotEmit("a specialised workgroup size beside other entry points", entry);
  Words ids;
  for (Inst* size : sizes) ids.push_back(declarations.constant(size));
  ids.resize(3, declarations.constant(literal(sizes.front()->type(), 1)));
  const Id type = declarations.type(vectorType(sizes.front()->type(), 3));
  writer.decorate(writer.declare(spv::Op::OpSpecConstantComposite, type, ids),
                  spv::Decoration::BuiltIn, {word(spv::BuiltIn::WorkgroupSize)});
}

void writeEntryPoint(Declarations& declarations, Id id, const Inst& entry, const Reach& reach) {
  Words operands = withString({word(spv::ExecutionModel::GLCompute), id}, entry.name());
  unsigned pushBlocks = 0;
  for (Inst* global : reach.globals) {
    const Pointer& pointer = declarations.global(global);
    if (pointer.space == Space::Input) operands.push_back(pointer.base);
    if (pointer.space == Space::Push && ++pushBlocks > 1)
      cannotEmit("a second push constant block", *global);
  }
  append(declarations.writer().section(Writer::Section::EntryPoints), spv::Op::OpEntryPoint,
         operands);
}

} // namespace

std::vector<std::uint32_t> emit(const Module& module) {
  const Module copy = cloneModule(module);
  std::vector<Inst*> entries = copy.roots();
  std::erase_if(entries,
                [](const Inst* func) { return func->decoration(Op::EntryPoint) == nullptr; });
  if (entries.empty())
    throw Unsupported("SPIR-V needs an entry point, and no function has `[entry]`");
  for (Inst* entry : entries) separateFromCallers(entry);

  Writer writer;
  chooseMemoryModel(writer, entries);
  Declarations declarations(writer);
  FunctionIds functions;
  for (Inst* entry : entries) {
    const Reach reach = reachOf(entry);
    for (Inst* func : reach.funcs) {
      if (functions.contains(func)) continue;
      functions.emplace(func, writer.newId());
      legalizeControl(func);
      legalizeOperations(func);
      writeFunction(declarations, functions, *func);
    }
    writeEntryPoint(declarations, functions.at(entry), *entry, reach);
    writeWorkgroupSize(declarations, functions.at(entry), *entry, entries.size() == 1);
  }
  return writer.finish();
}

} // namespace passproof::ir::spirv
