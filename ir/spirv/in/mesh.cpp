#include "passproof/ir/spirv/in/mesh.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

Inst* sizeVariable(Stage& stage, Module& module) {
  Inst* type = vectorType(u32Type(module), 2);
  if (stage.meshSize == nullptr)
    stage.meshSize =
        makeGlobal(module, "mesh.size", ptrType(type, Space::Private), zeroConst(type));
  return stage.meshSize;
}

} // namespace

Inst* readBuiltIn(Builder& builder, spv::BuiltIn builtIn, Inst* type) {
  Module& module = builder.module();
  Inst* input = makeGlobal(module, "builtin." + nameOf(builtIn), ptrType(type, Space::Input));
  input->decorate(Op::Builtin, {module.string(nameOf(builtIn))});
  return builder.load(input);
}

Inst* isFirstInvocation(Builder& builder) {
  Inst* word = u32Type(builder.module());
  return builder.compute(
      Op::Eq, {readBuiltIn(builder, spv::BuiltIn::LocalInvocationIndex, word), literal(word, 0)});
}

void setMeshSize(Stage& stage, Builder& builder, Inst* vertices, Inst* primitives) {
  // All invocations must get here together, and before any of them writes an output.
  outside::emitBarrier(builder, outside::Quiet{"mesh size"},
                       static_cast<std::uint64_t>(spv::MemorySemanticsMask::WorkgroupMemory));
  // Neither may pass the shader's maximum.
  outside::emitQuiet(builder, "mesh size", {vertices, primitives});
  Inst* size = sizeVariable(stage, builder.module());
  Inst* word = u32Type(builder.module());
  builder.store(size,
                builder.construct(pointeeOf(size->type()), {builder.bitcast(word, vertices),
                                                            builder.bitcast(word, primitives)}));
}

Visible visibleMesh(Stage& stage, Builder& builder) {
  Module& module = builder.module();
  Inst* none = u32Const(module, 0);
  Inst* size = builder.load(sizeVariable(stage, module));
  Inst* primitives = builder.select(isFirstInvocation(builder),
                                    builder.extract(size, {u32Const(module, 1)}), none);
  giveBuiltIn(builder, "MeshPrimitives", primitives);
  return {.vertices = builder.select(builder.compute(Op::Eq, {primitives, none}), none,
                                     builder.extract(size, {none})),
          .primitives = primitives};
}

void giveBuiltIn(Builder& builder, const std::string& name, Inst* value) {
  Module& module = builder.module();
  Inst* output = makeGlobal(module, name, ptrType(value->type(), Space::Output));
  output->decorate(Op::Builtin, {module.string(name)});
  builder.store(output, value);
}

} // namespace passproof::ir::spirv
