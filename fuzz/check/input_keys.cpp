#include "passproof/fuzz/check/input_keys.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include <fmt/core.h>

#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/reader.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::fuzz {
namespace {

bool isPlainNumber(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos &&
         (text == "0" || text[0] != '0');
}

bool hasFormOfKey(const std::string& key) {
  const std::vector<std::string> parts = split(key, '.');
  if (parts.size() != 2) return key == "push";
  if (parts[0] == "builtin") {
    return !parts[1].empty() && std::ranges::all_of(parts[1], [](unsigned char letter) {
      return std::isalnum(letter) != 0;
    });
  }
  return isPlainNumber(parts[1]) &&
         (isPlainNumber(parts[0]) || parts[0] == "spec" || parts[0] == "in" || parts[0] == "arg");
}

/// The importer leaves out what no entry point uses, but the program still has it.
void addKeysOfBinary(const std::string& binary, std::set<std::string>& keys) {
  const std::vector<std::uint32_t> words = ir::spirv::wordsFromBytes(binary);
  std::map<ir::spirv::Id, std::map<spv::Decoration, std::uint32_t>> decorations;
  for (const ir::spirv::Instruction& instruction : ir::spirv::readInstructions(words)) {
    if (instruction.is(spv::Op::OpDecorate) && instruction.size() > 2) {
      const auto kind = static_cast<spv::Decoration>(instruction[1]);
      decorations[instruction[0]][kind] = instruction[2];
      if (kind == spv::Decoration::SpecId) keys.insert(fmt::format("spec.{}", instruction[2]));
    }
    if (!instruction.is(spv::Op::OpVariable)) continue;
    std::map<spv::Decoration, std::uint32_t>& own = decorations[instruction.result()];
    const auto storage = static_cast<spv::StorageClass>(instruction[0]);
    if (storage == spv::StorageClass::PushConstant) {
      keys.insert("push");
    } else if (own.contains(spv::Decoration::Binding) &&
               storage != spv::StorageClass::UniformConstant) {
      keys.insert(
          fmt::format("{}.{}", own[spv::Decoration::DescriptorSet], own[spv::Decoration::Binding]));
    } else if (storage == spv::StorageClass::Input && own.contains(spv::Decoration::Location)) {
      keys.insert(fmt::format("in.{}", own[spv::Decoration::Location]));
    } else if (storage == spv::StorageClass::Input && own.contains(spv::Decoration::BuiltIn)) {
      keys.insert("builtin." +
                  ir::spirv::nameOf(static_cast<spv::BuiltIn>(own[spv::Decoration::BuiltIn])));
    }
  }
}

std::set<std::string> keysOfProgram(const Reading& reading, const oracle::Interface& interface) {
  std::set<std::string> keys;
  for (const oracle::Port& port : interface.ports) keys.insert(port.key);
  if (!reading.binary.empty()) addKeysOfBinary(reading.binary, keys);
  if (reading.facts) {
    for (const std::string& key : reading.facts->bufferKeys()) keys.insert(key);
  }
  return keys;
}

/// These say which invocations run, whether or not the program asks.
bool isAboutOtherInvocations(const std::string& key) {
  return oracle::isLaunchKey(key) || key == "builtin.SubgroupSize" ||
         key == "builtin.WorkgroupId" || key == "builtin.SubgroupLocalInvocationId";
}

[[noreturn]] void failOnKey(const std::string& key, const std::set<std::string>& keys) {
  const std::vector<std::string> known(keys.begin(), keys.end());
  const std::string guess = closestWord(key, known);
  throw ir::Error(fmt::format(
      "the input has the key `{}`, {}; {}{}", key,
      hasFormOfKey(key) ? "which this program does not have" : "which is malformed",
      known.empty() ? "it takes no input" : "the keys of this program are " + join(known, ", "),
      guess.empty() || hasFormOfKey(key) ? "" : fmt::format("\ndid you mean `{}`?", guess)));
}

} // namespace

std::vector<std::string> requireKnownKeys(const oracle::Input& input, bool isCounterexample,
                                          const Reading& reading, const ir::Inst& entry) {
  oracle::Statics statics(entry.module());
  statics.setSpecValues(oracle::specValuesOf(input));
  const oracle::Interface interface = oracle::interfaceOf(entry, statics);
  const std::set<std::string> keys = keysOfProgram(reading, interface);
  const bool fillsEachBuffer = std::ranges::all_of(interface.ports, [&](const oracle::Port& port) {
    using Kind = oracle::Port::Kind;
    return (port.kind != Kind::Buffer && port.kind != Kind::Argument) || input.contains(port.key);
  });
  std::vector<std::string> unused;
  for (const auto& [key, words] : input) {
    if (keys.contains(key) || isAboutOtherInvocations(key)) continue;
    // `--input` and `--expect` put these two in a counterexample, whatever the program has.
    const bool isUsual = key == "0.0" || key == "0.1";
    const bool mayBeSpare =
        isCounterexample ? fillsEachBuffer || isUsual : fillsEachBuffer && isUsual;
    if (!hasFormOfKey(key) || !mayBeSpare) failOnKey(key, keys);
    unused.push_back(key);
  }
  return unused;
}

void requireKnownSpecs(const std::vector<oracle::SpecSetting>& specs, const Reading& reading) {
  std::set<std::string> declared;
  if (!specs.empty() && !reading.binary.empty()) addKeysOfBinary(reading.binary, declared);
  for (const oracle::SpecSetting& spec : specs) {
    if (oracle::findSpec(*reading.module, spec.name) != nullptr ||
        declared.contains("spec." + spec.name))
      continue;
    std::set<std::string> names;
    for (const ir::Inst* value : reading.module->root()->children()) {
      const std::string key = value->is(ir::Op::SpecConst) ? oracle::keyOf(*value) : "";
      if (key.empty()) continue;
      names.insert(key.substr(key.find('.') + 1) +
                   (isPlainNumber(value->name()) ? "" : " (" + value->name() + ")"));
    }
    throw ir::Error(fmt::format("--spec names `{}`, but the program uses {}", spec.name,
                                names.empty() ? "no specialisation constant"
                                              : "only the specialisation constants " +
                                                    join({names.begin(), names.end()}, ", ")));
  }
}

std::optional<oracle::Judgement> misfitOfGiven(const Reading& reading,
                                               const oracle::OracleOptions& options,
                                               bool needsEachSpec, const std::string& name) try {
  if (!reading.module) return std::nullopt;
  if (needsEachSpec) requireKnownSpecs(options.specs, reading);
  const oracle::Input specs = oracle::inputFor(*reading.module, options.specs);
  for (oracle::Input input : options.partialInputs) {
    input.insert(specs.begin(), specs.end());
    // One entry point is enough to have them all.
    const std::vector<ir::Inst*> entries = reading.module->roots();
    for (const ir::Inst* entry : entries) {
      try {
        requireKnownKeys(input, false, reading, *entry);
        break;
      } catch (const ir::Error&) {
        if (entry == entries.back()) throw;
      }
    }
  }
  return std::nullopt;
} catch (const ir::Unsupported&) {
  // The check says so itself.
  return std::nullopt;
} catch (const ir::Error& error) {
  return oracle::Judgement{.verdict = oracle::Verdict::Error, .detail = error.describe(name)};
}

} // namespace passproof::fuzz
