#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "../fuzz/support.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"

// Null unless this program is linked with AddressSanitizer.
extern "C" [[gnu::weak]] void __asan_init(); // NOLINT(bugprone-reserved-identifier)

namespace passproof::fuzz {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;

  /// Fails unless standard output is JSON and nothing else.
  [[nodiscard]] std::vector<Json> lines() const {
    std::vector<Json> objects;
    for (const std::string& line : split(trim(out), '\n')) objects.push_back(Json::parse(line));
    return objects;
  }
  [[nodiscard]] Json json() const { return lines().at(0); }
};

/// A valid binary that no release of spirv-dis takes.
inline std::string withUnknownLanguage(std::string assembly) {
  assembly.insert(assembly.find("OpDecorate"), "OpSource !9999 0\n");
  return ir::spirv::bytesFromWords(ir::spirv::assemble(assembly));
}

/// Runs the real program, with files of its own.
class Cli : public testing::Test {
protected:
  static std::string program() {
    return requireCompanion(&__asan_init != nullptr ? "passproof_sanitized" : "passproof");
  }

  static Outcome execute(const Words& command, std::string_view input = {}) {
    const Captured run = capture(command, input, {.cpuSeconds = 300});
    EXPECT_TRUE(run.ending.signal == 0 && !contains(run.log, "Sanitizer")) << run.log;
    return {.code = run.ending.exitCode, .out = run.output, .err = run.log};
  }

  static Outcome passproof(Words arguments, std::string_view input = {}) {
    arguments.insert(arguments.begin(), program());
    return execute(arguments, input);
  }

  [[nodiscard]] std::string file(const std::string& name, std::string_view bytes) const {
    writeFile(folder.file(name), bytes);
    return folder.file(name);
  }

  ScratchFolder folder;
};

} // namespace passproof::fuzz
