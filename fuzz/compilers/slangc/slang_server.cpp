#include "passproof/fuzz/compilers/slangc/slang_server.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "passproof/fuzz/support/files/files.h"

namespace passproof::fuzz {
namespace {

/// Slang reads its core module on demand, so this uses what most programs do.
constexpr std::string_view kWarmingSource = R"(
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
interface I { uint get(); }
enum E : int { A, B }
struct S<let N : int> : I { uint x[N]; uint get() { return x[0] * 3 + (x[0] >> 1); } }
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  S<1> s = { { input[0] } };
  I any = s;
  Optional<I> o = any;
  for (int i = 0; i < 2 && !(input[1] == 0); i++) output[i] ^= o.value.get() & uint(E.B);
  output[2] = asuint(float2(asfloat(input[2]), 1.0).x / 2.0) | uint(min(uint64_t(input[3]), 2));
}
)";

} // namespace

std::optional<std::string> libraryOfSlangc(const std::string& slangc) {
  std::error_code error;
  const std::filesystem::path program = std::filesystem::canonical(slangc, error);
  // A script may pass other flags, or run another compiler.
  std::string magic(4, '\0');
  std::ifstream(program).read(magic.data(), 4);
  if (error || program.filename() != "slangc" || magic != "\177ELF") return std::nullopt;
  std::set<std::string> libraries;
  for (const char* folder : {".", "../lib"}) {
    for (const auto& file :
         std::filesystem::directory_iterator(program.parent_path() / folder, error)) {
      if (file.path().filename().string().starts_with("libslang-compiler.so.")) {
        libraries.insert(std::filesystem::weakly_canonical(file, error).string());
      }
    }
  }
  return libraries.size() == 1 ? std::optional(*libraries.begin()) : std::nullopt;
}

ForkServer serverForSlangc(const std::string& slangc) {
  return {"passproof-slang-server", libraryOfSlangc(slangc), [](const ScratchFolder& scratch) {
            const std::string source = scratch.file("warm.slang");
            writeFile(source, kWarmingSource);
            return std::vector<std::string>{source, "-target", "spirv",
                                            "-O0",  "-o",      scratch.file("warm.spv")};
          }};
}

} // namespace passproof::fuzz
