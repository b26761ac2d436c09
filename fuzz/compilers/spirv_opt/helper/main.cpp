// The linked SPIRV-Tools optimiser as a process of its own, so that its crashes are contained. It
// takes the part of spirv-opt's command line that passproof uses, and leaves validating to that.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include <spirv-tools/optimizer.hpp>

#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/reader.h"

namespace {

using passproof::ir::spirv::kHeaderWords;

/// Calls `visit` with the words of each instruction. What is malformed comes as one.
template <typename Word, typename Visit>
void forEachInstruction(std::span<Word> words, Visit visit) {
  for (std::size_t offset = kHeaderWords; offset < words.size();) {
    const std::size_t stated = words[offset] >> 16U;
    const std::size_t rest = words.size() - offset;
    const std::size_t count = stated == 0 ? rest : std::min(stated, rest);
    visit(words.subspan(offset, count));
    offset += count;
  }
}

/// The source language means nothing, but an old library refuses one that is newer than itself.
void hideUnknownLanguage(std::vector<std::uint32_t>& words) {
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  forEachInstruction(std::span(words), [&](std::span<std::uint32_t> instruction) {
    if (static_cast<spv::Op>(instruction[0] & 0xffffU) != spv::Op::OpSource) return;
    if (instruction.size() < 3) return;
    std::vector<std::uint32_t> alone(words.begin(), words.begin() + kHeaderWords);
    alone.insert(alone.end(), {3U << 16U | (instruction[0] & 0xffffU), instruction[1], 0});
    if (spvBinaryParse(context.CContext(), nullptr, alone.data(), alone.size(), nullptr, nullptr,
                       nullptr) != SPV_SUCCESS) {
      instruction[1] = static_cast<std::uint32_t>(spv::SourceLanguage::Unknown);
    }
  });
}

/// One line for `PrintAllReader`. Passes leave an `OpNop` for what they delete.
std::string snapshotLine(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t kNop = 1U << 16U;
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string line = "; Words: ";
  const auto append = [&](std::span<const std::uint32_t> part) {
    std::size_t place = line.size();
    line.resize(place + 8 * part.size());
    for (const std::uint32_t word : part) {
      for (unsigned shift = 32; shift != 0; shift -= 4) {
        line[place++] = kDigits[word >> (shift - 4) & 15U];
      }
    }
  };
  append(words.first(std::min(kHeaderWords, words.size())));
  forEachInstruction(words, [&](std::span<const std::uint32_t> instruction) {
    if (instruction[0] != kNop) append(instruction);
  });
  return line + '\n';
}

struct Invocation {
  std::string input;
  std::string output;
};

/// These are for the validator or for timing, and passproof sees to both.
bool isIgnored(std::string_view flag) {
  return flag.ends_with("-block-layout") || flag == "--before-hlsl-legalization" ||
         flag == "--relax-logical-pointer" || flag == "--relax-struct-store" ||
         flag == "--validate-after-all" || flag == "--time-report";
}

/// A template, since only later releases can be told to keep the interface.
template <typename Optimizer>
bool addPass(Optimizer& optimizer, const std::string& flag, bool keepsInterface) {
  if constexpr (requires { optimizer.RegisterPassFromFlag(flag, keepsInterface); }) {
    return optimizer.RegisterPassFromFlag(flag, keepsInterface);
  } else {
    return optimizer.RegisterPassFromFlag(keepsInterface ? "--preserve-interface" : flag);
  }
}

/// Takes one argument that is neither a file nor a pass. False if it is none of these options.
bool takeOption(const std::string& flag, spvtools::Optimizer& optimizer,
                spvtools::OptimizerOptions& options) {
  const std::string value = flag.substr(flag.find('=') + 1);
  if (flag == "--print-all") {
    optimizer.SetPrintAll(&std::clog);
  } else if (flag == "--skip-validation") {
    options.set_run_validator(false);
  } else if (flag == "--preserve-bindings") {
    options.set_preserve_bindings(true);
  } else if (flag == "--preserve-spec-constants") {
    options.set_preserve_spec_constants(true);
  } else if (flag.starts_with("--target-env=")) {
    spv_target_env environment{};
    if (!spvParseTargetEnv(value.c_str(), &environment)) return false;
    optimizer.SetTargetEnv(environment);
  } else if (flag.starts_with("--max-id-bound=")) {
    options.set_max_id_bound(static_cast<std::uint32_t>(std::strtoul(value.c_str(), nullptr, 10)));
  } else {
    return flag == "--preserve-interface" || isIgnored(flag);
  }
  return true;
}

int optimise(const std::vector<std::string>& arguments) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer(
      [](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
        std::cerr << (level <= SPV_MSG_ERROR ? "error: " : "warning: ") << text << '\n';
      });
  spvtools::OptimizerOptions options;
  Invocation files;
  const bool keepsInterface = std::ranges::count(arguments, "--preserve-interface") != 0;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    if (argument == "-o" && index + 1 < arguments.size()) {
      files.output = arguments[++index];
    } else if (!argument.starts_with('-')) {
      files.input = argument;
    } else if (!takeOption(argument, optimizer, options) &&
               !addPass(optimizer, argument, keepsInterface)) {
      return 1;
    }
  }
  std::ifstream input(files.input, std::ios::binary);
  std::vector<std::uint32_t> before =
      passproof::ir::spirv::wordsFromBytes(std::string(std::istreambuf_iterator<char>(input), {}));
  const std::vector<std::uint32_t> given = before;
  hideUnknownLanguage(before);
  std::vector<std::uint32_t> after;
  if (!optimizer.Run(before.data(), before.size(), &after, options)) return 1;
  if (after == before) after = given;
  std::ofstream output(files.output, std::ios::binary);
  return output << passproof::ir::spirv::bytesFromWords(after) << std::flush ? 0 : 1;
}

} // namespace

/// The linker puts this in place of a static library's disassembler, which `--print-all` calls
/// after each pass and which costs twice as much as the passes.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses the name.
extern "C" spv_result_t __wrap_spvBinaryToText(spv_const_context /*context*/,
                                               const std::uint32_t* words, std::size_t count,
                                               std::uint32_t /*options*/, spv_text* text,
                                               spv_diagnostic* /*diagnostic*/) {
  const std::string line = snapshotLine({words, count});
  char* letters = new char[line.size() + 1]{};
  line.copy(letters, line.size());
  *text = new spv_text_t{letters, line.size()};
  return SPV_SUCCESS;
}

int main(int argc, char** argv) {
  // So that each snapshot is one write.
  std::ios::sync_with_stdio(false);
  try {
    return optimise({argv + 1, argv + argc});
  } catch (const std::runtime_error& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
