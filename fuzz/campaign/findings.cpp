#include "passproof/fuzz/campaign/findings.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/report/json.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

/// The plain words that a message starts with. Those that name or count something, and any
/// instruction that is quoted later, differ from one program to the next.
std::string shapeOf(const oracle::Judgement& fault) {
  constexpr std::size_t kWords = 12;
  if (fault.verdict != oracle::Verdict::Crash && fault.verdict != oracle::Verdict::Invalid)
    return {};
  const std::size_t end = std::min(fault.detail.find('\n'), fault.detail.find(", at "));
  std::vector<std::string> shape;
  for (const std::string& word : split(fault.detail.substr(0, end), ' ')) {
    if (shape.size() == kWords) break;
    const bool isSourcePlace = contains(word, ".cpp:") || contains(word, ".h:");
    if (isSourcePlace) {
      shape.push_back(word.substr(word.rfind('/') + 1));
    } else if (word.find_first_of("0123456789%@^.<") == std::string::npos) {
      shape.push_back(word);
    }
  }
  return join(shape, " ");
}

std::string idOf(const Result& fault) {
  std::uint32_t hash = 2166136261U; // FNV-1a, which is the same on every machine.
  for (const char letter : fmt::format("{} {} {}", oracle::nameOf(fault.verdict()), fault.pass,
                                       shapeOf(fault.judgement))) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  }
  // The compiler chose this name, and it becomes a folder's.
  std::string name = fault.pass.substr(0, 48);
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '-';
  }
  if (name.empty() || name[0] == '-') name.insert(0, oracle::nameOf(fault.verdict()));
  return fmt::format("{}-{:04x}", name, (hash ^ hash >> 16U) & 0xffffU);
}

std::string fileNameOf(std::string_view stem, const Program& program) {
  return std::string(stem).append(extensionOf(program.format));
}

/// SPIR-V is kept as it was and as text, since assembling again may renumber it.
void saveProgram(const ScratchFolder& folder, std::string_view stem,
                 const std::optional<Program>& program) {
  if (!program) return;
  for (const Program& form : {*program, asText(*program)}) {
    writeFile(folder.file(fileNameOf(stem, form)), form.bytes);
  }
}

std::string reportOn(const Result& fault, const CheckSettings& settings) {
  std::string report = fmt::format("# {}\n\n", headline(fault));
  // Indented lines are verbatim in Markdown, whatever a compiler put in them.
  const auto quote = [&](const std::string& text) {
    for (const std::string& line : split(trim(text), '\n')) report += "    " + line + "\n";
  };
  quote(describe(savedAt(".", fault), settings));
  if (fault.before) {
    report += "\nThe module that the pass was given:\n\n";
    const Program text = asText(*fault.before);
    quote(text.format == Format::Spirv ? "before.spv" : printable(text.bytes));
  }
  return report;
}

} // namespace

Result savedAt(const std::string& folder, Result fault) {
  if (fault.original) {
    fault.file = folder + "/" + fileNameOf("original", *fault.original);
  } else {
    fault.file = folder + "/" + fileNameOf("before", *fault.before);
    fault.afterFile = folder + "/" + fileNameOf("after", *fault.after);
  }
  return fault;
}

const Finding* Findings::add(const Result& fault) {
  const std::string id = idOf(fault);
  for (Finding& known : findings_) {
    if (known.id != id) continue;
    ++known.count;
    return nullptr;
  }
  Finding finding{.id = id, .verdict = fault.verdict(), .pass = fault.pass, .count = 1};
  if (!folder_.empty()) {
    finding.path = folder_ + (folder_.ends_with('/') ? "" : "/") + id;
    makeFolder(folder_);
    // Filled under another name, so that a finding is either whole or absent.
    ScratchFolder draft(folder_);
    saveProgram(draft, "original", fault.original);
    saveProgram(draft, "before", fault.before);
    saveProgram(draft, "after", fault.after);
    writeFile(draft.file("finding.json"), toJson(savedAt(".", fault)));
    writeFile(draft.file("report.md"), reportOn(fault, settings_));
    draft.moveTo(finding.path);
  }
  return &findings_.emplace_back(std::move(finding));
}

} // namespace passproof::fuzz
