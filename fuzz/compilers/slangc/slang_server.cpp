#include "passproof/fuzz/compilers/slangc/slang_server.h"

#include <sys/wait.h>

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

/// Takes the server's answer off the end of `output`, if it has come.
std::optional<Ending> takeAnswer(std::string& output) {
  constexpr std::size_t kReach = 64;
  const std::size_t at = output.find(kServerAnswer, std::max(output.size(), kReach) - kReach);
  if (at == std::string::npos || !output.ends_with('\n')) return std::nullopt;
  const int status = std::stoi(output.substr(at + kServerAnswer.size()));
  output.erase(at);
  if (WIFSIGNALED(status)) return Ending{.signal = WTERMSIG(status)};
  return Ending{.exitCode = WEXITSTATUS(status)};
}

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

bool SlangServer::start() {
  const std::optional<std::string> program = findBeside("/proc/self/exe", "passproof-slang-server");
  if (!library_ || !program) return false;
  const ScratchFolder scratch;
  const std::string source = scratch.file("warm.slang");
  writeFile(source, kWarmingSource);
  server_ = std::make_unique<Child>(std::vector<std::string>{*program, *library_, source, "-target",
                                                             "spirv", "-O0", "-o",
                                                             scratch.file("warm.spv")},
                                    Limits(), Child::Streams::Merged);
  std::string output;
  await([](std::string&) { return false; }, output);
  if (!server_) library_.reset();
  return server_ != nullptr;
}

Ending SlangServer::await(const OutputTaker& take, std::string& output) {
  // If this is left by an exception, the server is in the middle of a task and must go.
  std::unique_ptr<Child> busy = std::move(server_);
  while (busy->read(output)) {
    const std::optional<Ending> ending = takeAnswer(output);
    if (take(output)) busy->restartClock();
    if (!ending) continue;
    server_ = std::move(busy);
    return *ending;
  }
  return busy->ending();
}

std::optional<Ending> SlangServer::run(const std::vector<std::string>& arguments,
                                       const Limits& limits, const OutputTaker& take,
                                       std::string& output) {
  // An empty argument would end the request.
  if (std::ranges::count(arguments, "") != 0 || (!server_ && !start())) return std::nullopt;
  server_->beginTask(limits);
  std::string request;
  for (const std::string& argument : arguments) request.append(argument).push_back('\0');
  server_->send(request + '\0');
  return await(take, output);
}

} // namespace passproof::fuzz
