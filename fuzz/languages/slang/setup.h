#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace passproof::fuzz::slang {

/// How a source asks to be compiled and run, in its `//TEST` lines or else by its attributes.
struct Setup {
  /// Empty if there is none, or there are several.
  std::string entry;
  /// Empty if the entry point's own attribute gives it.
  std::string stage;
  /// Without `-entry`, slangc would not compile just this entry point.
  bool needsNaming = false;
  bool preciseFloats = false;
  std::array<std::uint32_t, 3> workgroups = {1, 1, 1};
  /// The test's other flags for slangc, such as `-D`. They pass `onlyChooseCode`.
  std::vector<std::string> flags;
  /// The `//TEST` line that all this is from, after that word; empty if there is none.
  std::string line;
};

Setup setupOf(std::string_view source);

/// If its `//TEST` lines compile it in several ways, a copy for each, with the other lines
/// disabled.
std::vector<std::string> eachTestOf(std::string_view source);

/// Whether these flags of slangc do no more than say what to compile, and into what.
bool onlyChooseCode(const std::vector<std::string>& flags);

/// A `//TEST` line that keeps a source's way of compiling once its comments are gone. Empty if it
/// needs none.
std::string testLineOf(const Setup& setup);

/// What follows `name` in each `//` comment that starts with it.
std::vector<std::string> commentsStarting(std::string_view source, std::string_view name);

/// The word after the last `flag`; empty if there is none.
std::string valueOf(const std::vector<std::string>& words, std::string_view flag);

/// The prefix of the comments that a `//TEST` line holds its buffer to, or nothing.
std::string checkPrefixOf(std::string_view test);

} // namespace passproof::fuzz::slang
