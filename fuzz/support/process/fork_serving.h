#pragma once

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The helper's side of `ForkServer`. A request is the tool's arguments, each ended by a NUL, and
// one more NUL. The answer is what the tool writes, then `kServerAnswer` and its wait status on a
// line.

namespace passproof::fuzz {

inline constexpr std::string_view kServerAnswer = "\n###passproof-status ";

/// A shared library's C functions, called by name.
class LoadedLibrary {
public:
  explicit LoadedLibrary(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  template <typename Result, typename... Parameters>
  Result call(const char* name, Parameters... arguments) const {
    void* const function = dlsym(handle_, name);
    if (function == nullptr) throw std::runtime_error(std::string("the library lacks ") + name);
    return reinterpret_cast<Result (*)(Parameters...)>(function)(arguments...);
  }

private:
  void* handle_;
};

/// The whole `main` of a helper, whose command line is the library and the arguments that warm it.
/// `Tool` is made from the library's path, and its `run` takes arguments and gives an exit status.
template <typename Tool> int serveByForking(const std::vector<std::string>& words) try {
  if (words.size() < 3) throw std::runtime_error("this program is for passproof's own use");
  const Tool tool(words[1]);
  if (tool.run({words.begin() + 2, words.end()}) != 0) return 1;
  const auto answer = [](int status) {
    std::cerr << std::string(kServerAnswer) + std::to_string(status) + "\n";
  };
  answer(0);
  std::vector<std::string> arguments;
  for (std::string word; std::getline(std::cin, word, '\0');) {
    if (!word.empty()) {
      arguments.push_back(word);
      continue;
    }
    const pid_t child = fork();
    // An exception that the tool lets out must not reach this loop.
    if (child == 0) [&]() noexcept { _exit(tool.run(arguments)); }(); // NOLINT
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) throw std::runtime_error("cannot fork");
    answer(status);
    arguments.clear();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << words.at(0) << ": " << error.what() << '\n';
  return 2;
}

} // namespace passproof::fuzz
