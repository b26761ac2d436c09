#pragma once

#include <string_view>

namespace passproof::ir::outside {

// The subjects and words of an entry point's contracts that a run heeds. Any other is only
// compared.

/// Without this subject the model is GLSL450.
inline constexpr const char* kMemoryModelSubject = "memory model";
inline constexpr const char* kVulkanModel = "Vulkan";
/// Of a fragment shader: whether it runs once for each sample, or once for each pixel.
inline constexpr const char* kShadingSubject = "shading";
inline constexpr const char* kPerSample = "per sample";
inline constexpr const char* kPerPixel = "per pixel";
/// Among the words of a binding: it is an array whose length the shader does not state.
inline constexpr const char* kUnsizedWord = "unsized";

/// The stages besides `compute` whose invocations come in workgroups.
inline constexpr const char* kControlStage = "tessellation-control";
inline constexpr const char* kTaskStage = "task";
inline constexpr const char* kMeshStage = "mesh";
/// A built-in input that picks an invocation's own record in a buffer of ray payloads.
inline constexpr const char* kRecordIndex = "RecordIndex";

/// A contract's text is words, such as the names of SPIR-V's decorations and execution modes.
bool hasWord(std::string_view text, std::string_view word);

} // namespace passproof::ir::outside
