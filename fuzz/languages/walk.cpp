#include "passproof/fuzz/languages/walk.h"

#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>
#include <utility>

#include "passproof/fuzz/languages/foreign.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

bool isNamedAsModule(const fs::path& path) {
  // macOS leaves a `._NAME` beside each file that it copies.
  if (path.filename().string().starts_with('.')) return false;
  return std::ranges::any_of(kFormats, [&](Format format) {
    return roleOf(format) == FormatRole::Module && path.extension() == extensionOf(format);
  });
}

class Walker {
public:
  Walker(std::string root, std::string excluded)
      : root_(std::move(root)), excluded_(std::move(excluded)) {}

  Walk run() && {
    while (!folders_.empty()) {
      const std::string folder = std::move(folders_.front());
      folders_.pop_front();
      enter(folder);
    }
    std::ranges::sort(walk_.entries, {}, &FolderEntry::relativePath);
    walk_.hasOnlySource = std::ranges::all_of(walk_.entries, [](const FolderEntry& entry) {
      return entry.format && isSource(*entry.format);
    });
    return std::move(walk_);
  }

private:
  void passOver(std::string_view what) { ++walk_.passedOver[std::string(what)]; }

  void enter(const std::string& folder) {
    const std::string path = pathUnder(root_, folder);
    std::error_code error;
    if (!folder.empty() && fs::equivalent(path, excluded_, error)) {
      return passOver("the folder for findings");
    }
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 &&
        !entered_.emplace(status.st_dev, status.st_ino).second) {
      return passOver("a second link to a folder");
    }
    std::vector<std::string> names;
    for (fs::directory_iterator entry(path, error); !error && entry != end(entry);
         entry.increment(error)) {
      names.push_back(entry->path().filename());
    }
    if (error) walk_.entries.push_back({.relativePath = folder, .problem = error.message()});
    std::ranges::sort(names);
    for (const std::string& name : names) visit(fs::path(folder) / name);
  }

  void visit(const fs::path& relativePath) {
    throwIfInterrupted();
    const std::string path = pathUnder(root_, relativePath);
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_regular_file(status)) {
      examine(relativePath, path);
    } else if (error) {
      const bool isDeadLink = error != std::errc::permission_denied && !isNamedAsModule(path);
      if (isDeadLink) return passOver("a link that leads nowhere");
      walk_.entries.push_back({.relativePath = relativePath});
    } else if (!fs::is_directory(status)) {
      // Opening a pipe would wait for ever.
      passOver("a pipe, socket or device");
    } else if (relativePath.filename().string().starts_with('.')) {
      passOver("a hidden folder");
    } else if (fs::is_symlink(path, error)) {
      // Links come last, so that a folder goes by its own name.
      folders_.push_back(relativePath);
    } else {
      folders_.push_front(relativePath);
    }
  }

  void examine(const std::string& relativePath, const std::string& path) {
    constexpr std::size_t kTellingBytes = 256 << 10;
    std::string start;
    try {
      start = readStart(path, kTellingBytes);
      if (!ir::spirv::looksLikeBinary(start)) start = decodeText(std::move(start));
    } catch (const ir::Error&) {
      return walk_.entries.push_back({.relativePath = relativePath});
    }
    const std::optional<Format> format = formatOf(start, path);
    if (format || isNamedAsModule(path)) {
      return walk_.entries.push_back({.relativePath = relativePath, .format = format});
    }
    const std::optional<ForeignKind> kind = foreignKindOf(start, path);
    passOver(kind ? kind->name : "another kind of file");
  }

  std::string root_;
  std::string excluded_;
  std::deque<std::string> folders_ = {""};
  std::set<std::pair<dev_t, ino_t>> entered_;
  Walk walk_;
};

} // namespace

bool Walk::isWanted(Format format, std::optional<Format> taken) const {
  if (taken && (needsItsCompiler(format) || needsItsCompiler(*taken))) {
    return &languageOf(format) == &languageOf(*taken);
  }
  return !isSource(format) || hasOnlySource;
}

Walk walkModules(const std::string& folder, const std::string& excluded) {
  return Walker(folder, excluded).run();
}

} // namespace passproof::fuzz
