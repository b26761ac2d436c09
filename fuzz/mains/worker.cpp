#include "passproof/fuzz/worker/serve.h"

int main() {
  return passproof::fuzz::serveWorker();
}
