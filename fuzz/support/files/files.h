#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Each of these throws `ir::Error` when it fails.

namespace passproof::fuzz {

class Descriptor;

inline constexpr std::uint64_t kMostFileBytes = std::uint64_t{128} << 20U;

/// `-` is standard input. It refuses more than `kMostFileBytes`. The error gives the cause alone,
/// as parsers' errors do.
std::string readFile(const std::string& path);
/// The same for no more than the first `count` bytes.
std::string readStart(const std::string& path, std::uint64_t count);
/// `name` is for the error.
void writeAll(const Descriptor& file, std::string_view bytes, const std::string& name);
/// `-` is standard output. That, and a name such as `/dev/stderr`, keeps what was written before.
void writeFile(const std::string& path, std::string_view bytes);
/// Whatever happens, the file has its old bytes or all of the new ones. It keeps its permissions,
/// and a link to it stays a link.
void replaceFile(const std::string& path, std::string_view bytes);
/// Whether anything has this name, even a link that leads nowhere.
bool isThere(const std::string& path);
/// The first of `STEM.EXT`, `STEM-2.EXT` and so on that is not there. `extension` has its dot.
std::string freeName(const std::string& stem, std::string_view extension = {});
std::string pathUnder(const std::string& folder, const std::string& relativePath);

bool isFolder(const std::string& path);

/// Makes the folders above it too.
void makeFolder(const std::string& path);
/// The files in a folder and those below it, in order of path. None if there is no such folder.
std::vector<std::string> filesUnder(const std::string& folder);

/// A folder with a fresh name, removed with this object.
class ScratchFolder {
public:
  /// By default it is among the system's temporary files, and its path is absolute.
  explicit ScratchFolder(const std::string& parent = {});
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder(ScratchFolder&&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string file(std::string_view name) const;
  /// Leaves only the names of its files in a message, since its own is new each time.
  [[nodiscard]] std::string withoutPath(std::string message) const;
  /// Throws if its disk is full. A compiler may then cut its output short, and say nothing.
  void requireRoom() const;
  /// Puts it, whole, in the place of the folder `target`.
  void moveTo(const std::string& target);

private:
  std::string path_;
};

/// The program `name` on PATH, else in $VULKAN_SDK/bin.
std::optional<std::string> findProgram(std::string_view name);
/// The program `name` in the folder of the program at `path`, or of what that links to.
std::optional<std::string> findBeside(const std::string& path, std::string_view name);
/// A path as it is, and a bare name as a shell would find it, else in the working directory.
std::string requireProgram(const std::string& pathOrName);
/// A program that is built and installed with this one.
std::string requireCompanion(std::string_view name);

} // namespace passproof::fuzz
