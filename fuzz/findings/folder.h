#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/findings/signature.h"
#include "passproof/fuzz/reduce/reduce.h"
#include "passproof/fuzz/support/files/descriptor.h"

// A finding as a folder that stands alone. Each function throws `ir::Error`, with the path.

namespace passproof::fuzz {

struct StoredFinding {
  std::string id;
  /// Its folder; empty until it is saved.
  std::string path;
  /// About the reduced program, which is its `original`. A pair of files has only `before` and
  /// `after`.
  Result fault;
  /// What first showed the fault: its name, the program, and the passes.
  std::string source;
  std::optional<Program> original;
  PassList originalPasses;
  /// As they were given on the command line.
  std::optional<double> cpuSeconds;
  std::optional<std::uint64_t> memoryMegabytes;
  Signature signature;
  /// Hits, over all runs that shared its folder.
  std::uint64_t count = 0;
  /// Reducing went on until nothing more could be taken out.
  bool reduced = false;
  /// The fault did not show each time that it was run.
  bool flaky = false;
};

/// What saving a finding takes besides the finding.
struct Scribe {
  /// The compiler's program from the command line, beside which there may be a disassembler.
  std::string exe;
  /// Gives report.md for a finding whose programs are text. Without it, there is none.
  std::function<std::string(const StoredFinding&)> report;
};

/// Not yet saved, and counted once.
StoredFinding findingFrom(const Result& fault, const Reduction& reduction,
                          const CheckSettings& settings);

bool isFinding(const std::string& folder);
/// The name of a finding's reduced program. Opaque source is a test case for its compiler.
std::string reducedFileName(Format format);

/// The format of the opaque source that a finding holds, if its compiler takes such.
std::optional<Format> opaqueFormatIn(const std::string& folder);

/// Whether a file of this name in a finding is one that `loadFinding` reads.
bool isProgramOrRecord(const std::string& name);
/// Whether it is a folder or a finding.json, and so no program.
bool namesFinding(const std::string& path);
/// Throws unless `path` is free, an empty folder, or a finding.
void requireRoomForFinding(const std::string& path);
/// `path` itself if it is a finding, and otherwise the findings in it, in order of name.
std::vector<std::string> findingsIn(const std::string& path);
/// Takes the folder, or its finding.json.
StoredFinding loadFinding(const std::string& path);

/// Writes `finding.path`, whole or not at all. It replaces a finding, but loses nothing of it that
/// was added or edited, or that is about another fault; see replacement.h. It refuses any other
/// folder that is not empty.
void saveFinding(const StoredFinding& finding, const Scribe& scribe);
void addHits(const std::string& folder, std::uint64_t hits);

/// The same fault, about the copy of its program in a finding's folder.
Result savedAt(const std::string& folder, Result fault);

/// Keeps other processes from changing an output folder, which it makes if need be.
class OutputLock {
public:
  explicit OutputLock(const std::string& folder);
  /// The size of the findings in it.
  [[nodiscard]] std::uint64_t bytes() const;

private:
  std::string folder_;
  Descriptor handle_;
};

} // namespace passproof::fuzz
