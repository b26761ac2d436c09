#include "passproof/fuzz/generator/workgroup/workgroup.h"

#include "passproof/fuzz/generator/program.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/types.h"
#include <algorithm>

namespace passproof::fuzz::generator {
namespace {

using Layout = Region::Layout;

Inst* builtinInput(ir::Module& module, const char* name, Inst* type) {
  if (Inst* known = module.find(name)) return known;
  Inst* input = ir::makeGlobal(module, name, ir::ptrType(type, ir::Space::Input));
  input->decorate(Op::Builtin, {module.string(name)});
  return input;
}

Inst* contentsFor(Program& program, Layout layout) {
  ir::Module& module = program.module;
  const std::uint32_t size = program.workgroup.size;
  Inst* word = ir::u32Type(module);
  switch (layout) {
  case Layout::Words: return ir::arrayType(word, size);
  case Layout::Lanes: return ir::arrayType(ir::vectorType(word, 2), size / 2);
  case Layout::Field: {
    Inst* type = ir::makeStruct(program.top(), program.freshName("S"));
    for (Inst* field : {word, ir::arrayType(word, size)}) {
      ir::addField(type, ir::makeKey(module, program.freshName("m")), field);
    }
    return type;
  }
  case Layout::Buffer: return ir::unsizedType(word);
  case Layout::Single: break;
  }
  return word;
}

Region makeRegion(Program& program, ByteSource& source, Layout layout) {
  using ir::outside::Sharing;
  Inst* contents = contentsFor(program, layout);
  if (layout != Layout::Buffer) {
    return {layout, ir::makeGlobal(program.module, program.freshName("shared"),
                                   ir::ptrType(contents, ir::Space::Workgroup))};
  }
  // `Coherent`, which is all that the older model has, names no scope.
  const bool isNarrow = program.workgroup.hasVulkanModel && source.percent(50);
  return {layout, program.addBuffer("exchange", contents, 2),
          isNarrow ? Sharing::Workgroup : Sharing::Device};
}

} // namespace

void addWorkgroup(Program& program, ByteSource& source) {
  Workgroup& workgroup = program.workgroup;
  // A run takes time for each invocation.
  workgroup.size = source.pick({4U, 4U, 4U, 4U, 8U, 8U, 12U, kLargestWorkgroup});

  workgroup.hasVulkanModel = source.percent(20);
  workgroup.usesAtomics = source.percent(50);
  workgroup.usesSubgroups = source.percent(50);
  // Devices differ in whether a subgroup spans rows, and one that does not may have half a quad.
  workgroup.rows = !workgroup.usesSubgroups && source.percent(40) ? 2 : 1;

  const Layout first = source.pick({Layout::Words, Layout::Words, Layout::Lanes, Layout::Field});
  workgroup.regions.push_back(makeRegion(program, source, first));
  for (const Layout layout : {Layout::Buffer, Layout::Single}) {
    if (source.percent(40)) workgroup.regions.push_back(makeRegion(program, source, layout));
  }
  if (workgroup.usesAtomics) {
    workgroup.totals =
        program.addBuffer("totals", ir::arrayType(ir::u32Type(program.module), kTotalWords), 3);
  }
}

void describeWorkgroup(const Program& program, Inst* entry) {
  ir::Module& module = program.module;
  const Workgroup& workgroup = program.workgroup;
  entry->decoration(Op::EntryPoint)
      ->setOperands({ir::u32Const(module, workgroup.size / workgroup.rows),
                     ir::u32Const(module, workgroup.rows), ir::u32Const(module, 1)});
  const auto addContract = [&](const char* subject, const char* text) {
    entry->decorate(Op::Contract, {module.string(subject), module.string(text)});
  };
  if (workgroup.hasVulkanModel) {
    addContract(ir::outside::kMemoryModelSubject, ir::outside::kVulkanModel);
  } else if (std::ranges::count(workgroup.regions, Layout::Buffer, &Region::layout) != 0) {
    // As SPIR-V will say of it.
    addContract("0.2", "coherent buffer");
  }
}

Inst* builtinWord(ir::Builder& builder, const char* name) {
  return builder.load(builtinInput(builder.module(), name, ir::u32Type(builder.module())));
}

Inst* builtinAxis(ir::Builder& builder, const char* name, std::uint32_t axis) {
  ir::Module& module = builder.module();
  Inst* input = builtinInput(module, name, ir::vectorType(ir::u32Type(module), 3));
  return builder.load(builder.address(input, {ir::u32Const(module, axis)}));
}

Inst* placeInDispatch(const Workgroup& workgroup, ir::Builder& builder) {
  Inst* column = builtinAxis(builder, "GlobalInvocationId", 0);
  if (workgroup.rows == 1) return column;
  Inst* first = builder.compute(Op::Mul, {column, ir::u32Const(builder.module(), workgroup.rows)});
  return builder.compute(Op::Add, {first, builtinAxis(builder, "GlobalInvocationId", 1)});
}

} // namespace passproof::fuzz::generator
