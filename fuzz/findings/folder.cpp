#include "passproof/fuzz/findings/folder.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "passproof/fuzz/compilers/disassembler.h"
#include "passproof/fuzz/files/encoding.h"
#include "passproof/fuzz/findings/record.h"
#include "passproof/fuzz/findings/replacement.h"
#include "passproof/fuzz/findings/slang_case.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/process/lock.h"
#include "passproof/fuzz/report/markdown.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 4> kStems = {"reduced", "original", "before", "after"};
/// In the order in which they are preferred.
constexpr std::array kStoredFormats = {Format::Ir, Format::Spirv, Format::SpirvAssembly,
                                       Format::Slang, Format::SlangDump};

std::string fileNameOf(std::string_view stem, Format format) {
  if (stem == "reduced" && format == Format::Slang) return kSlangCaseName;
  return std::string(stem).append(extensionOf(format));
}

/// After Ctrl-C no program can be run, and the binary must still be saved.
Program textFor(const Program& program, const CheckSettings& settings) try {
  return disassembled(program, settings.compiler.exe);
} catch (const Interrupted&) {
  return program;
}

/// SPIR-V is kept as it was and as text, since assembling again may renumber it. Gives the text.
std::optional<Program> saveProgram(const ScratchFolder& folder, std::string_view stem,
                                   const std::optional<Program>& program,
                                   const CheckSettings& settings) {
  if (!program) return std::nullopt;
  writeFile(folder.file(fileNameOf(stem, program->format)), program->bytes);
  Program text = textFor(*program, settings);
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
  for (const Format format : kStoredFormats) {
    const fs::path path = folder / fileNameOf(stem, format);
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) return Program{format, readNamed(path)};
  }
  return std::nullopt;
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
  if (reduced.compiler) reduced.compiler->flagsWithPasses.clear();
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

bool isProgramOrRecord(const std::string& name) {
  if (name == kRecordName) return true;
  return std::ranges::any_of(kStems, [&](std::string_view stem) {
    return std::ranges::any_of(kStoredFormats,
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
  if (!fault.original && !(fault.before && fault.after)) {
    throw ir::Error(finding.path +
                    " lacks its program: reduced.ir, reduced.spv, reduced.spvasm or case.slang");
  }
  for (std::optional<Program>* program : {&finding.original, &fault.original}) {
    // What it still includes or imports is beside the file that it came from.
    const bool isSource = *program && (*program)->format == Format::Slang;
    if (isSource && finding.original && finding.original->format == Format::Slang) {
      (*program)->path = finding.source;
    }
  }
  finding.signature = signatureOf(fault);
  fault = savedAt(finding.path, std::move(fault));
  return finding;
}

void saveFinding(const StoredFinding& finding, const CheckSettings& settings) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(finding.path, error), error);
  if (!target.has_filename()) target = target.parent_path();
  requireRoomForFinding(finding.path);
  makeFolder(target.parent_path());
  // Filled under another name, so that a finding is either whole or absent.
  ScratchFolder draft(target.parent_path());
  const Result& fault = finding.fault;
  StoredFinding shown = finding;
  saveProgram(draft, "original", finding.original, settings);
  shown.fault.original = saveProgram(draft, "reduced", fault.original, settings);
  shown.fault.before = saveProgram(draft, "before", fault.before, settings);
  shown.fault.after = saveProgram(draft, "after", fault.after, settings);
  if (isSlangFault(fault)) writeFile(draft.file(kSlangCaseName), slangCaseOf(fault));
  const std::string report = trackerReport(shown, settings);
  // As late as can be, so that no edit falls between the plan and the move.
  const Replacement plan = planReplacement(finding);
  writeFile(draft.file(plan.report), report);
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
