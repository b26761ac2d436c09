// passproof-glslang-server: glslang's work, done by a fork server. A request is the stage, the
// minor versions of Vulkan and of SPIR-V, the source's file and the binary's.

#include <array>
#include <fstream>
#include <sstream>

#include "passproof/fuzz/support/process/fork_serving.h"

namespace {

/// `glslang_input_t`, to which releases have only added fields at the end.
struct Input {
  int language = 1; // GLSL
  int stage = 0;
  int client = 1; // Vulkan
  int clientVersion = 0;
  int targetLanguage = 1; // SPIR-V
  int targetVersion = 0;
  const char* code = nullptr;
  int defaultVersion = 100;
  int defaultProfile = 1; // None
  int forcesDefault = 0;
  int isForwardCompatible = 0;
  int messages = 0x18; // The rules of SPIR-V and of Vulkan
  const void* resources = nullptr;
  std::array<void*, 16> later{};
};

/// `glslang_spv_options_t`, likewise.
struct Options {
  bool generatesDebugInfo = false;
  bool stripsDebugInfo = false;
  bool disablesOptimizer = true;
  std::array<bool, 5> off{};
  std::array<void*, 16> later{};
};

/// glslang's C interface. The library of default limits, which is beside glslang's, gives those.
class Glslang {
public:
  explicit Glslang(std::string path)
      : library_(path), limits_(path.insert(path.rfind(".so"), "-default-resource-limits")) {
    library_.call<int>("glslang_initialize_process");
  }

  [[nodiscard]] int run(const std::vector<std::string>& request) const {
    std::stringstream source;
    source << std::ifstream(request.at(3)).rdbuf();
    const std::string code = source.str();
    const Input input{.stage = std::stoi(request[0]),
                      .clientVersion = (1 << 22) + (std::stoi(request[1]) << 12),
                      .targetVersion = (1 << 16) + (std::stoi(request[2]) << 8),
                      .code = code.c_str(),
                      .resources = limits_.call<const void*>("glslang_default_resource")};
    void* const shader = library_.call<void*>("glslang_shader_create", &input);
    if (library_.call<int>("glslang_shader_preprocess", shader, &input) == 0 ||
        library_.call<int>("glslang_shader_parse", shader, &input) == 0) {
      return refuse("glslang_shader_get_info_log", shader);
    }
    void* const program = library_.call<void*>("glslang_program_create");
    library_.call<void>("glslang_program_add_shader", program, shader);
    if (library_.call<int>("glslang_program_link", program, input.messages) == 0) {
      return refuse("glslang_program_get_info_log", program);
    }
    Options options;
    library_.call<void>("glslang_program_SPIRV_generate_with_options", program, input.stage,
                        &options);
    const auto words = library_.call<std::size_t>("glslang_program_SPIRV_get_size", program);
    std::ofstream binary(request.at(4), std::ios::binary);
    binary.write(library_.call<const char*>("glslang_program_SPIRV_get_ptr", program),
                 static_cast<std::streamsize>(4 * words));
    return binary.flush() ? 0 : 1;
  }

private:
  int refuse(const char* log, void* object) const {
    std::cerr << library_.call<const char*>(log, object);
    return 2;
  }

  passproof::fuzz::LoadedLibrary library_;
  passproof::fuzz::LoadedLibrary limits_;
};

} // namespace

int main(int argc, char** argv) {
  return passproof::fuzz::serveByForking<Glslang>({argv, argv + argc});
}
