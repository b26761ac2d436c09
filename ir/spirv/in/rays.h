#pragma once

#include <vector>

#include "passproof/ir/builder.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/spirv/in/models.h"

// What the instructions of ray-tracing shaders mean, whichever language they come from.

namespace passproof::ir::spirv {

/// Traces a ray, or calls a callable shader. The operands are SPIR-V's, but for the payload.
void callShader(Builder& builder, outside::Handover kind, std::vector<Inst*> operands,
                Inst* payload);
/// Gives whether the hit was accepted.
Inst* reportHit(Stage& stage, Builder& builder, Inst* distance, Inst* kind);
/// An ignored hit is a discarded one. A ray that is ended has one more effect.
void endHit(Stage& stage, Builder& builder, bool endsRay);

} // namespace passproof::ir::spirv
