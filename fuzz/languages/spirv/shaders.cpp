#include "passproof/fuzz/languages/spirv/shaders.h"

#include "passproof/fuzz/support/files/files.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/limits.h"

namespace passproof::fuzz {

bool namesShader(std::string_view path) {
  return path.ends_with(".spv") || path.ends_with(".spvasm");
}

std::vector<Shader> shadersUnder(const std::string& folder, const SpirvTools& tools,
                                 const std::function<void(const std::string&)>& complain) {
  std::vector<Shader> shaders;
  if (folder.empty()) return shaders;
  for (const std::string& path : filesUnder(folder)) {
    if (!namesShader(path)) continue;
    try {
      const Program program = loadProgram(path);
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
