#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"
#include "passproof/oracle/run.h"
#include "passproof/oracle/validate.h"

namespace passproof::test {

using Words = std::vector<std::uint32_t>;

inline std::string contentsOf(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(std::filesystem::path(PASSPROOF_SOURCE_DIR) / path).rdbuf();
  return text.str();
}

/// Sorted, and never empty.
inline std::vector<std::filesystem::path> filesUnder(const char* folder, const char* extension) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           std::filesystem::path(PASSPROOF_SOURCE_DIR) / folder)) {
    if (entry.path().extension() == extension) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  EXPECT_FALSE(paths.empty()) << folder;
  return paths;
}

inline ir::Module verified(const std::string& text) {
  ir::Module module = ir::parse(text);
  ir::verify(module);
  return module;
}

/// IR text with the buffers `@in` and `@out`.
inline std::string withBuffers(const std::string& definitions) {
  return "passproof-ir 1\n"
         "global @in: ptr<unsized<u32>, storage> [binding(0, 0)]\n"
         "global @out: ptr<unsized<u32>, storage> [binding(0, 1)]\n" +
         definitions;
}

/// The message of the `Failure` that `action` throws.
template <typename Failure, typename Action> std::string failureOf(const Action& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "nothing was thrown";
}

inline testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "`" << part << "` is not in: " << text;
}

inline testing::AssertionResult refines(const ir::Module& before, const ir::Module& after,
                                        std::uint32_t inputs = 64) {
  const oracle::Judgement judgement =
      oracle::Oracle({.prove = false, .inputs = inputs}).test(before, after);
  if (judgement.verdict <= oracle::Verdict::Tested) return testing::AssertionSuccess();
  return testing::AssertionFailure() << nameOf(judgement.verdict) << ": " << judgement.detail;
}

/// Emits, validates, imports and compares. Gives the words.
inline Words expectRoundTrip(const ir::Module& module,
                             const oracle::ValidatorSettings& settings = {},
                             bool strictFloats = true) {
  Words words = ir::spirv::emit(module);
  const oracle::Validation validation = oracle::validate(words, settings);
  EXPECT_TRUE(validation.valid()) << validation.message;
  if (validation.valid()) {
    EXPECT_TRUE(refines(module, ir::spirv::import(words, {.strictFloats = strictFloats})));
  }
  return words;
}

/// `PASSPROOF_TEST_PROGRAMS` asks for a longer run.
inline std::uint64_t programCount(std::uint64_t quick) {
  const char* asked = std::getenv("PASSPROOF_TEST_PROGRAMS");
  return asked != nullptr ? std::stoull(asked) : quick;
}

/// Seeded words, mostly small or near a boundary.
inline Words sampleWords(std::uint64_t seed, std::size_t count) {
  Words words(count);
  for (std::uint32_t& word : words) {
    seed = (seed * 6364136223846793005U) + 1442695040888963407U;
    const auto bits = static_cast<std::uint32_t>(seed >> 24U);
    switch (seed >> 62U) {
    case 0: word = bits % 9; break;
    case 1: word = (1U << (bits % 32)) - ((bits >> 8U) % 3); break;
    default: word = bits;
    }
  }
  return words;
}

} // namespace passproof::test
