// passproof-slang-server LIBRARY ARGUMENT...
//
// Nine tenths of a short run of slangc go on loading the core module. This loads slangc's own
// library once, compiles with the given arguments to warm it, and then forks for each request.
// A request is slangc's arguments, each ended by a NUL, and one more NUL. The answer is what slangc
// would write, then `kServerAnswer` and the child's wait status on a line.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "passproof/fuzz/compilers/slangc/slang_server.h"

namespace {

using Arguments = std::vector<std::string>;

/// Slang's C interface, used as slangc's `main` uses it.
class Library {
public:
  explicit Library(const char* path) : handle_(dlopen(path, RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
    session_ = call<void*>("spCreateSession", static_cast<const char*>(nullptr));
    if (session_ == nullptr) throw std::runtime_error("Slang made no session");
  }

  /// Gives slangc's exit status.
  [[nodiscard]] int compile(const Arguments& arguments) const {
    using Callback = void (*)(const char*, void*);
    const Callback print = [](const char* text, void*) { std::fputs(text, stderr); };
    std::vector<const char*> words;
    words.reserve(arguments.size());
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    void* const request = call<void*>("spCreateCompileRequest", session_);
    call<void>("spSetDiagnosticCallback", request, print, static_cast<void*>(nullptr));
    // This one lacks C linkage.
    call<void>("_Z28spSetCommandLineCompilerModePN5slang15ICompileRequestE", request);
    const auto count = static_cast<int>(words.size());
    if (call<int>("spProcessCommandLineArguments", request, words.data(), count) < 0) return 1;
    return call<int>("spCompile", request) < 0 ? 255 : 0;
  }

private:
  template <typename Result, typename... Parameters>
  Result call(const char* name, Parameters... arguments) const {
    void* const function = dlsym(handle_, name);
    if (function == nullptr) throw std::runtime_error(std::string("Slang lacks ") + name);
    return reinterpret_cast<Result (*)(Parameters...)>(function)(arguments...);
  }

  void* handle_;
  void* session_ = nullptr;
};

void answer(int status) {
  std::cerr << std::string(passproof::fuzz::kServerAnswer) + std::to_string(status) + "\n";
}

int compileInChild(const Library& library, const Arguments& arguments) {
  const pid_t child = fork();
  // An exception that Slang lets out must not reach the server's loop.
  if (child == 0) [&]() noexcept { _exit(library.compile(arguments)); }(); // NOLINT
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) throw std::runtime_error("cannot fork");
  return status;
}

} // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("this program is for passproof's own use");
  const Library library(argv[1]);
  if (library.compile({argv + 2, argv + argc}) != 0) return 1;
  answer(0);
  Arguments arguments;
  for (std::string word; std::getline(std::cin, word, '\0');) {
    if (!word.empty()) {
      arguments.push_back(word);
      continue;
    }
    answer(compileInChild(library, arguments));
    arguments.clear();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "passproof-slang-server: %s\n", error.what());
  return 2;
}
