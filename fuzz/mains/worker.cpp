#include "passproof/fuzz/compilers/builtin/worker/serve.h"
#include "passproof/pass.h"

int main() {
  return passproof::fuzz::serveWorker(passproof::ownPasses());
}
