#include "passproof/fuzz/findings/variants.h"

#include "passproof/fuzz/support/files/files.h"

namespace passproof::fuzz {

std::vector<StoredFinding> variantsOf(const std::string& folder) {
  std::vector<StoredFinding> variants;
  if (!isFolder(folder + "/variants")) return variants;
  for (const std::string& path : findingsIn(folder + "/variants")) {
    variants.push_back(loadFinding(path));
  }
  return variants;
}

void saveVariant(const std::string& folder, StoredFinding variant, const Scribe& scribe) {
  variant.path = freeName(folder + "/variants/" + variant.id);
  // The finding has a whole program already.
  variant.original.reset();
  saveFinding(variant, scribe);
}

} // namespace passproof::fuzz
