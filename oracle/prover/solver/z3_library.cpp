#include "passproof/oracle/prover/solver/z3_library.h"

#ifdef PASSPROOF_Z3_PATH

#include <dlfcn.h>

#include <string>

#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

/// The one that this was built with, or else one of its name, as on another machine.
void* openZ3() {
  const std::string path = PASSPROOF_Z3_PATH;
  const std::string name = path.substr(path.rfind('/') + 1);
  for (const std::string& candidate : {path, name}) {
    if (void* library = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  throw GiveUp(Reason::SolverError, std::string("Z3 cannot be loaded: ") + dlerror());
}

} // namespace

void* findInZ3(const char* name) {
  static void* const library = openZ3();
  void* function = dlsym(library, name);
  if (function == nullptr) throw GiveUp(Reason::SolverError, std::string("this Z3 lacks ") + name);
  return function;
}

} // namespace passproof::oracle::prover

#endif
