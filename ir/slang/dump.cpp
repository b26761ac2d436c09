#include "passproof/ir/slang/dump.h"

#include <algorithm>
#include <cstddef>
#include <optional>

namespace passproof::ir::slang {
namespace {

constexpr std::string_view kMark = "###";

/// The next line at or after `from` that starts with the mark, without its line break.
std::optional<std::string_view> nextMarkedLine(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find(kMark, from); at != std::string_view::npos;
       at = text.find(kMark, at + 1)) {
    if (at == 0 || text[at - 1] == '\n') return text.substr(at, text.find('\n', at) - at);
  }
  return std::nullopt;
}

/// The pass that a line such as `### AFTER simplifyIR:` names.
std::optional<std::string_view> passOpenedBy(std::string_view line) {
  constexpr std::string_view kAfter = "### AFTER ";
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line == "### LOWER-TO-IR:") return "LOWER-TO-IR";
  if (!line.starts_with(kAfter) || !line.ends_with(':')) return std::nullopt;
  const std::string_view pass = line.substr(kAfter.size(), line.size() - kAfter.size() - 1);
  const auto isVisible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (pass.empty() || !std::ranges::all_of(pass, isVisible)) return std::nullopt;
  return pass;
}

std::size_t startOf(std::string_view line, std::string_view text) {
  return static_cast<std::size_t>(line.data() - text.data());
}

std::size_t endOf(std::string_view line, std::string_view text) {
  return std::min(text.size(), startOf(line, text) + line.size() + 1);
}

} // namespace

bool isDump(std::string_view text) {
  for (auto line = nextMarkedLine(text, 0); line; line = nextMarkedLine(text, endOf(*line, text))) {
    if (passOpenedBy(*line)) return true;
  }
  return false;
}

Dump splitDump(std::string_view text) {
  Dump dump;
  std::size_t taken = 0;
  for (auto line = nextMarkedLine(text, 0); line; line = nextMarkedLine(text, endOf(*line, text))) {
    const std::string_view since = text.substr(taken, startOf(*line, text) - taken);
    if (const auto pass = passOpenedBy(*line)) {
      if (dump.unfinishedPass.empty()) dump.diagnostics += since;
      dump.unfinishedPass = *pass;
    } else if (!dump.unfinishedPass.empty() && (*line == kMark || *line == "###\r")) {
      dump.snapshots.push_back({.pass = dump.unfinishedPass, .text = since});
      dump.unfinishedPass = {};
    } else {
      continue;
    }
    taken = endOf(*line, text);
  }
  if (dump.unfinishedPass.empty()) dump.diagnostics += text.substr(taken);
  return dump;
}

} // namespace passproof::ir::slang
