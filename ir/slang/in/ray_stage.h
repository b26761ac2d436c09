#pragma once

#include <map>
#include <vector>

#include "passproof/ir/slang/in/values.h"
#include "passproof/ir/spirv/in/records.h"

namespace passproof::ir::slang::in {

/// What a ray-tracing entry point is given by other shaders, and gives back.
class RayStage {
public:
  RayStage(Context& context, spv::ExecutionModel model)
      : context_(context), stage_{.model = model} {}

  /// The variable for a payload or for the attributes of a hit; unset for any other parameter.
  std::optional<Value> variableFor(const Node& parameter, const Type& type);
  /// The static in which an intersection shader leaves the attributes of a hit.
  void addAttributes(const Value& variable);
  /// How far the ray reaches, which each accepted hit shortens.
  Inst* reach();
  Inst* reportHit(Builder& builder, Inst* distance, Inst* kind);
  void endHit(Builder& builder, bool endsRay);
  /// At the end of the entry point, whose first block this is.
  void finish(Builder& builder, Inst* start);

private:
  Context& context_;
  spirv::Stage stage_;
  std::vector<spirv::Record> records_;
  std::map<const Node*, Value> variables_;
  Inst* reach_ = nullptr;
};

} // namespace passproof::ir::slang::in
