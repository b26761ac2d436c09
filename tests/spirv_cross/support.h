#pragma once

#include <unistd.h>

#include "../cli/cli.h"

namespace passproof::fuzz {

inline constexpr const char* kCrossCases = PASSPROOF_SOURCE_DIR "/tests/spirv_cross/cases";

/// Runs passproof with the pinned glslang first on PATH, if scripts/fetch-compilers has got it.
class WithGlslang : public Cli {
protected:
  static Outcome run(Words arguments) {
    arguments.insert(
        arguments.begin(),
        {"/usr/bin/env",
         std::string("PATH=" PASSPROOF_SOURCE_DIR "/.compilers/bin:") + std::getenv("PATH"),
         program()});
    return execute(arguments);
  }

  static Outcome roundTrip(Words arguments) {
    arguments.insert(arguments.begin() + 1, {"--compiler", "spirv-cross", "--json"});
    return run(arguments);
  }

  /// A compute shader that runs `body` on the buffers `a` and `b`.
  static std::string computing(const std::string& body, const std::string& before = "") {
    return "#version 450\nlayout(local_size_x = 1) in;\n"
           "layout(binding = 0) buffer A { uint a[]; };\n"
           "layout(binding = 1) buffer B { uint b[]; };\n" +
           before + "void main() { " + body + " }\n";
  }
};

} // namespace passproof::fuzz
