#include "passproof/ir/spirv/in/models.h"

#include <algorithm>

#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/spirv/names.h"

namespace passproof::ir::spirv {

using Model = spv::ExecutionModel;

std::string stageNameOf(const Instruction& entry) {
  const auto model = static_cast<Model>(entry[0]);
  switch (model) {
  case Model::Vertex: return "vertex";
  case Model::TessellationControl: return outside::kControlStage;
  case Model::TessellationEvaluation: return "tessellation-evaluation";
  case Model::Geometry: return "geometry";
  case Model::Fragment: return "fragment";
  case Model::GLCompute: return "compute";
  case Model::TaskEXT: return outside::kTaskStage;
  case Model::MeshEXT: return outside::kMeshStage;
  case Model::RayGenerationKHR: return "ray-generation";
  case Model::IntersectionKHR: return "intersection";
  case Model::AnyHitKHR: return "any-hit";
  case Model::ClosestHitKHR: return "closest-hit";
  case Model::MissKHR: return "miss";
  case Model::CallableKHR: return "callable";
  default: refuse(entry, "execution model " + nameOf(model));
  }
}

bool hasWorkgroups(Model model) {
  return model == Model::GLCompute || model == Model::TaskEXT || sharesOutputs(model);
}

bool isOfRays(Model model) {
  return model >= Model::RayGenerationKHR && model <= Model::CallableKHR;
}

bool sharesOutputs(Model model) {
  return model == Model::TessellationControl || model == Model::MeshEXT;
}

bool needsOwnFunctions(Model model) {
  return model != Model::Vertex && model != Model::Fragment && model != Model::GLCompute;
}

Space spaceFor(const Index& index, const Instruction& source, spv::StorageClass storage) {
  using enum spv::StorageClass;
  switch (storage) {
  case Function: return Space::Function;
  case Workgroup: return Space::Workgroup;
  case StorageBuffer:
  case ShaderRecordBufferKHR: return Space::Storage;
  case Uniform: return Space::Uniform;
  case PushConstant: return Space::Push;
  // `wrapEntry` copies these in and out.
  case Private:
  case RayPayloadKHR:
  case IncomingRayPayloadKHR:
  case CallableDataKHR:
  case IncomingCallableDataKHR:
  case HitAttributeKHR: return Space::Private;
  case Input: return index.hasGraphics() ? Space::Private : Space::Input;
  case Output:
    if (!index.hasGraphics()) break;
    return index.hasStage(Model::TessellationControl) || index.hasStage(Model::MeshEXT)
               ? Space::Workgroup
               : Space::Private;
  case TaskPayloadWorkgroupEXT:
    if (!index.hasStage(Model::TaskEXT)) return Space::Storage;
    if (!index.hasStage(Model::MeshEXT)) return Space::Workgroup;
    refuse(source, "a payload in a module with both a task and a mesh shader");
  default: break;
  }
  refuse(source, "storage class " + nameOf(storage));
}

} // namespace passproof::ir::spirv
