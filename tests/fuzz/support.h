#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "passproof/fuzz/support/files/files.h"

// Shared by the tests of fuzz/ and cli/.

namespace passproof::fuzz {

/// An entry point that reads `%x` and `%y`, runs `body`, and writes `%r`.
inline std::string programWith(const std::string& body) {
  return R"(passproof-ir 1
global @in: ptr<unsized<u32>, storage> [binding(0, 0)]
global @out: ptr<unsized<u32>, storage> [binding(0, 1)]
func @main() -> void [entry] {
  %first: ptr<u32, storage> = address @in, 0
  %second: ptr<u32, storage> = address @in, 1
  %x: u32 = load %first
  %y: u32 = load %second
)" + body +
         R"(
  %to: ptr<u32, storage> = address @out, 0
  store %to, %r
  return
}
)";
}

inline std::string sumProgram() {
  return programWith("  %r: u32 = add %x, %y");
}

inline std::string caseFile(const std::string& name, const std::string& file = "before.spvasm") {
  return PASSPROOF_SOURCE_DIR "/corpus/spirv/" + name + "/" + file;
}

inline std::string writeScript(const ScratchFolder& folder, const std::string& name,
                               const std::string& body) {
  std::string path = folder.file(name);
  writeFile(path, "#!/bin/sh\n" + body + "\n");
  chmod(path.c_str(), 0700);
  return path;
}

/// Where scripts/fetch-compilers puts it. It may be absent.
inline constexpr const char* kPinnedSpirvOpt = PASSPROOF_SOURCE_DIR "/.compilers/bin/spirv-opt";

} // namespace passproof::fuzz
