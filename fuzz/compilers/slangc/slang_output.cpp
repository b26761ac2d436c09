#include "passproof/fuzz/compilers/slangc/slang_output.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/complaint.h"
#include "passproof/fuzz/compilers/crash_report.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/slang/dump.h"

namespace passproof::fuzz {
namespace {

/// How the detail starts of a crash that slangc put into words.
constexpr std::string_view kInternalError = "internal error ";

/// The code and the message of a line such as `error[E30015]: ...` or `a(3): error 30015: ...`.
struct SlangError {
  std::string code;
  std::string message;
};

/// `text` starts with the diagnostic's severity.
std::optional<SlangError> slangErrorAtStartOf(std::string_view text) {
  for (const std::string_view grade : {"fatal ", "internal ", "compiler "}) {
    if (text.starts_with(grade)) text.remove_prefix(grade.size());
  }
  if (!text.starts_with("error[") && !text.starts_with("error ")) return std::nullopt;
  text.remove_prefix(std::string_view("error[").size());
  const std::size_t end = text.find_first_not_of("E-0123456789");
  const std::size_t colon = text.find(": ");
  if (end == 0 || colon == std::string_view::npos || colon > end + 1) return std::nullopt;
  return SlangError{std::string(text.substr(0, end)), std::string(text.substr(colon + 2))};
}

/// Only the code in a diagnostic's own heading counts: its message may repeat anything.
std::optional<SlangError> slangErrorOn(std::string_view line) {
  if (line.starts_with("internal compiler error")) return SlangError{"E99997", std::string(line)};
  if (std::optional<SlangError> error = slangErrorAtStartOf(line)) return error;
  // As -enable-machine-readable-diagnostics writes it.
  if (const auto fields = split(line, '\t');
      fields.size() > 2 && fields[0].starts_with('E') && !contains(fields[0], " ")) {
    if (!fields[1].ends_with("error")) return std::nullopt;
    return SlangError{fields[0], fields.back()};
  }
  const bool isOtherHeading =
      line.starts_with("warning[") || line.starts_with("note[") || line.starts_with("note: ");
  const std::size_t place = line.find("): ");
  if (isOtherHeading || line.starts_with(' ') || place == std::string_view::npos) {
    return std::nullopt;
  }
  return slangErrorAtStartOf(line.substr(place + 3));
}

/// Where slangc quotes an instruction that it cannot handle, only the opcode says which fault it
/// is.
std::string wordsOfInternalError(std::string_view detail) {
  detail.remove_prefix(kInternalError.size());
  const std::size_t quote = detail.find(" let ");
  if (quote == std::string_view::npos || !contains(detail.substr(quote), "= "))
    return plainWordsOf(detail);
  const std::string_view value = detail.substr(detail.find("= ", quote) + 2);
  return plainWordsOf(detail.substr(0, quote))
      .append(" ")
      .append(value.substr(0, value.find_first_of("( ")));
}

/// Without the words that all internal errors share.
std::string_view causeOfInternalError(std::string_view message) {
  if (message.starts_with("Slang compilation aborted due to an exception")) {
    if (contains(message, ": ")) message.remove_prefix(message.find(": ") + 2);
  }
  return message.substr(0, message.find("\\nFor assistance"));
}

} // namespace

bool SlangOutput::take(std::string& bytes) {
  constexpr std::string_view kEnd = "\n###\n";
  const std::size_t from = std::max(searched_, kEnd.size()) - kEnd.size();
  const std::size_t last = std::string_view(bytes).substr(std::min(from, bytes.size())).rfind(kEnd);
  if (last != std::string_view::npos) {
    add(std::string_view(bytes).substr(0, from + last + kEnd.size()));
    bytes.erase(0, from + last + kEnd.size());
  }
  searched_ = bytes.size();
  return last != std::string_view::npos;
}

void SlangOutput::add(std::string_view text) {
  constexpr std::size_t kLogBytes = 256 << 10;
  const ir::slang::Dump dump = ir::slang::splitDump(text);
  // Warnings can go on for megabytes, and must not crowd out the first error.
  if (log_.size() > kLogBytes && !firstErrorIn(log_)) log_.clear();
  if (log_.size() <= kLogBytes) log_ += dump.diagnostics;
  cutOff_ = !dump.unfinishedPass.empty();
  for (const ir::slang::Dump::Snapshot& printed : dump.snapshots) {
    if (!printed.isLinked()) continue;
    const bool isFirst = snapshots_.empty();
    Snapshot& snapshot = snapshots_.emplace_back();
    snapshot.pass = isFirst ? kFrontEndStep : printed.pass;
    if (isFirst || printed.text != previous_) {
      previous_ = printed.text;
      snapshot.state = Snapshot::State::Changed;
      snapshot.program = {Format::SlangDump,
                          fmt::format("### AFTER {}:\n{}###\n", printed.pass, printed.text)};
      // The first pass comes again where Slang links another entry point, or for another target.
      snapshot.changesMeaning = !isFirst && printed.pass == firstPass_;
    }
    if (isFirst) firstPass_ = printed.pass;
    lastPass_ = printed.pass;
  }
}

Compilation SlangOutput::finish(const std::string& bytes) {
  add(bytes);
  return {.snapshots = std::move(snapshots_)};
}

std::string SlangOutput::nextStep() const {
  return lastPass_.empty() ? std::string(kFrontEndStep) : std::string(kAfterPass) + lastPass_;
}

std::optional<oracle::Judgement> firstErrorIn(std::string_view log) {
  const std::vector<std::string> lines = split(withoutQuotedSource(log), '\n');
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::optional<SlangError> error = slangErrorOn(lines[index]);
    if (!error) continue;
    const bool isInternal = error->code.ends_with("99997") || error->code.ends_with("99998") ||
                            (error->code.ends_with("99999") && !contains(error->message, "unimpl"));
    if (isInternal) {
      return oracle::Judgement{.verdict = oracle::Verdict::Crash,
                               .detail = fmt::format("{}{}: {}", kInternalError, error->code,
                                                     causeOfInternalError(error->message))};
    }
    const std::string_view next = index + 1 < lines.size() ? trim(lines[index + 1]) : "";
    const std::string place = next.starts_with("--> ") ? fmt::format("{}: ", next.substr(4)) : "";
    return oracle::Judgement{.verdict = oracle::Verdict::Rejected,
                             .reason = oracle::Reason::Declined,
                             .detail = place + lines[index]};
  }
  return std::nullopt;
}

std::optional<Cause> causeOfSlangError(std::string_view detail) {
  if (!detail.starts_with(kInternalError)) return std::nullopt;
  return Cause{.kind = Cause::Kind::Internal, .words = wordsOfInternalError(detail)};
}

std::vector<std::string> alarmsIn(std::string_view log) {
  constexpr std::array<std::string_view, 7> kSigns = {
      "initializ", "undefined", "unexpected behavior", "not return",
      "by zero",   "alias",     "out of bound"};
  std::set<std::string> codes;
  for (const std::string& line : split(log, '\n')) {
    const auto isSaid = [&](std::string_view sign) { return contains(line, sign); };
    if (line.starts_with("warning") && std::ranges::any_of(kSigns, isSaid))
      codes.insert(line.substr(0, line.find(':')));
  }
  return {codes.begin(), codes.end()};
}

Compilation compilationInDump(const std::string& dump) {
  SlangOutput output;
  Compilation compilation = output.finish(dump);
  std::optional<oracle::Judgement> end = firstErrorIn(output.log());
  if (!end && (output.wasCutOff() || compilation.snapshots.empty())) {
    end = {.verdict = oracle::Verdict::Unsupported,
           .reason = oracle::Reason::MissingSnapshot,
           .detail = output.wasCutOff() ? "the dump ends in the middle of a snapshot"
                                        : "the dump holds no snapshot of a linked module"};
  }
  if (end)
    compilation.failure = {output.nextStep(), *end, output.log(),
                           causeOfSlangError(end->detail).value_or(Cause())};
  if (!end) compilation.plannedSteps = compilation.snapshots.size();
  return compilation;
}

} // namespace passproof::fuzz
