#include "passproof/fuzz/support/files/leftovers.h"

#include <filesystem>
#include <set>

namespace passproof::fuzz {
namespace {

struct LeftoverList {
  std::mutex mutex;
  std::set<std::string> folders;
};

/// Never destroyed, since a signal may come while the process exits.
LeftoverList& leftoverList() {
  static auto* const list = new LeftoverList();
  return *list;
}

} // namespace

Leftovers::Leftovers() : lock_(leftoverList().mutex) {}

void Leftovers::add(const std::string& folder) {
  leftoverList().folders.insert(folder);
}

void Leftovers::forget(const std::string& folder) {
  leftoverList().folders.erase(folder);
}

void removeLeftovers() {
  leftoverList().mutex.lock();
  for (const std::string& folder : leftoverList().folders) {
    // Another thread may still be adding a file to it.
    for (int tries = 0; tries < 8; ++tries) {
      std::error_code error;
      std::filesystem::remove_all(folder, error);
      if (!error) break;
    }
  }
}

} // namespace passproof::fuzz
