#include "passproof/fuzz/findings/folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "passproof/fuzz/files/encoding.h"
#include "passproof/fuzz/findings/record.h"
#include "passproof/fuzz/findings/slang_case.h"
#include "passproof/fuzz/process/child.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/report/markdown.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecordName = "finding.json";
constexpr std::array<std::string_view, 4> kStems = {"reduced", "original", "before", "after"};
/// In the order in which they are preferred.
constexpr std::array kStoredFormats = {Format::Ir, Format::Spirv, Format::SpirvAssembly,
                                       Format::Slang, Format::SlangDump};

std::string fileNameOf(std::string_view stem, Format format) {
  if (stem == "reduced" && format == Format::Slang) return kSlangCaseName;
  return std::string(stem).append(extensionOf(format));
}

/// What is too new for the linked tools goes to the disassembler beside the validator.
Program textFor(const Program& program, const Result& fault) {
  Program text = asText(program);
  if (text.format != Format::Spirv || !fault.validator) return text;
  const std::optional<std::string> tool = findBeside(fault.validator->path, "spirv-dis");
  if (!tool) return text;
  Captured run = capture({*tool, "-"}, program.bytes);
  return run.ending.succeeded() ? Program{Format::SpirvAssembly, std::move(run.output)} : text;
}

/// SPIR-V is kept as it was and as text, since assembling again may renumber it.
void saveProgram(const ScratchFolder& folder, std::string_view stem,
                 const std::optional<Program>& program, const Result& fault) {
  if (!program) return;
  writeFile(folder.file(fileNameOf(stem, program->format)), program->bytes);
  if (program->format != Format::Spirv) return;
  const Program text = textFor(*program, fault);
  writeFile(folder.file(fileNameOf(stem, text.format)), text.bytes);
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

bool isProgramOfFinding(const std::string& name) {
  return std::ranges::any_of(kStems, [&](std::string_view stem) {
    return std::ranges::any_of(kStoredFormats,
                               [&](Format format) { return name == fileNameOf(stem, format); });
  });
}

/// Carries over what a person has added to a finding.
void keepOtherFiles(const fs::path& folder, const ScratchFolder& draft) {
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    if (isProgramOfFinding(file.filename())) continue;
    fs::copy(file, draft.file(file.filename().string()),
             fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
    if (error) throw ir::Error("cannot keep " + file.string() + ": " + error.message());
  }
}

} // namespace

StoredFinding findingFrom(const Result& fault, const Reduction& reduction,
                          const CheckSettings& settings) {
  Signature signature = signatureOf(reduction.fault);
  std::string id = idOf(signature);
  return {.id = std::move(id),
          .fault = reduction.fault,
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

bool namesFinding(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) || fs::path(path).filename() == kRecordName;
}

void requireRoomForFinding(const std::string& path) {
  std::error_code ignored;
  if (!fs::exists(path, ignored) || isFinding(path)) return;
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
  if (isFinding(target)) keepOtherFiles(target, draft);
  const Result& fault = finding.fault;
  saveProgram(draft, "original", finding.original, fault);
  saveProgram(draft, "reduced", fault.original, fault);
  saveProgram(draft, "before", fault.before, fault);
  saveProgram(draft, "after", fault.after, fault);
  if (isSlangFault(fault)) writeFile(draft.file(kSlangCaseName), slangCaseOf(fault));
  StoredFinding shown = finding;
  for (std::optional<Program>* program :
       {&shown.fault.original, &shown.fault.before, &shown.fault.after}) {
    if (*program) **program = textFor(**program, fault);
  }
  writeFile(draft.file("report.md"), trackerReport(shown, settings));
  writeFile(draft.file(kRecordName), recordOf(finding));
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
  // Where a file system has no locks, findings are still whole, but may come twice.
  while (flock(handle_.number(), LOCK_EX) != 0 && errno == EINTR) {
  }
}

std::uint64_t OutputLock::bytes() const {
  std::uint64_t total = 0;
  for (const std::string& finding : findingsIn(folder_)) {
    std::error_code error;
    for (const fs::directory_entry& file : fs::directory_iterator(finding, error)) {
      const std::uint64_t size = file.file_size(error);
      if (!error) total += size;
    }
  }
  return total;
}

} // namespace passproof::fuzz
