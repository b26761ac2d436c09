#include "passproof/fuzz/languages/spirv/shaders.h"

#include "passproof/fuzz/support/files/files.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/limits.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"

namespace passproof::fuzz {

bool namesShader(std::string_view path) {
  return path.ends_with(".spv") || path.ends_with(".spvasm") || path.ends_with(".ir");
}

std::vector<Shader> shadersUnder(const std::string& folder, const SpirvTools& tools,
                                 const std::function<void(const std::string&)>& complain,
                                 std::optional<Format> only) {
  std::vector<Shader> shaders;
  if (folder.empty()) return shaders;
  for (const std::string& path : filesUnder(folder)) {
    const Format format = path.ends_with(".ir") ? Format::Ir : Format::Spirv;
    if (!namesShader(path) || only.value_or(format) != format) continue;
    try {
      const Program program = loadProgram(path);
      if (format == Format::Ir) {
        const ir::Module module = ir::parse(program.bytes);
        ir::verify(module);
        if (module.roots().empty()) throw ir::Error("it has no entry point or exported function");
        shaders.push_back({path, program});
        continue;
      }
      if (!isSpirv(program.format)) throw ir::Error("this is not SPIR-V");
      const std::vector<std::uint32_t> words = tools.words(program);
      ir::spirv::requireWithinLimits(words);
      shaders.push_back({path, {Format::Spirv, ir::spirv::bytesFromWords(words)}});
    } catch (const ir::Error& error) {
      complain(error.describe(path));
    }
  }
  return shaders;
}

} // namespace passproof::fuzz
