#include "passproof/fuzz/support/files/installation.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

std::string chosenWorker() {
  const char* const path = std::getenv("PASSPROOF_WORKER");
  return path != nullptr ? path : "";
}

} // namespace

std::string defaultWorker() {
  const std::string chosen = chosenWorker();
  return chosen.empty() ? requireCompanion("passproof-worker") : requireProgram(chosen);
}

std::string ownCommand() {
  return chosenWorker().empty() ? "passproof" : program_invocation_name;
}

std::string requireData(std::string_view name) {
  const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path path = bin.parent_path() / "share/passproof" / name;
  if (!std::filesystem::exists(path)) {
    throw ir::Error(path.string() + " is missing; keep passproof's bin/ and share/ together");
  }
  // In a checkout, this is the name by which a CI system can point at the file.
  const std::string nearby = std::filesystem::proximate(path);
  return nearby.starts_with("..") ? std::filesystem::canonical(path).string() : nearby;
}

} // namespace passproof::fuzz
