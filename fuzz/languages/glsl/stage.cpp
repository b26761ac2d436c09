#include "passproof/fuzz/languages/glsl/stage.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz::glsl {

std::optional<Stage> stageNamedBy(std::string_view path) {
  constexpr std::string_view kLanguage = ".glsl";
  if (path.ends_with(kLanguage)) path.remove_suffix(kLanguage.size());
  for (const Stage& stage : kStages) {
    if (path.ends_with(fmt::format(".{}", stage.name))) return stage;
  }
  return std::nullopt;
}

Stage stageOf(std::string_view source, std::string_view path) {
  if (const std::optional<Stage> named = stageNamedBy(path)) return *named;
  for (const Stage& stage : kStages) {
    if (contains(source, fmt::format("shader_stage({})", stage.pragma))) return stage;
  }
  const auto hasAny = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs,
                               [&](std::string_view sign) { return contains(source, sign); });
  };
  std::string_view name = "comp";
  if (hasAny({"gl_Frag", "discard", "location"})) name = "frag";
  if (hasAny({"gl_Position", "gl_VertexIndex"})) name = "vert";
  if (hasAny({"local_size", "InvocationID"})) name = "comp";
  return *std::ranges::find(kStages, name, &Stage::name);
}

} // namespace passproof::fuzz::glsl
