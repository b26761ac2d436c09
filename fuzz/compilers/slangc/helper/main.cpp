// passproof-slang-server: slangc's work, done by a fork server.

#include <cstdio>

#include "passproof/fuzz/support/process/fork_serving.h"

namespace {

/// Slang's C interface, used as slangc's `main` uses it.
class Slang {
public:
  explicit Slang(const std::string& path)
      : library_(path),
        session_(library_.call<void*>("spCreateSession", static_cast<const char*>(nullptr))) {
    if (session_ == nullptr) throw std::runtime_error("Slang made no session");
  }

  [[nodiscard]] int run(const std::vector<std::string>& arguments) const {
    using Callback = void (*)(const char*, void*);
    const Callback print = [](const char* text, void*) { std::fputs(text, stderr); };
    std::vector<const char*> words;
    words.reserve(arguments.size());
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    void* const request = library_.call<void*>("spCreateCompileRequest", session_);
    library_.call<void>("spSetDiagnosticCallback", request, print, static_cast<void*>(nullptr));
    // This one lacks C linkage.
    library_.call<void>("_Z28spSetCommandLineCompilerModePN5slang15ICompileRequestE", request);
    const auto count = static_cast<int>(words.size());
    if (library_.call<int>("spProcessCommandLineArguments", request, words.data(), count) < 0)
      return 1;
    return library_.call<int>("spCompile", request) < 0 ? 255 : 0;
  }

private:
  passproof::fuzz::LoadedLibrary library_;
  void* session_;
};

} // namespace

int main(int argc, char** argv) {
  return passproof::fuzz::serveByForking<Slang>({argv, argv + argc});
}
