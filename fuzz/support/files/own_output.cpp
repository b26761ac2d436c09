#include "passproof/fuzz/support/files/own_output.h"

#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kStampStart = "<!-- written by passproof, checksum ";
constexpr const char* kChecksumAttribute = "user.passproof.checksum";

[[noreturn]] void refuseToReplace(const std::string& path, bool wasOurs) {
  throw ir::Error(fmt::format("{} {}, so it is not replaced; remove it, or name another file", path,
                              wasOurs
                                  ? "has been edited since passproof wrote it"
                                  : "is there already, and is not marked as passproof's output"));
}

/// What writing to `path` would replace. Throws if it cannot be written.
std::string bytesAtStake(const std::string& path) {
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(path, ignored);
  const bool exists = std::filesystem::exists(path, ignored);
  const std::string folder = std::filesystem::path(path).parent_path() / ".";
  errno = EISDIR;
  if (std::filesystem::is_directory(path, ignored) ||
      access(exists ? path.c_str() : folder.c_str(), W_OK) != 0) {
    throw ir::Error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  }
  if (!exists) return {};
  if (size > 8 * kMostFileBytes) refuseToReplace(path, false);
  try {
    return readStart(path, size);
  } catch (const ir::Error& error) {
    throw ir::Error(error.describe(path));
  }
}

std::string stamped(std::string_view markup) {
  return fmt::format("{}{}{} -->\n", markup, kStampStart, checksumOf(markup));
}

} // namespace

bool namesStream(const std::string& path) {
  std::error_code ignored;
  // These name a descriptor, even if a file is behind it.
  return path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/") || std::filesystem::is_other(path, ignored);
}

MarkupFile::MarkupFile(std::string path, std::string oldSign)
    : path_(std::move(path)), oldSign_(std::move(oldSign)) {
  if (!namesStream(path_)) static_cast<void>(isFromOldRelease());
}

bool MarkupFile::isStream() const {
  return namesStream(path_);
}

bool MarkupFile::isFromOldRelease() const {
  constexpr std::size_t kStartBytes = 512;
  const std::string bytes = bytesAtStake(path_);
  const std::string_view text = bytes;
  if (const std::size_t stamp = text.rfind(kStampStart); stamp != std::string_view::npos) {
    if (stamped(text.substr(0, stamp)) != text) refuseToReplace(path_, true);
    return false;
  }
  if (text.empty()) return false;
  if (oldSign_.empty() || !contains(text.substr(0, kStartBytes), oldSign_)) {
    refuseToReplace(path_, false);
  }
  return true;
}

void MarkupFile::write(std::string_view markup) const {
  if (namesStream(path_)) return writeFile(path_, stamped(markup));
  if (isFromOldRelease()) {
    // It ends otherwise, so that nothing which gathers `*.xml` takes it for today's.
    const std::string kept = freeName(path_ + ".old");
    replaceFile(kept, bytesAtStake(path_));
    fmt::print(stderr, "note: an older passproof wrote {}, which is now kept as {}\n",
               printable(path_), printable(kept));
  }
  replaceFile(path_, stamped(markup));
}

void writeOwnOutput(const std::string& path, std::string_view bytes,
                    const std::function<bool(std::string_view)>& isOfItsKind) {
  if (namesStream(path)) return writeFile(path, bytes);
  if (const std::string old = bytesAtStake(path); !old.empty() && old != bytes) {
    std::array<char, 64> mark{};
    const ssize_t length = getxattr(path.c_str(), kChecksumAttribute, mark.data(), mark.size() - 1);
    // Some file systems say only on writing that they have no attributes.
    const bool canBeMarked =
        length >= 0 || (errno != ENOTSUP &&
                        (setxattr(path.c_str(), kChecksumAttribute, "", 0, XATTR_REPLACE) == 0 ||
                         errno == ENODATA));
    if (canBeMarked ? checksumOf(old) != mark.data() : !isOfItsKind(old)) {
      refuseToReplace(path, length >= 0);
    }
  }
  replaceFile(path, bytes);
  const std::string checksum = checksumOf(bytes);
  setxattr(path.c_str(), kChecksumAttribute, checksum.data(), checksum.size(), 0);
}

} // namespace passproof::fuzz
