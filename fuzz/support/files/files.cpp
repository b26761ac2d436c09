#include "passproof/fuzz/support/files/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <random>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/descriptor.h"
#include "passproof/fuzz/support/files/leftovers.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/limits.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failOnFile(std::string_view action, const std::string& path) {
  throw ir::Error(fmt::format("cannot {} {}: {}", action, path, std::strerror(errno)));
}

bool isProgram(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// The file that `path` stands for, even if a link leads to one that is not there yet.
fs::path endOfLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(path, ignored); ++links) {
    errno = ELOOP;
    if (links == kMostLinks) failOnFile("write", path);
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

/// The descriptor of this process that an output's path names. Opening such a path anew would start
/// at the front of a log that the shell has redirected it to.
std::optional<int> descriptorNamedBy(const fs::path& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return std::nullopt;
  const std::string name = path.filename();
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  return error == std::errc() && *end == '\0' ? std::optional(number) : std::nullopt;
}

} // namespace

std::string readStart(const std::string& path, std::uint64_t count) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.isOpen()) throw ir::Error(fmt::format("cannot open it: {}", std::strerror(errno)));
  std::string bytes;
  std::array<char, 64 << 10> buffer; // NOLINT(*-member-init): filled by the call below.
  while (bytes.size() < count) {
    // Ctrl-C may be deferred, and must still end a wait for a terminal or a pipe.
    pollfd watched{.fd = file.number(), .events = POLLIN, .revents = 0};
    while (poll(&watched, 1, 100) == 0) throwIfInterrupted();
    const ssize_t more = read(file.number(), buffer.data(),
                              std::min<std::uint64_t>(buffer.size(), count - bytes.size()));
    if (more < 0) throw ir::Error(fmt::format("cannot read it: {}", std::strerror(errno)));
    if (more == 0) break;
    // Growing step by step would copy a huge stream several times over.
    if (bytes.size() >= count / 16) bytes.reserve(count);
    bytes.append(buffer.data(), more);
  }
  return bytes;
}

std::string readFile(const std::string& path) {
  std::error_code hasNoSize;
  if (path == "-" || fs::file_size(path, hasNoSize) <= kMostFileBytes || hasNoSize) {
    std::string bytes = readStart(path, kMostFileBytes + 1);
    if (bytes.size() <= kMostFileBytes) return bytes;
  }
  throw ir::PastLimit(kMostFileBytes >> 20U, "MB");
}

void writeAll(const Descriptor& file, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.number(), bytes.data(), bytes.size());
    if (count < 0) failOnFile("write", name);
    bytes.remove_prefix(count);
  }
}

void writeFile(const std::string& path, std::string_view bytes) {
  const std::optional<int> number = descriptorNamedBy(path);
  const Descriptor file(
      number ? dup(*number) : open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.isOpen()) failOnFile("write", path);
  writeAll(file, bytes, path == "-" ? "to standard output" : path);
}

void replaceFile(const std::string& path, std::string_view bytes) {
  const fs::path target = endOfLinks(path);
  const std::string draft =
      target.parent_path() / fmt::format(".passproof-{:08x}", std::random_device()());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.isOpen()) failOnFile("write", path);
  try {
    writeAll(file, bytes, path);
    std::error_code ignored;
    if (const fs::file_status old = fs::status(target, ignored); fs::exists(old)) {
      fs::permissions(draft, old.permissions(), ignored);
    }
    if (std::rename(draft.c_str(), target.c_str()) != 0) failOnFile("write", path);
  } catch (const ir::Error&) {
    unlink(draft.c_str());
    throw;
  }
}

std::string freeName(const std::string& stem, std::string_view extension) {
  std::string path = stem + std::string(extension);
  for (unsigned copy = 2; isThere(path); ++copy) {
    path = fmt::format("{}-{}{}", stem, copy, extension);
  }
  return path;
}

bool isThere(const std::string& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

std::string pathUnder(const std::string& folder, const std::string& relativePath) {
  return relativePath.empty() ? folder : (std::filesystem::path(folder) / relativePath).string();
}

bool isFolder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_directory(path, ignored);
}

void makeFolder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw ir::Error(fmt::format("cannot make the folder {}: {}", path, error.message()));
}

std::vector<std::string> filesUnder(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  std::error_code vanished;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (entry->is_regular_file(vanished)) paths.push_back(entry->path());
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw ir::Error(fmt::format("cannot list {}: {}", folder, error.message()));
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

ScratchFolder::ScratchFolder(const std::string& parent) {
  std::error_code error;
  fs::path place = parent.empty() ? fs::temp_directory_path(error) : fs::path(parent);
  if (!error && parent.empty()) place = fs::absolute(place, error);
  if (error) place = "/tmp";
  path_ = place / ".passproof-XXXXXX";
  Leftovers leftovers;
  if (mkdtemp(path_.data()) == nullptr) failOnFile("make a folder in", place);
  leftovers.add(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  Leftovers().forget(path_);
}

std::string ScratchFolder::file(std::string_view name) const {
  return fs::path(path_) / name;
}

std::string ScratchFolder::withoutPath(std::string message) const {
  const std::string folder = path_ + "/";
  for (std::size_t at = 0; (at = message.find(folder, at)) != std::string::npos;) {
    message.erase(at, folder.size());
  }
  return message;
}

void ScratchFolder::requireRoom() const {
  struct statvfs disk{};
  if (statvfs(path_.c_str(), &disk) != 0 || disk.f_blocks == 0 || disk.f_bavail != 0) return;
  throw ir::Error(fmt::format("the disk of {} is full; make room, or set TMPDIR",
                              fs::path(path_).parent_path().string()));
}

void ScratchFolder::moveTo(const std::string& target) {
  // The backstop must not empty it as it moves.
  const Leftovers untouched;
  // It was made private to this user.
  std::error_code ignored;
  fs::permissions(path_, fs::status(fs::path(path_).parent_path(), ignored).permissions(), ignored);
  if (std::rename(path_.c_str(), target.c_str()) == 0) return;
  // The old folder then has this one's name, and is removed in its place.
  if (renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0) return;
  // This file system cannot swap them. The old one goes only once the new one is in its place.
  const std::string aside = path_ + "-old";
  if (std::rename(target.c_str(), aside.c_str()) != 0) failOnFile("write", target);
  if (std::rename(path_.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::rename(aside.c_str(), target.c_str());
    errno = cause;
    failOnFile("write", target);
  }
  fs::remove_all(aside, ignored);
}

std::optional<std::string> findProgram(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::vector<std::string> folders = split(path != nullptr ? path : "", ':');
  if (const char* sdk = std::getenv("VULKAN_SDK")) folders.push_back(fs::path(sdk) / "bin");
  for (const std::string& folder : folders) {
    const fs::path candidate = fs::path(folder.empty() ? "." : folder) / name;
    if (isProgram(candidate)) return candidate.string();
  }
  return std::nullopt;
}

std::optional<std::string> findBeside(const std::string& path, std::string_view name) {
  std::error_code ignored;
  for (fs::path candidate : {fs::path(path), fs::canonical(path, ignored)}) {
    if (candidate.has_parent_path() && isProgram(candidate.replace_filename(name))) {
      return candidate;
    }
  }
  return std::nullopt;
}

std::string requireProgram(const std::string& pathOrName) {
  std::string path = pathOrName;
  if (path.find('/') == std::string::npos) path = findProgram(path).value_or("./" + path);
  if (isProgram(path)) return path;
  throw ir::Error(fmt::format("cannot run {}: {}", pathOrName,
                              access(path.c_str(), F_OK) == 0 ? "it is not an executable file"
                                                              : "there is no such file"));
}

std::string requireCompanion(std::string_view name) {
  if (std::optional<std::string> path = findBeside("/proc/self/exe", name)) return *path;
  throw ir::Error(fmt::format("{} is missing from this program's folder; build it too", name));
}

} // namespace passproof::fuzz
