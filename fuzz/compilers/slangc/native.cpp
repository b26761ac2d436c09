#include "passproof/fuzz/compilers/slangc/native.h"

#include <algorithm>
#include <regex>
#include <sstream>

#include <fmt/format.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz {
namespace {

/// It reads each buffer's count and words, and prints a line of words for each buffer.
constexpr std::string_view kDriver = R"(
#line 1 "driver"
#include <iostream>
#include <vector>
int main() {{
  for (;;) {{
    struct Raw {{ uint32_t* data; size_t count; }} raw[{0} + 1];
    std::vector<uint32_t> words[{0} + 1];
    const size_t sizes[] = {{{1}}};
    for (int index = 0; index < {0}; ++index) {{
      size_t count;
      if (!(std::cin >> count)) return 0;
      words[index].resize(count);
      for (uint32_t& word : words[index]) std::cin >> word;
      raw[index] = {{words[index].data(), count * 4 / sizes[index]}};
    }}
    ComputeThreadVaryingInput first = {{}};
    {2}(&first, nullptr, raw);
    for (int index = 0; index < {0}; ++index) {{
      for (uint32_t word : words[index]) std::cout << word << ' ';
      std::cout << std::endl;
    }}
  }}
}}
)";

struct CppBuffer {
  std::string element;
  bool isWritable = false;
};

/// Only these have the same layout in C++ as in a snapshot.
std::vector<CppBuffer> buffersIn(const std::string& text) {
  static const std::regex member(
      R"((RW)?StructuredBuffer<((Vector<)?(u?int(32|64)_t|float|double)(, \d> )?)> \w+;)");
  const std::size_t start = text.find("\nstruct GlobalParams_0\n{");
  if (start == std::string::npos) throw ir::Unsupported("it has no buffers");
  std::vector<CppBuffer> buffers;
  for (const std::string& line : split(text.substr(start, text.find("};", start) - start), '\n')) {
    const std::string declared(trim(line));
    if (!declared.ends_with(';')) continue;
    std::smatch parts;
    if (!std::regex_match(declared, parts, member)) {
      throw ir::Unsupported("it has a parameter that is no structured buffer of numbers");
    }
    buffers.push_back({parts[2], parts[1].matched});
  }
  return buffers;
}

std::string driverFor(const std::string& text, const std::vector<CppBuffer>& buffers) {
  const std::size_t end = text.rfind("_Thread(ComputeThreadVaryingInput*");
  if (end == std::string::npos || contains(text, "\nstruct EntryPointParams_0")) {
    throw ir::Unsupported("it is no compute shader, or its entry point has uniform parameters");
  }
  const std::size_t start = text.rfind(' ', end) + 1;
  std::string sizes;
  for (const CppBuffer& buffer : buffers) sizes += fmt::format("sizeof({}), ", buffer.element);
  return fmt::format(kDriver, buffers.size(), sizes, text.substr(start, end - start) + "_Thread");
}

std::string keyOfBuffer(std::size_t index) {
  return fmt::format("0.{}", index);
}

std::string linesOf(const std::vector<oracle::Input>& inputs, std::size_t buffers) {
  std::string lines;
  for (oracle::Input input : inputs) {
    for (std::size_t index = 0; index < buffers; ++index) {
      const std::vector<std::uint32_t>& words = input[keyOfBuffer(index)];
      lines += fmt::format("{} {}\n", words.size(), fmt::join(words, " "));
    }
  }
  return lines;
}

std::vector<oracle::Output> outputsIn(const std::string& printed,
                                      const std::vector<CppBuffer>& buffers) {
  std::vector<oracle::Output> outputs;
  std::istringstream lines(printed);
  for (oracle::Output output;; outputs.push_back(std::exchange(output, {}))) {
    for (std::size_t index = 0; index < buffers.size(); ++index) {
      std::string line;
      if (!std::getline(lines, line) || lines.eof()) return outputs;
      std::istringstream words(line);
      for (std::uint32_t word = 0; buffers[index].isWritable && words >> word;) {
        output[keyOfBuffer(index)].push_back({.bits = word});
      }
    }
  }
}

/// Only an error in the shader's own lines is Slang's. One in the prelude may be this machine's.
oracle::Judgement complaintOf(const Captured& built) {
  for (const std::string& line : split(built.log, '\n')) {
    if (!contains(line, " error: ")) continue;
    if (!contains(line.substr(0, line.find(" error: ")), ".slang:")) break;
    return {.verdict = oracle::Verdict::Invalid,
            .detail = "g++ rejects it: " + line.substr(line.find(" error: ") + 1)};
  }
  return {.verdict = oracle::Verdict::Unsupported, .detail = "g++ could not build it"};
}

} // namespace

Execution runAsCpp(const std::string& text, const ir::Inst& entry,
                   const std::vector<oracle::Input>& inputs, const Limits& limits) {
  const std::optional<std::string> compiler = findProgram("g++");
  if (!compiler) throw ir::Unsupported("there is no g++ on PATH");
  if (std::ranges::any_of(ir::descendants(*entry.module().root()), [](const ir::Inst* inst) {
        return inst->is(ir::Op::Barrier) || inst->is(ir::Op::Collective) ||
               inst->is(ir::Op::SpecConst);
      })) {
    throw ir::Unsupported("it needs other invocations, or specialisation constants");
  }
  const std::vector<CppBuffer> buffers = buffersIn(text);
  const ScratchFolder scratch;
  writeFile(scratch.file("out.cpp"), text + driverFor(text, buffers));
  // Slang's integers wrap, and its casts are through pointers.
  const Captured built =
      capture({*compiler, "-w", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off",
               scratch.file("out.cpp"), "-o", scratch.file("out")},
              {}, {.cpuSeconds = 60});
  if (!built.ending.succeeded()) return {.problem = complaintOf(built)};
  const Captured run = capture({scratch.file("out")}, linesOf(inputs, buffers.size()), limits);
  Execution execution{.outputs = outputsIn(run.output, buffers)};
  execution.outputs.resize(std::min(execution.outputs.size(), inputs.size()));
  if (execution.outputs.size() < inputs.size()) {
    execution.problem = {.verdict = run.ending.signal != 0 && !run.ending.excess
                                        ? oracle::Verdict::NewUb
                                        : oracle::Verdict::Undecided,
                         .detail = "the emitted text was run, and " + run.ending.describe(limits)};
  }
  return execution;
}

} // namespace passproof::fuzz
