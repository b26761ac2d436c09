#include <filesystem>

#include <fmt/format.h>

#include "passproof/fuzz/languages/glsl/glslang.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/support/nesting.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

/// GLSL lets only comments come before its version.
bool startsWithVersion(std::string_view text) {
  for (text = trim(text); text.starts_with("//") || text.starts_with("/*"); text = trim(text)) {
    const std::string_view end = text[1] == '/' ? "\n" : "*/";
    const std::size_t at = text.find(end, 2);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + end.size());
  }
  return text.starts_with('#') && trim(text.substr(1)).starts_with("version");
}

/// The newest SPIR-V that a `--target-env` of spirv-val takes.
ir::spirv::Version spirvFor(std::string_view environment) {
  if (environment == "vulkan1.0") return {.minor = 0};
  if (environment == "vulkan1.2") return {.minor = 5};
  if (environment == "vulkan1.3" || environment == "vulkan1.4") return {.minor = 6};
  if (!contains(environment, "spv1.")) return {};
  return {.minor = static_cast<unsigned>(environment.back() - '0')};
}

/// Ray tracing and mesh shaders cannot be said in the SPIR-V of Vulkan 1.1.
bool needsNewerVulkan(const glsl::Stage& stage, std::string_view source) {
  return stage.model > glsl::stageNamedBy(".comp")->model || contains(source, "GL_EXT_ray_query");
}

/// glslang's complaint, with the user's file in place of our copy.
std::string complaintIn(const Captured& run, const Limits& limits, std::string_view name) {
  constexpr std::string_view kCopy = "source.glsl:";
  const std::string_view error = glsl::firstErrorIn(run.log);
  if (error.starts_with(kCopy)) return fmt::format("{}:{}", name, error.substr(kCopy.size()));
  if (error.empty())
    return fmt::format("{}: glslang wrote no module, and {}", name, run.ending.describe(limits));
  return fmt::format("{}: glslang says: {}", name, error);
}

/// It means what glslang makes of it.
class GlslLanguage final : public Language {
public:
  [[nodiscard]] std::string_view name() const override { return "GLSL"; }

  [[nodiscard]] std::optional<Format> recognise(std::string_view bytes,
                                                const std::string& path) const override {
    const bool isNamed =
        glsl::stageNamedBy(path) && contains(bytes, "#version") && !contains(bytes, {"\0", 1});
    return isNamed || startsWithVersion(bytes) ? std::optional(Format::Glsl) : std::nullopt;
  }

  [[nodiscard]] Reading read(const Program& program, const ReadRequest& request,
                             Rules& rules) const override {
    const auto failed = [](std::string detail) {
      return Reading{.problem = {.verdict = oracle::Verdict::Error, .detail = std::move(detail)}};
    };
    const glsl::Stage stage = glsl::stageOf(program.bytes, program.path);
    std::string_view environment = rules.validator.targetEnv();
    if (environment.empty() && needsNewerVulkan(stage, program.bytes)) environment = "vulkan1.2";
    const glsl::Target target{
        .stage = stage,
        .spirv = spirvFor(environment),
        .fileName = program.path.empty() ? "source"
                                         : std::filesystem::path(program.path).filename().string()};
    const Limits limits{.cpuSeconds = 60};
    Captured run;
    try {
      run = glsl::Glslang().compile(program, target, limits);
    } catch (const ir::Error& error) {
      return failed(error.describe(request.name));
    }
    if (run.output.empty()) return failed(complaintIn(run, limits, request.name));
    return languageOf(Format::Spirv).read({Format::Spirv, std::move(run.output)}, request, rules);
  }

  void requireReadable(const Program& program) const override {
    requireShallowBrackets(program.bytes);
  }
};

} // namespace

const Language& glslLanguage() {
  static const GlslLanguage language;
  return language;
}

} // namespace passproof::fuzz
