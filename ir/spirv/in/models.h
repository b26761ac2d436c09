#pragma once

#include <string>

#include "passproof/ir/module.h"
#include "passproof/ir/spirv/in/index.h"

// How the execution models differ.

namespace passproof::ir::spirv {

/// One entry point, as the functions under it need to know it.
struct Stage {
  const Instruction* entry = nullptr;
  spv::ExecutionModel model{};
  /// The operand of `OutputVertices`.
  std::uint32_t outputVertices = 0;
  /// How many vertices make one primitive of a geometry shader's output.
  std::uint32_t corners = 3;
  /// It tessellates quads or lines, where a place has two coordinates.
  bool hasFlatDomain = false;
  /// The numbers of vertices and primitives that a mesh shader has set. Null until it is needed.
  Inst* meshSize = nullptr;
  /// Reports a hit if it lies on the ray, and says whether it was accepted. Likewise null.
  Inst* report = nullptr;
  // These need all the variables that the shader uses, so they get their bodies last. Each is null
  // until something calls it.
  /// Gives the outside the shader's payload, or the attributes of a hit.
  Inst* handOver = nullptr;
  /// Takes a stream, and whether to emit a vertex or else to end a primitive.
  Inst* emit = nullptr;
};

/// As in the contract on `stage`. Throws `Unsupported` for a model that is not imported.
std::string stageNameOf(const Instruction& entry);
bool hasWorkgroups(spv::ExecutionModel model);
bool isOfRays(spv::ExecutionModel model);
/// Whether its outputs belong to the whole workgroup.
bool sharesOutputs(spv::ExecutionModel model);
/// Whether its functions may call those of its `Stage`, and so cannot serve another entry point.
bool needsOwnFunctions(spv::ExecutionModel model);
/// Throws `Unsupported` for a storage class that is not imported.
Space spaceFor(const Index& index, const Instruction& source, spv::StorageClass storage);

} // namespace passproof::ir::spirv
