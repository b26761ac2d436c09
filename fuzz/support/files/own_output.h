#pragma once

#include <functional>
#include <string>
#include <string_view>

// Output that replaces a file only if passproof wrote it and nobody has edited it since. An empty
// file, a pipe, a device and `-` hold nothing to lose. Each function throws `ir::Error` with the
// reason for a refusal.

namespace passproof::fuzz {

/// Whether each write to `path` adds to what is there.
bool namesStream(const std::string& path);

/// An XML or HTML file, which ends in a comment with its checksum.
class MarkupFile {
public:
  /// Throws if `path` cannot or may not be written, so make it before any long work. It changes
  /// nothing.
  ///
  /// Releases without checksums wrote files that have `oldSign` near their start. Nobody can tell
  /// whether such a file was edited, so it is not refused, but kept under another name.
  explicit MarkupFile(std::string path, std::string oldSign = {});

  /// Whether each `write` adds to what is there.
  [[nodiscard]] bool isStream() const;
  /// Whole or not at all. It checks again first, and may be called again.
  void write(std::string_view markup) const;

private:
  /// Throws as the constructor does.
  [[nodiscard]] bool isFromOldRelease() const;

  std::string path_;
  std::string oldSign_;
};

/// For a format that has no room for a checksum, which then goes in an extended attribute. Where
/// the file system has none, `isOfItsKind` decides from a file's bytes whether it may be replaced.
void writeOwnOutput(const std::string& path, std::string_view bytes,
                    const std::function<bool(std::string_view)>& isOfItsKind);

} // namespace passproof::fuzz
