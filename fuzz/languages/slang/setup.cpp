#include "passproof/fuzz/languages/slang/setup.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "passproof/fuzz/languages/slang/outline.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz::slang {
namespace {

struct Functions {
  std::set<std::string> all;
  /// Those that slangc finds by itself.
  std::set<std::string> marked;
  std::set<std::string> compute;
};

Functions functionsIn(std::string_view source) {
  const Outline outline(source);
  Functions functions;
  for (const Item& item : outline.items()) {
    const std::string name(outline.nameOf(item));
    if (item.place != Item::Place::File || name.empty()) continue;
    functions.all.insert(name);
    if (outline.hasAttribute(item, "shader")) functions.marked.insert(name);
    if (outline.hasAttribute(item, "numthreads") || outline.hasAttribute(item, "NumThreads")) {
      functions.compute.insert(name);
    }
  }
  return functions;
}

/// Flags for slangc come behind a word that tells the test runner to pass them on.
std::vector<std::string> wordsOfTest(std::string line) {
  std::ranges::replace(line, ':', ' ');
  std::vector<std::string> words = split(line, ' ');
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || isOneOf(word, " -xslang -Xslang -compile-arg ");
  });
  return words;
}

void readTestLine(Setup& setup, const std::string& line, const Functions& functions) {
  const std::vector<std::string> words = wordsOfTest(line);
  const bool computes = contains(line, "COMPUTE");
  std::string entry = valueOf(words, "-entry");
  if (entry.empty() && computes) entry = "computeMain";
  if (!entry.empty() && !functions.all.contains(entry)) return;
  setup.entry = entry;
  setup.stage = computes ? "compute" : valueOf(words, "-stage");
  setup.preciseFloats = valueOf(words, "-fp-mode") == "precise";
  const std::vector<std::string> counts = split(valueOf(words, "-compute-dispatch"), ',');
  for (std::size_t axis = 0; axis < std::min(counts.size(), setup.workgroups.size()); ++axis) {
    setup.workgroups.at(axis) = std::max(std::atoi(counts[axis].c_str()), 1);
  }
}

} // namespace

std::vector<std::string> commentsStarting(std::string_view source, std::string_view name) {
  std::vector<std::string> comments;
  for (const std::string& line : split(source, '\n')) {
    if (!trim(line).starts_with("//")) continue;
    const std::string_view comment = trim(trim(line).substr(2));
    if (comment.starts_with(name)) comments.emplace_back(comment.substr(name.size()));
  }
  return comments;
}

std::string valueOf(const std::vector<std::string>& words, std::string_view flag) {
  const auto last = std::find(words.rbegin(), words.rend(), flag);
  return last == words.rend() || last == words.rbegin() ? "" : *last.base();
}

Setup setupOf(std::string_view source) {
  const Functions functions = functionsIn(source);
  const std::vector<std::string> lines = commentsStarting(source, "TEST");
  Setup setup;
  // The tests that run the program say most.
  for (const std::string_view kind : {"COMPUTE", ""}) {
    for (const std::string& line : lines) {
      const bool isTest = (line.starts_with(':') || line.starts_with('(')) && contains(line, kind);
      if (isTest && setup.entry.empty()) readTestLine(setup, line, functions);
    }
  }
  const auto& candidates = functions.marked.empty() ? functions.compute : functions.marked;
  if (setup.entry.empty() && candidates.size() == 1) setup.entry = *candidates.begin();
  if (functions.compute.contains(setup.entry)) setup.stage = "compute";
  if (functions.marked.contains(setup.entry)) setup.stage.clear();
  setup.needsNaming = !setup.entry.empty() && functions.marked != std::set{setup.entry};
  return setup;
}

std::string testLineOf(const Setup& setup) {
  std::string flags;
  if (setup.needsNaming) flags += " -entry " + setup.entry;
  if (setup.needsNaming && !setup.stage.empty()) flags += " -stage " + setup.stage;
  if (setup.preciseFloats) flags += " -fp-mode precise";
  return flags.empty() ? "" : "//TEST:SIMPLE:-target spirv" + flags + "\n";
}

} // namespace passproof::fuzz::slang
