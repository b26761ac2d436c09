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

/// A contract's text is words, such as the names of SPIR-V's decorations and execution modes.
bool hasWord(std::string_view text, std::string_view word);

} // namespace passproof::ir::outside
