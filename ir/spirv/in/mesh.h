#pragma once

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/models.h"

namespace passproof::ir::spirv {

/// Reads a built-in scalar, whether or not the shader declares it.
Inst* readBuiltIn(Builder& builder, spv::BuiltIn builtIn, Inst* type);
/// The counts of a task or mesh shader are those of the workgroup's first invocation.
Inst* isFirstInvocation(Builder& builder);

/// `OpSetMeshOutputsEXT`.
void setMeshSize(Stage& stage, Builder& builder, Inst* vertices, Inst* primitives);

/// How many of a shader's vertices and primitives reach the next stage. Null stands for all.
struct Visible {
  Inst* vertices = nullptr;
  Inst* primitives = nullptr;
};

/// At the end of a mesh shader. It makes the number of primitives an output.
Visible visibleMesh(Stage& stage, Builder& builder);
/// Gives the outside a value under the name of a built-in.
void giveBuiltIn(Builder& builder, const std::string& name, Inst* value);

} // namespace passproof::ir::spirv
