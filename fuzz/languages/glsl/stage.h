#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace passproof::fuzz::glsl {

/// glslang's name for a stage, which is also the usual extension of its files.
struct Stage {
  std::string_view name;
  /// As `#pragma shader_stage` has it.
  std::string_view pragma;
  /// SPIR-V's `ExecutionModel`.
  unsigned model;
};

inline constexpr auto kStages = std::to_array<Stage>({
    {"vert", "vertex", 0},
    {"tesc", "tesscontrol", 1},
    {"tese", "tesseval", 2},
    {"geom", "geometry", 3},
    {"frag", "fragment", 4},
    {"comp", "compute", 5},
    {"rgen", "raygen", 5313},
    {"rint", "intersect", 5314},
    {"rahit", "anyhit", 5315},
    {"rchit", "closest", 5316},
    {"rmiss", "miss", 5317},
    {"rcall", "callable", 5318},
    {"task", "task", 5364},
    {"mesh", "mesh", 5365},
});

/// From a name such as `blur.comp` or `blur.comp.glsl`.
std::optional<Stage> stageNamedBy(std::string_view path);

/// By its name, else by `#pragma shader_stage`, else by what only one stage has.
Stage stageOf(std::string_view source, std::string_view path);

} // namespace passproof::fuzz::glsl
