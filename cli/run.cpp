#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/cli/modules.h"
#include "passproof/fuzz/files/encoding.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/report/json.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/oracle/vulkan/device.h"

namespace passproof::cli {
namespace {

constexpr const char* kInputBuffer = "0.0";
constexpr const char* kOutputBuffer = "0.1";

std::uint32_t parseWord(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view digits = text.substr(hexadecimal ? 2 : 0);
  std::int64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), value, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != digits.end() || value < INT32_MIN || value > UINT32_MAX) {
    throw fuzz::UsageError(
        fmt::format("--input takes 32-bit words such as 7,-1,0xff, and `{}` is none", text));
  }
  return static_cast<std::uint32_t>(value);
}

fuzz::Replay inputOf(const RunOptions& options) {
  if (!options.inputJson.empty()) {
    try {
      return fuzz::parseReplay(fuzz::readJsonText(options.inputJson));
    } catch (const ir::Error& error) {
      throw ir::Error(error.describe(options.inputJson));
    }
  }
  if (!options.outputWords) {
    throw fuzz::UsageError("run needs --input WORDS --output-words N, or --input-json FILE");
  }
  fuzz::Replay replay;
  std::vector<std::uint32_t>& words = replay.input[kInputBuffer];
  for (const std::string& word : fuzz::split(options.input.value_or(""), ',')) {
    words.push_back(parseWord(fuzz::trim(word)));
  }
  replay.input[kOutputBuffer].resize(*options.outputWords);
  return replay;
}

const ir::Inst& findEntry(const ir::Module& module, const std::string& name) {
  const std::vector<ir::Inst*> roots = module.roots();
  if (roots.empty()) throw ir::Error("it has no entry point and no exported function");
  if (roots.size() == 1 && name.empty()) return *roots[0];
  std::vector<std::string> names;
  for (const ir::Inst* root : roots) {
    if (root->name() == (name.empty() ? "main" : name)) return *root;
    names.push_back(root->name());
  }
  throw ir::Error("choose one of these with --entry: " + fuzz::join(names, ", "));
}

std::string lineOf(const std::vector<oracle::Word>& words) {
  std::vector<std::string> shown;
  shown.reserve(words.size());
  for (const oracle::Word& word : words) {
    shown.push_back(word.undefined != 0 ? "undef" : std::to_string(word.bits));
  }
  return fuzz::join(shown, " ") + "\n";
}

/// The main output on the first line, then any other that is not what it was at the start.
std::string showOutput(oracle::Output output, const oracle::Input& input) {
  auto main = output.extract(output.contains("result") ? "result" : kOutputBuffer);
  std::string text = main ? lineOf(main.mapped()) : "";
  for (const auto& [key, words] : output) {
    const auto first = input.find(key);
    const auto isSame = [](const oracle::Word& word, std::uint32_t bits) {
      return word == oracle::Word{.bits = bits};
    };
    if (!main || first == input.end() ||
        !std::equal(words.begin(), words.end(), first->second.begin(), first->second.end(),
                    isSame)) {
      text += fuzz::printable(fuzz::labelOf(key)) + ": " + lineOf(words);
    }
  }
  return text;
}

/// A SPIR-V file goes to the device as it is, so that the run owes nothing to the emitter.
oracle::RunResult runOnDevice(const std::string& name, const std::string& binary,
                              const ir::Inst& entry, const oracle::Input& input) {
  const std::vector<std::uint32_t> words =
      binary.empty() ? ir::spirv::emit(entry.module()) : ir::spirv::wordsFromBytes(binary);
  try {
    oracle::vulkan::Device device(name);
    fmt::print(stderr, "device: {}\n", fuzz::printable(device.name()));
    return {.output = device.run(words, entry, input)};
  } catch (const oracle::vulkan::NoDevice& error) {
    throw ir::Unsupported(error.what());
  }
}

int reportRun(const RunOptions& options, const std::string& binary, const ir::Inst& entry,
              const oracle::Input& input) {
  using Status = oracle::RunResult::Status;
  oracle::RunResult result = options.device ? runOnDevice(*options.device, binary, entry, input)
                                            : oracle::run(entry, input);
  // A buffer that the program never mentions stays as it was.
  if (input.contains(kOutputBuffer) && !result.output.contains(kOutputBuffer)) {
    std::vector<oracle::Word>& words = result.output[kOutputBuffer];
    for (const std::uint32_t bits : input.at(kOutputBuffer)) words.push_back({.bits = bits});
  }
  if (options.json) {
    fuzz::writeFile("-", fuzz::toJson(result, options.file, entry.name()));
  } else if (result.status == Status::Finished) {
    fuzz::writeFile("-", showOutput(result.output, input));
  } else {
    fmt::print(stderr, "{}: {}\n",
               result.status == Status::OutOfFuel ? "out of fuel" : "undefined behaviour",
               fuzz::printable(result.detail));
  }
  if (result.status == Status::Finished) return 0;
  return result.status == Status::UndefinedBehaviour ? 1 : 3;
}

} // namespace

int runCommand(const RunOptions& options) {
  if (options.file == "-" && options.inputJson == "-") {
    throw fuzz::UsageError("standard input can be read only once, so only one file may be `-`");
  }
  const fuzz::Reading reading = loadReading(options.file);
  const ir::Module& module = *reading.module;
  const fuzz::Replay replay = inputOf(options);
  try {
    return reportRun(options, reading.binary,
                     findEntry(module, options.entry.empty() ? replay.entry : options.entry),
                     replay.input);
  } catch (const ir::Unsupported& error) {
    throw ir::Unsupported(error.describe(options.file));
  } catch (const ir::Error& error) {
    throw ir::Error(error.describe(options.file));
  }
}

} // namespace passproof::cli
