#include "passproof/fuzz/findings/known_list.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/findings/folder.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kListMagic = "passproof-known";
constexpr std::string_view kListHeader = "passproof-known 1";

} // namespace

std::vector<std::string> linesOfList(const std::string& list) {
  std::vector<std::string> lines;
  try {
    lines = split(trim(readText(list)), '\n');
  } catch (const ir::Error& error) {
    throw UsageError("--known " + error.describe(list));
  }
  const auto header = std::ranges::find_if(lines, [](const std::string& line) {
    return !trim(line).empty() && !trim(line).starts_with('#');
  });
  if (header == lines.end() || !header->starts_with(kListMagic)) return lines;
  const std::string_view version = std::string_view(*header).substr(kListMagic.size());
  if (!version.starts_with(' ') && !version.starts_with('\t')) return lines;
  if (fmt::format("{} {}", kListMagic, trim(version)) != kListHeader) {
    throw UsageError(fmt::format("{} starts with `{}`, but this passproof reads `{}`", list,
                                 trim(*header), kListHeader));
  }
  lines.erase(header);
  return lines;
}

std::vector<std::string> findingsOnLine(const std::string& list, std::string_view line) {
  line = trim(line);
  if (line.empty() || line.starts_with('#')) return {};
  std::string name(line);
  // As it is written on Windows.
  std::ranges::replace(name, '\\', '/');
  const std::filesystem::path path = std::filesystem::path(list).parent_path() / name;
  if (!isFolder(path)) {
    throw UsageError(
        fmt::format("{} names `{}`, but there is no folder {}", list, line, path.string()));
  }
  return findingsIn(path);
}

std::string storeOfList(const std::string& list) {
  std::string name = std::filesystem::path(list).stem();
  for (char& letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool isFirst = &letter == name.data();
    if (byte < ' ' || letter == '\\' || (isFirst && (letter == '#' || letter == ' '))) letter = '_';
  }
  if (name.starts_with(kListMagic)) std::ranges::replace(name, ' ', '_');
  return asUtf8(name) + "-findings";
}

void writeList(const std::string& list, std::vector<std::string> lines) {
  lines.emplace(lines.begin(), kListHeader);
  replaceFile(list, join(lines, "\n") + "\n");
}

} // namespace passproof::fuzz
