#include "passproof/fuzz/languages/slang/setup.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <span>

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
  line.erase(0, line.find(':', line.find(':') + 1) + 1);
  std::vector<std::string> words = split(line, ' ');
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || isOneOf(word, " -xslang -Xslang -compile-arg ");
  });
  return words;
}

/// Those of a test's words that change what the source means.
std::vector<std::string> flagsAmong(const std::vector<std::string>& words) {
  std::vector<std::string> flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool hasValue = isOneOf(*word, " -D -capability -conformance -specialize -std -lang ") &&
                          word + 1 != words.end();
    std::vector<std::string> one(word, word + (hasValue ? 2 : 1));
    const bool matters = hasValue || word->starts_with("-D") ||
                         word->starts_with("-matrix-layout-") ||
                         isOneOf(*word, " -allow-glsl -zero-initialize -disable-short-circuit "
                                        "-fvk-use-scalar-layout -force-glsl-scalar-layout ");
    if (hasValue) ++word;
    if (matters && one.back() != "-D" && onlyChooseCode(one))
      flags.insert(flags.end(), one.begin(), one.end());
  }
  return flags;
}

bool isTestLine(std::string_view line) {
  return line.starts_with(':') || line.starts_with('(');
}

void readTestLine(Setup& setup, const std::string& line, const Functions& functions) {
  const std::vector<std::string> words = wordsOfTest(line);
  const bool computes = contains(line, "COMPUTE");
  std::string entry = valueOf(words, "-entry");
  if (entry.empty() && computes) entry = "computeMain";
  if (!entry.empty() && !functions.all.contains(entry)) return;
  setup.entry = entry;
  setup.flags = flagsAmong(words);
  setup.line = line;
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

std::string checkPrefixOf(std::string_view test) {
  constexpr std::string_view kOption = "filecheck-buffer=";
  const std::size_t at = test.find(kOption);
  if (at == std::string_view::npos) return {};
  test.remove_prefix(at + kOption.size());
  return std::string(test.substr(0, test.find_first_of(",)")));
}

Setup setupOf(std::string_view source) {
  const Functions functions = functionsIn(source);
  const std::vector<std::string> lines = commentsStarting(source, "TEST");
  Setup setup;
  // The tests that run the program say most.
  for (const std::string_view kind : {" -vk", ":-vk", "COMPUTE", ""}) {
    for (const std::string& line : lines) {
      const bool isTest = isTestLine(line) && contains(line, kind);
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

std::vector<std::string> eachTestOf(std::string_view source) {
  constexpr std::size_t kMostVariants = 16;
  const std::vector<std::string> lines = split(source, '\n');
  std::vector<std::size_t> tests;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::vector<std::string> comment = commentsStarting(lines[index], "TEST");
    if (!comment.empty() && isTestLine(comment[0])) tests.push_back(index);
  }
  if (tests.size() < 2) return {};
  std::vector<std::string> variants{std::string(source)};
  // A test that runs on Vulkan may have expected values of its own.
  const auto wayOf = [](const Setup& setup) {
    return testLineOf(setup) + (contains(setup.line, "-vk") ? checkPrefixOf(setup.line) : "");
  };
  std::set<std::string> ways{wayOf(setupOf(source))};
  for (const std::size_t kept : std::span(tests).first(std::min(tests.size(), kMostVariants))) {
    std::vector<std::string> own = lines;
    for (const std::size_t other : tests) {
      if (other != kept) own[other].insert(own[other].find("TEST"), "DISABLE_");
    }
    std::string text = join(own, "\n") + "\n";
    const Setup setup = setupOf(text);
    if (!setup.entry.empty() && ways.insert(wayOf(setup)).second)
      variants.push_back(std::move(text));
  }
  return variants.size() > 1 ? variants : std::vector<std::string>();
}

bool onlyChooseCode(const std::vector<std::string>& flags) {
  constexpr std::array<std::string_view, 11> kStarts = {
      "-I",      "-D",   "-O",  "-W", "-g", "-fvk-", "-matrix-layout-", "-denorm-mode-",
      "-force-", "-no-", "-std"};
  constexpr std::string_view kWhole =
      " -target -entry -stage -profile -capability -fp-mode -lang -allow-glsl -zero-initialize "
      "-conformance -specialize -emit-spirv-directly -preserve-params -disable-short-circuit "
      "-enable-experimental-passes -warnings-disable ";
  return std::ranges::all_of(flags, [&](const std::string& flag) {
    const auto starts = [&](std::string_view start) { return flag.starts_with(start); };
    // Other compilers' libraries are named by flags that end alike, as in `-glslang-path`.
    const bool isKnown =
        (std::ranges::any_of(kStarts, starts) && !flag.ends_with("-path")) || isOneOf(flag, kWhole);
    return isKnown || !(flag.starts_with('-') || flag.starts_with('@'));
  });
}

std::string testLineOf(const Setup& setup) {
  std::string flags;
  if (setup.needsNaming) flags += " -entry " + setup.entry;
  if (setup.needsNaming && !setup.stage.empty()) flags += " -stage " + setup.stage;
  if (setup.preciseFloats) flags += " -fp-mode precise";
  for (const std::string& flag : setup.flags) flags += " " + flag;
  return flags.empty() ? "" : "//TEST:SIMPLE:-target spirv" + flags + "\n";
}

} // namespace passproof::fuzz::slang
