#include <algorithm>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/cli/device.h"
#include "passproof/cli/modules.h"
#include "passproof/fuzz/check/input_keys.h"
#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/languages/slang/snapshot.h"
#include "passproof/fuzz/languages/slang/test_input.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/vulkan/device.h"

namespace passproof::cli {
namespace {

fuzz::Replay inputOf(const RunOptions& options) {
  if (!options.inputJson.empty()) return readReplay(options.inputJson);
  if (!options.outputWords) {
    throw fuzz::UsageError("run needs --input WORDS --output-words N, or --input-json FILE");
  }
  fuzz::Replay replay;
  replay.input[kInputBuffer] = parseWords("--input", options.input.value_or(""));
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
std::string showOutput(oracle::Output output, const oracle::Input& input,
                       const std::string& mainKey) {
  auto main = output.extract(output.contains("result") ? "result" : mainKey);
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
oracle::RunResult runOnChosenDevice(const RunOptions& options, const std::string& binary,
                                    const ir::Inst& entry, const oracle::Input& input) {
  const std::vector<std::uint32_t> words =
      binary.empty() ? ir::spirv::emit(entry.module()) : ir::spirv::wordsFromBytes(binary);
  const double seconds = options.settings.cpuSeconds.value_or(oracle::vulkan::kPatienceSeconds);
  return {.output = runOnDevice(*options.device, words, entry, input, seconds)};
}

int reportRun(const RunOptions& options, oracle::RunResult result, const ir::Inst& entry,
              const oracle::Input& input, const std::string& mainKey) {
  using Status = oracle::RunResult::Status;
  // A buffer that the program never mentions stays as it was.
  if (input.contains(mainKey) && !result.output.contains(mainKey)) {
    std::vector<oracle::Word>& words = result.output[mainKey];
    for (const std::uint32_t bits : input.at(mainKey)) words.push_back({.bits = bits});
  }
  // With `--input`, the words of the buffers are all that was asked for.
  if (options.inputJson.empty() && !options.json) result.output.erase("effects");
  if (options.json) {
    fuzz::writeFile("-", fuzz::toJson(result, options.file, entry.name()));
  } else if (result.status == Status::Finished) {
    fuzz::writeFile("-", showOutput(result.output, input, mainKey));
  } else {
    fmt::print(stderr, "{}: {}\n",
               result.status == Status::OutOfFuel ? "out of fuel" : "undefined behaviour",
               fuzz::printable(result.detail));
  }
  if (result.status == Status::Finished) return 0;
  return result.status == Status::UndefinedBehaviour ? 1 : 3;
}

/// Runs every invocation of a test of Slang's, on the buffers that its comments give.
int runAsTest(const RunOptions& options, const Loaded& loaded) {
  const std::string& source = loaded.program.bytes;
  const fuzz::slang::TestInput test =
      fuzz::slang::testInputOf(source, fuzz::slang::factsOf(loaded.reading)->bindings());
  if (!test.unread.empty()) throw ir::Unsupported("the test input " + test.unread[0]);
  const ir::Inst& entry = findEntry(*loaded.reading.module, options.entry);
  return reportRun(
      options,
      fuzz::slang::runDispatch(entry, test.buffers, fuzz::slang::setupOf(source).workgroups), entry,
      test.buffers, test.outputs.empty() ? kOutputBuffer : test.outputs[0]);
}

int runLoaded(const RunOptions& options, const Loaded& loaded,
              const std::optional<fuzz::Replay>& replay) {
  const fuzz::Reading& reading = loaded.reading;
  const fuzz::slang::DumpFacts* const facts = fuzz::slang::factsOf(reading);
  if (facts != nullptr && !facts->caveats().floats.empty()) {
    std::fputs("note: slangc prints floats with six digits, so some may be a little off\n", stderr);
  }
  if (facts != nullptr && facts->caveats().enumsLookAlike) {
    std::fputs("note: slangc prints different enums alike, so they may have been mixed up\n",
               stderr);
  }
  if (!replay && (!options.dispatch.empty() || options.subgroupSize)) {
    throw fuzz::UsageError(
        "a Slang test sets its own dispatch; give --input or --input-json to choose another");
  }
  if (!replay && !options.settings.oracle.specs.empty())
    throw fuzz::UsageError("with a Slang test, --spec needs --input or --input-json");
  if (!replay) return runAsTest(options, loaded);
  const ir::Inst& entry =
      findEntry(*reading.module, options.entry.empty() ? replay->entry : options.entry);
  oracle::Input input = replay->input;
  fuzz::requireKnownSpecs(options.settings.oracle.specs, reading);
  for (auto& [key, words] : oracle::inputFor(*reading.module, options.settings.oracle.specs))
    input[key] = std::move(words);
  if (!options.dispatch.empty()) input[oracle::kDispatchKey] = options.dispatch;
  if (options.subgroupSize) {
    if (!oracle::isCrowded(input)) throw fuzz::UsageError("--subgroup-size needs --dispatch");
    input[oracle::kSubgroupSizeKey] = {*options.subgroupSize};
  }
  if (!options.inputJson.empty()) {
    const std::vector<std::string> unused =
        fuzz::requireKnownKeys(input, replay->isCounterexample, reading, entry);
    if (!unused.empty()) {
      fmt::print(stderr, "note: this program does not have the input's {}\n",
                 fuzz::join(unused, ", "));
    }
  }
  return reportRun(options,
                   options.device ? runOnChosenDevice(options, reading.binary, entry, input)
                                  : oracle::run(entry, input),
                   entry, input, kOutputBuffer);
}

} // namespace

int runCommand(const RunOptions& options) {
  if (options.file == "-" && options.inputJson == "-") {
    throw fuzz::UsageError("standard input can be read only once, so only one file may be `-`");
  }
  const Loaded loaded = loadModule(options.file, options.settings, options.device.has_value());
  const fuzz::CompilerChoice& choice = options.settings.compiler;
  const bool isSource = loaded.program.format == fuzz::Format::Slang;
  if (!isSource && !(choice.exe.empty() && choice.flags.empty())) {
    throw fuzz::UsageError("run takes --exe, and flags after `--`, only with Slang source");
  }
  const bool isTest = isSource && loaded.reading.facts && !options.input && !options.outputWords &&
                      options.inputJson.empty() &&
                      fuzz::contains(loaded.program.bytes, "TEST_INPUT");
  const std::optional<fuzz::Replay> replay =
      isTest ? std::nullopt : std::optional(inputOf(options));
  try {
    return runLoaded(options, loaded, replay);
  } catch (const ir::Unsupported& error) {
    throw ir::Unsupported(error.describe(options.file));
  } catch (const ir::Error& error) {
    throw ir::Error(error.describe(options.file));
  }
}

} // namespace passproof::cli
