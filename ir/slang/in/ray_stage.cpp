
#include "passproof/ir/slang/in/ray_stage.h"

#include "passproof/ir/slang/in/reflection.h"
#include "passproof/ir/spirv/in/mesh.h"
#include "passproof/ir/spirv/in/rays.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {

std::optional<Value> RayStage::variableFor(const Node& parameter, const Type& type) {
  using enum spv::StorageClass;
  if (const auto known = variables_.find(&parameter); known != variables_.end())
    return known->second;
  for (const auto& [category, storage] : {std::pair(Category::RayPayload, IncomingRayPayloadKHR),
                                          {Category::HitAttributes, HitAttributeKHR},
                                          {Category::CallablePayload, IncomingCallableDataKHR}}) {
    if (!offsetIn(layoutOf(parameter), category)) continue;
    if (type.ir == nullptr || type.holdsHandles || holdsTags(type))
      refuse(parameter, "a payload of type " + type.term->describe());
    if (std::ranges::count(records_, storage, &spirv::Record::storage) != 0)
      refuse(parameter, "a second payload");
    Inst* variable =
        makeGlobal(context_.module, parameter.sourceName(), ptrType(type.ir, Space::Private));
    records_.push_back({variable, storage});
    return variables_[&parameter] = {&context_.types.pointerTo(type), variable};
  }
  return std::nullopt;
}

void RayStage::addAttributes(const Value& variable) {
  if (!records_.empty()) throw Unsupported("hits with attributes of several types");
  records_.push_back({variable.inst, spv::StorageClass::HitAttributeKHR});
}

Inst* RayStage::reach() {
  if (reach_ == nullptr) {
    reach_ = makeGlobal(context_.module, "reach",
                        ptrType(floatType(context_.module, 32), Space::Private));
  }
  return reach_;
}

Inst* RayStage::reportHit(Builder& builder, Inst* distance, Inst* kind) {
  Inst* isAccepted = spirv::reportHit(stage_, builder, distance, kind);
  builder.store(reach(), builder.select(isAccepted, distance, builder.load(reach())));
  return isAccepted;
}

void RayStage::endHit(Builder& builder, bool endsRay) {
  spirv::endHit(stage_, builder, endsRay);
}

void RayStage::finish(Builder& builder, Inst* start) {
  if (stage_.model != spv::ExecutionModel::IntersectionKHR) spirv::handOverRecords(stage_, builder);
  Builder first(atStart(start));
  if (reach_ != nullptr) {
    first.store(reach_,
                spirv::readBuiltIn(first, spv::BuiltIn::RayTmaxKHR, pointeeOf(reach_->type())));
  }
  spirv::receiveRecords(records_, stage_, first);
}

} // namespace passproof::ir::slang::in
