#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/languages/glsl/stage.h"
#include "passproof/fuzz/languages/program.h"
#include "passproof/fuzz/support/process/fork_server.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz::glsl {

/// What glslang is to make of a source.
struct Target {
  Stage stage;
  /// The name that the entry point gets.
  std::string entry = "main";
  ir::spirv::Version spirv;
  /// Unless empty, the module gets debug information, which calls the source this.
  std::string fileName;
};

/// glslang's arguments for a target, but for the files.
std::vector<std::string> argumentsFor(const Target& target);

/// The reference front end: GLSL in, SPIR-V out.
class Glslang {
public:
  /// `glslang` or else `glslangValidator`, on PATH and then in $VULKAN_SDK/bin. Throws `ir::Error`.
  Glslang();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// As in `16.6.0`.
  [[nodiscard]] std::string version() const;

  /// If it succeeds, its `output` is the binary. In its log, the source has no folder.
  Captured compile(const Program& source, const Target& target, const Limits& limits);

private:
  std::string path_;
  /// glslang spends a tenth of a second on its built-in functions, and far less on a shader.
  ForkServer server_;
};

/// The first error in glslang's log, from its place on; empty if there is none.
std::string_view firstErrorIn(std::string_view log);

} // namespace passproof::fuzz::glsl
