#include "passproof/fuzz/findings/folder.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "passproof/fuzz/findings/record.h"
#include "passproof/fuzz/findings/replacement.h"
#include "passproof/fuzz/languages/spirv/disassembler.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/files/lock.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 5> kStems = {"reduced", "original", "before", "after",
                                                    "intermediate"};
std::string fileNameOf(std::string_view stem, Format format) {
  if (stem == "reduced" && roleOf(format) == FormatRole::Opaque) stem = "case";
  return std::string(stem).append(extensionOf(format));
}

/// After Ctrl-C no program can be run, and the binary must still be saved.
Program textFor(const Program& program, const Scribe& scribe) try {
  return disassembled(program, scribe.exe);
} catch (const Interrupted&) {
  return program;
}

/// SPIR-V is kept as it was and as text, since assembling again may renumber it. Gives the text.
std::optional<Program> saveProgram(const ScratchFolder& folder, std::string_view stem,
                                   const std::optional<Program>& program, const Scribe& scribe) {
  if (!program) return std::nullopt;
  writeFile(folder.file(fileNameOf(stem, program->format)), program->bytes);
  Program text = textFor(*program, scribe);
  if (text.format != program->format) {
    writeFile(folder.file(fileNameOf(stem, text.format)), text.bytes);
  }
  return text;
}

std::string readNamed(const std::string& path) try {
  return path.ends_with(extensionOf(Format::Spirv)) ? readFile(path) : readText(path);
} catch (const ir::Error& error) {
  throw ir::Error(error.describe(path));
}

std::optional<Program> programIn(const fs::path& folder, std::string_view stem) {
  for (const Format format : kFormats) {
    const fs::path path = folder / fileNameOf(stem, format);
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) return Program{format, readNamed(path)};
  }
  return std::nullopt;
}

std::string namesOfReducedFiles() {
  std::vector<std::string> names;
  for (const Format format : kFormats) {
    const FormatRole role = roleOf(format);
    if (role == FormatRole::Module || role == FormatRole::Opaque)
      names.push_back(fileNameOf("reduced", format));
  }
  return join({names.begin(), names.end() - 1}, ", ") + " or " + names.back();
}

Checksums checksumsOfFilesIn(const ScratchFolder& draft) {
  Checksums files;
  for (const std::string& path : filesUnder(draft.path())) {
    std::error_code ignored;
    files[fs::path(path).filename()] = checksumOf(readStart(path, fs::file_size(path, ignored)));
  }
  return files;
}

} // namespace

StoredFinding findingFrom(const Result& fault, const Reduction& reduction,
                          const CheckSettings& settings) {
  Signature signature = signatureOf(reduction.fault);
  std::string id = idOf(signature);
  Result reduced = reduction.fault;
  // A finding names all of its passes in its pipeline.
  if (reduced.compiler) reduced.compiler->flagsWithPasses = reduced.compiler->passesInFlags = {};
  return {.id = std::move(id),
          .fault = std::move(reduced),
          .source = fault.file,
          .original = fault.original,
          .originalPasses = fault.passes,
          .cpuSeconds = settings.cpuSeconds,
          .memoryMegabytes = settings.memoryMegabytes,
          .signature = std::move(signature),
          .count = 1,
          .reduced = reduction.finished,
          .flaky = reduction.flaky};
}

bool isFinding(const std::string& folder) {
  std::error_code ignored;
  return fs::is_regular_file(fs::path(folder) / kRecordName, ignored);
}

std::string reducedFileName(Format format) {
  return fileNameOf("reduced", format);
}

std::optional<Format> opaqueFormatIn(const std::string& folder) {
  for (const Format format : kFormats) {
    if (roleOf(format) == FormatRole::Opaque && isThere(fs::path(folder) / reducedFileName(format)))
      return format;
  }
  return std::nullopt;
}

bool isProgramOrRecord(const std::string& name) {
  if (name == kRecordName) return true;
  return std::ranges::any_of(kStems, [&](std::string_view stem) {
    return std::ranges::any_of(kFormats,
                               [&](Format format) { return name == fileNameOf(stem, format); });
  });
}

bool namesFinding(const std::string& path) {
  if (path == "-") return false;
  std::error_code ignored;
  return fs::is_directory(path, ignored) || fs::path(path).filename() == kRecordName;
}

void requireRoomForFinding(const std::string& path) {
  std::error_code ignored;
  if (!isThere(path) || isFinding(path)) return;
  if (fs::is_directory(path, ignored) && fs::is_empty(path, ignored)) return;
  throw ir::Error(path + " is there already, and is no finding");
}

std::vector<std::string> findingsIn(const std::string& path) {
  if (isFinding(path)) return {path};
  std::vector<std::string> found;
  std::error_code error;
  for (const fs::path& entry : fs::directory_iterator(path, error)) {
    // A hidden one is still being written.
    if (!entry.filename().string().starts_with('.') && isFinding(entry)) found.push_back(entry);
  }
  if (error) throw ir::Error("cannot read the folder " + path + ": " + error.message());
  std::sort(found.begin(), found.end());
  return found;
}

StoredFinding loadFinding(const std::string& path) {
  fs::path folder = path;
  if (folder.filename() == kRecordName || !folder.has_filename()) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  StoredFinding finding;
  try {
    finding = parseRecord(readJsonText(folder / kRecordName));
  } catch (const ir::Error& error) {
    throw ir::Error(error.describe((folder / kRecordName).string()));
  }
  finding.path = folder;
  // People rename these.
  if (const std::string name = folder.filename(); !name.starts_with('.')) finding.id = name;
  Result& fault = finding.fault;
  finding.original = programIn(folder, "original");
  fault.original = programIn(folder, "reduced");
  fault.before = programIn(folder, "before");
  fault.after = programIn(folder, "after");
  fault.intermediate = programIn(folder, "intermediate");
  if (!fault.original && !(fault.before && fault.after)) {
    throw ir::Error(finding.path + " lacks its program: " + namesOfReducedFiles());
  }
  for (std::optional<Program>* program : {&finding.original, &fault.original}) {
    // What it still includes or imports is beside the file that it came from.
    if (*program && isSource((*program)->format) && finding.original &&
        isSource(finding.original->format)) {
      (*program)->path = finding.source;
    }
  }
  finding.signature = signatureOf(fault);
  fault = savedAt(finding.path, std::move(fault));
  return finding;
}

void saveFinding(const StoredFinding& finding, const Scribe& scribe) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(finding.path, error), error);
  if (!target.has_filename()) target = target.parent_path();
  requireRoomForFinding(finding.path);
  makeFolder(target.parent_path());
  // Filled under another name, so that a finding is either whole or absent.
  ScratchFolder draft(target.parent_path());
  const Result& fault = finding.fault;
  StoredFinding shown = finding;
  saveProgram(draft, "original", finding.original, scribe);
  shown.fault.original = saveProgram(draft, "reduced", fault.original, scribe);
  shown.fault.before = saveProgram(draft, "before", fault.before, scribe);
  shown.fault.after = saveProgram(draft, "after", fault.after, scribe);
  saveProgram(draft, "intermediate", fault.intermediate, scribe);
  if (const auto reproduce = adapterOf(fault).reproduce; reproduce != nullptr && fault.original) {
    if (const std::optional<Program> test = reproduce(fault).test) {
      writeFile(draft.file(reducedFileName(test->format)), test->bytes);
    }
  }
  const std::string report = scribe.report ? scribe.report(shown) : "";
  // As late as can be, so that no edit falls between the plan and the move.
  const Replacement plan = planReplacement(finding);
  if (!report.empty()) writeFile(draft.file(plan.report), report);
  writeFile(draft.file(kRecordName), recordOf(finding, checksumsOfFilesIn(draft)));
  carryOver(target, plan, draft);
  draft.moveTo(target);
}

void addHits(const std::string& folder, std::uint64_t hits) {
  const std::string path = fs::path(folder) / kRecordName;
  replaceFile(path, withMoreHits(readNamed(path), hits));
}

Result savedAt(const std::string& folder, Result fault) {
  if (fault.original) {
    fault.file = folder + "/" + fileNameOf("reduced", fault.original->format);
  } else if (fault.before && fault.after) {
    fault.file = folder + "/" + fileNameOf("before", fault.before->format);
    fault.afterFile = folder + "/" + fileNameOf("after", fault.after->format);
  }
  return fault;
}

OutputLock::OutputLock(const std::string& folder) : folder_(folder) {
  makeFolder(folder);
  handle_ = Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!handle_.isOpen()) throw ir::Error("cannot open " + folder + ": " + std::strerror(errno));
  // Without the lock, findings are still whole, but may come twice.
  waitForLock(handle_);
}

std::uint64_t OutputLock::bytes() const {
  std::uint64_t total = 0;
  for (const std::string& finding : findingsIn(folder_)) {
    std::error_code error;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(finding, error)) {
      const std::uint64_t size = file.file_size(error);
      if (!error) total += size;
    }
  }
  return total;
}

} // namespace passproof::fuzz
