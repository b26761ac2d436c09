#pragma once

#include <array>

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/definitions.h"

namespace passproof::ir::spirv {

/// The decorations of a stage input or output, or of a member of one, that say where it lies.
inline constexpr std::array kPlacingDecorations = {
    spv::Decoration::BuiltIn, spv::Decoration::Location, spv::Decoration::Component,
    spv::Decoration::Index};

/// Those that matter only to the rest of the pipeline. They become contracts.
inline constexpr std::array kPipelineDecorations = {
    spv::Decoration::Flat,      spv::Decoration::NoPerspective,   spv::Decoration::Centroid,
    spv::Decoration::Sample,    spv::Decoration::Invariant,       spv::Decoration::PerVertexKHR,
    spv::Decoration::XfbBuffer, spv::Decoration::XfbStride,       spv::Decoration::Offset,
    spv::Decoration::Stream,    spv::Decoration::PerPrimitiveEXT, spv::Decoration::Patch};

/// In a graphics module, `Input` and `Output` variables are private ones, however they are nested
/// or packed. This fills `wrapper`: it sets them from one `input` global for each location or
/// built-in, calls `body`, and sets the `output` globals likewise. Import all functions first.
void wrapEntry(Definitions& definitions, Stage& stage, Inst* wrapper, Inst* body);

/// The global variables that an entry point may use, and that have been imported.
std::vector<const Instruction*> variablesOf(const Definitions& definitions, const Stage& stage);
/// Whether anything may write through a pointer, to the member with this key if there is one.
bool mayWrite(const Inst& pointer, const Inst* key);
/// Adds a barrier after which all the workgroup has written to its outputs can be read.
void waitForOutputs(Builder& builder);

} // namespace passproof::ir::spirv
