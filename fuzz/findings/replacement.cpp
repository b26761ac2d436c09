#include "passproof/fuzz/findings/replacement.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/findings/record.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

enum class Authorship : std::uint8_t {
  /// passproof wrote it so.
  Untouched,
  /// It has a name that passproof gives, but perhaps not the bytes.
  Edited,
  Added,
};

/// Empty for a link, a folder or anything else that passproof does not write.
std::string bytesOfPlainFile(const fs::path& path) try {
  std::error_code ignored;
  return fs::is_regular_file(fs::symlink_status(path, ignored)) ? readFile(path) : "";
} catch (const ir::Error&) {
  return {};
}

std::map<std::string, Authorship> authorshipIn(const fs::path& folder) {
  const Checksums written = checksumsInRecord(bytesOfPlainFile(folder / kRecordName));
  std::map<std::string, Authorship> files;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    const std::string name = file.filename();
    const auto checksum = written.find(name);
    if (checksum == written.end()) {
      const bool hasOurName = isProgramOrRecord(name) || name == Replacement().report;
      files[name] = hasOurName ? Authorship::Edited : Authorship::Added;
    } else {
      const bool isSame = checksum->second == checksumOf(bytesOfPlainFile(file));
      files[name] = isSame ? Authorship::Untouched : Authorship::Edited;
    }
  }
  if (error) throw ir::Error("cannot read the folder " + folder.string() + ": " + error.message());
  return files;
}

/// A second name for a file keeps its times, and whatever is written to it meanwhile.
void keepAs(const fs::path& file, const fs::path& copy) {
  std::error_code error;
  if (fs::is_directory(fs::symlink_status(file, error))) {
    fs::copy(file, copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
  } else {
    fs::create_hard_link(file, copy, error);
    if (error) fs::copy(file, copy, fs::copy_options::copy_symlinks, error);
  }
  if (error) throw ir::Error("cannot keep " + file.string() + ": " + error.message());
}

} // namespace

std::vector<std::string> editedFilesIn(const std::string& folder) {
  std::vector<std::string> edited;
  for (const auto& [name, authorship] : authorshipIn(folder)) {
    if (authorship == Authorship::Edited) edited.push_back(name);
  }
  return edited;
}

bool holdsSameFault(const std::string& folder, const StoredFinding& finding) try {
  const StoredFinding old = loadFinding(folder);
  return old.original && finding.original && old.original->bytes == finding.original->bytes &&
         bucketOf(old.signature) == bucketOf(finding.signature);
} catch (const ir::Error&) {
  return false;
}

Replacement planReplacement(const StoredFinding& finding) {
  Replacement plan;
  if (!isFinding(finding.path)) return plan;
  // The programs of another fault may be the only copies that there are.
  const bool isSuperseded = holdsSameFault(finding.path, finding);
  for (const auto& [name, authorship] : authorshipIn(finding.path)) {
    if (authorship == Authorship::Untouched) {
      if (!isSuperseded) plan.moving.push_back(name);
    } else {
      (isProgramOrRecord(name) ? plan.moving : plan.staying).push_back(name);
    }
  }
  for (unsigned copy = 2; std::ranges::count(plan.staying, plan.report) != 0; ++copy) {
    plan.report = fmt::format("report-{}.md", copy);
  }
  plan.shelf = fs::path(freeName(fs::path(finding.path) / "earlier")).filename();
  return plan;
}

void carryOver(const std::string& folder, const Replacement& plan, const ScratchFolder& draft) {
  for (const std::string& name : plan.staying) keepAs(fs::path(folder) / name, draft.file(name));
  const fs::path shelf = draft.file(plan.shelf);
  if (!plan.moving.empty()) makeFolder(shelf);
  for (const std::string& name : plan.moving) keepAs(fs::path(folder) / name, shelf / name);
}

} // namespace passproof::fuzz
