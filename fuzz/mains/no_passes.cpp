#include "passproof/pass.h"

// passproof's own programs offer the built-in passes alone.
std::vector<passproof::Pass> passproof::ownPasses() {
  return {};
}
