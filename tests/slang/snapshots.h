#pragma once

#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "passproof/ir/slang/dump.h"
#include "passproof/ir/slang/import.h"
#include "passproof/oracle/run.h"

namespace passproof::ir::slang {

using Words = std::vector<std::uint32_t>;

inline std::string savedFile(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(PASSPROOF_SOURCE_DIR "/tests/slang/dumps/" + name).rdbuf();
  return text.str();
}

/// A snapshot whose entry point has this body, which ends by giving `%result` to word 0 of
/// `%output`. `%x` is word 0 of `%input`.
inline std::string snapshotOf(const std::string& declarations, const std::string& body) {
  std::string text = R"(let  %first : Void = offset(9 : Int, 0 : Int)
let  %second : Void = offset(9 : Int, 1 : Int)
let  %plain : Void = typeLayout
let  %inputLayout : Void = varLayout(%plain, %first)
let  %outputLayout : Void = varLayout(%plain, %second)
[layout(%inputLayout)]
let  %input : StructuredBuffer(UInt, DefaultLayout) = global_param
[layout(%outputLayout)]
let  %output : RWStructuredBuffer(UInt, DefaultLayout) = global_param
)" + declarations + R"(
[entryPoint(6 : Int, "main", "test")]
func %main : Func(Void)
{
block %start:
let  %x : UInt = structuredBufferLoad(%input, 0 : Int)
)" + body + R"(
rwstructuredBufferStore(%output, 0 : Int, %result)
return_val(void_constant)
}
)";
  // Slang has a tab before the colon after a defined name, and before the equals sign.
  for (std::size_t at = 0; (at = text.find(" = ", at)) != std::string::npos;) text[at] = '\t';
  for (std::size_t at = 0; (at = text.find(" : ", at)) != std::string::npos; ++at) {
    if (text[text.find_last_of(" (,", at - 1) + 1] == '%') text[at] = '\t';
  }
  return text;
}

/// The first words of buffer 0.1 after a run, with 999 for one that is undefined.
inline Words outputOf(const Module& module, const Words& input, std::size_t count = 1) {
  const oracle::RunResult result =
      oracle::run(*module.roots().at(0), {{"0.0", input}, {"0.1", Words(count)}});
  EXPECT_EQ(result.status, oracle::RunResult::Status::Finished) << result.detail;
  Words words;
  for (const oracle::Word& word : result.output.at("0.1")) {
    words.push_back(word.undefined != 0 ? 999 : word.bits);
  }
  return words;
}

/// The kind of error and its cause; "imported" if there is none.
inline std::string outcomeOf(std::string_view snapshot) {
  try {
    import(snapshot);
  } catch (const InvalidSnapshot& error) {
    return std::string("invalid: ") + error.what();
  } catch (const Unsupported& error) {
    return std::string("unsupported: ") + error.what();
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
  return "imported";
}

} // namespace passproof::ir::slang
