#pragma once

#include <cstdint>
#include <string>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"
#include "passproof/oracle/run.h"

namespace passproof::oracle::tests {

/// A verified module, from its text without the first line.
inline ir::Module moduleOf(const std::string& text) {
  try {
    ir::Module module = ir::parse("passproof-ir 1\n" + text + "\n");
    ir::verify(module);
    return module;
  } catch (const ir::Error& error) {
    throw std::runtime_error(error.describe("test") + "\n" + text);
  }
}

/// A module whose `@main` has `%x` and `%y` from buffer 0.0, and writes its `%r` to buffer 0.1.
inline std::string shader(const std::string& body, const std::string& definitions = "") {
  return R"(
global @in: ptr<unsized<u32>, storage> [binding(0, 0), readonly]
global @out: ptr<unsized<u32>, storage> [binding(0, 1)]
)" + definitions +
         R"(
func @main() -> void [entry] {
  %px: ptr<u32, storage> = address @in, 0
  %x: u32 = load %px
  %py: ptr<u32, storage> = address @in, 1
  %y: u32 = load %py
)" + body +
         R"(
  %pr: ptr<u32, storage> = address @out, 0
  store %pr, %r
  return
})";
}

/// The words under `key`, as `7`, `undef` or `BITS?UNDEFINED`; or how the run went wrong.
inline std::string show(const RunResult& result, const std::string& key) {
  if (result.status == RunResult::Status::OutOfFuel) return "out of fuel";
  if (result.status == RunResult::Status::UndefinedBehaviour) {
    return "ub: " + result.detail.substr(0, result.detail.find(" at "));
  }
  std::string text;
  for (const Word word : result.output.at(key)) {
    if (!text.empty()) text += " ";
    text += word.undefined == 0            ? std::to_string(word.bits)
            : word.undefined == UINT32_MAX ? "undef"
                                           : fmt::format("{:#x}?{:#x}", word.bits, word.undefined);
  }
  return text;
}

/// What `shader(body, definitions)` writes.
inline std::string runShader(const std::string& body, std::uint32_t x = 0, std::uint32_t y = 0,
                             const std::string& definitions = "") {
  const ir::Module module = moduleOf(shader(body, definitions));
  return show(run(*module.find("main"), {{"0.0", {x, y}}, {"0.1", {0}}}), "0.1");
}

inline Judgement testModules(const std::string& before, const std::string& after) {
  const ir::Module first = moduleOf(before);
  const ir::Module second = moduleOf(after);
  return Oracle().test(first, second);
}

/// The verdict of testing alone, on two bodies for `shader`.
inline std::string testShaders(const std::string& before, const std::string& after,
                               const std::string& definitions = "") {
  return std::string(
      nameOf(testModules(shader(before, definitions), shader(after, definitions)).verdict));
}

} // namespace passproof::oracle::tests
