// The command line that passproof_add_passes makes: passproof, with the worker beside this program.

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int /*argc*/, char** argv) {
  std::array<char, PATH_MAX + sizeof PASSPROOF_WORKER> worker{};
  if (readlink("/proc/self/exe", worker.data(), PATH_MAX) < 0) {
    std::perror("error: cannot read /proc/self/exe");
    return 2;
  }
  std::memcpy(std::strrchr(worker.data(), '/') + 1, PASSPROOF_WORKER, sizeof PASSPROOF_WORKER);
  setenv("PASSPROOF_WORKER", worker.data(), 1);
  execv(PASSPROOF_PROGRAM, argv);
  // It may have been copied to a machine where passproof is somewhere else.
  execvp("passproof", argv);
  std::fprintf(stderr, "error: cannot run %s, nor a passproof on PATH\n", PASSPROOF_PROGRAM);
  return 2;
}
