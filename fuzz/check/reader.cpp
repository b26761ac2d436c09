#include "passproof/fuzz/check/reader.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "passproof/fuzz/check/snapshots.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/limits.h"
#include "passproof/ir/spirv/statements.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

Reading readIr(const std::string& text, std::string_view name) {
  Verdict verdict = Verdict::Error;
  try {
    ir::Module module = ir::parse(text);
    verdict = Verdict::Invalid;
    ir::verify(module);
    return {.module = std::move(module), .valid = true};
  } catch (const ir::PastLimit& error) {
    return {.problem = {.verdict = Verdict::Error, .detail = error.describe(name)}};
  } catch (const ir::Error& error) {
    return {.problem = {.verdict = verdict, .detail = error.describe(name)}};
  }
}

/// Older validators refuse all that Slang writes, for the name of its language alone.
void forgetSourceLanguage(std::vector<std::uint32_t>& words) {
  constexpr std::size_t kHeaderWords = 5;
  constexpr std::uint32_t kOpSource = 3;
  for (std::size_t at = kHeaderWords; at + 1 < words.size(); at += std::max(words[at] >> 16U, 1U)) {
    if ((words[at] & 0xFFFFU) == kOpSource) words[at + 1] = 0;
  }
}

bool printsFloats(const Snapshot& snapshot) {
  const std::string& text = snapshot.program.bytes;
  return snapshot.program.format == Format::SlangDump &&
         (contains(text, " : Float") || contains(text, " : Half") || contains(text, " : Double"));
}

Reading importValid(std::span<const std::uint32_t> words, std::string_view name,
                    const ir::spirv::ImportOptions& options) {
  Reading reading{.valid = true, .binary = ir::spirv::bytesFromWords(words)};
  try {
    reading.module = ir::spirv::import(words, options);
  } catch (const ir::Error& error) {
    reading.problem = {.verdict = Verdict::Unsupported,
                       .reason = oracle::Reason::Import,
                       .detail = error.describe(name)};
  }
  return reading;
}

/// Empty if the linked assembler cannot read it. The source language means nothing, but is the
/// commonest thing that an old assembler lacks.
std::vector<std::uint32_t> wordsByLinkedTools(Program program) {
  constexpr std::string_view kSource = "\nOpSource ";
  std::string& text = program.bytes;
  if (const std::size_t line = text.find(kSource);
      program.format == Format::SpirvAssembly && line != std::string::npos) {
    const std::size_t start = line + kSource.size();
    text.replace(start, text.find(' ', start) - start, "Unknown");
  }
  try {
    std::vector<std::uint32_t> words = SpirvTools().words(program);
    ir::spirv::requireWithinLimits(words);
    return words;
  } catch (const ir::Error&) {
    return {};
  }
}

/// Whether it is cut short or is no SPIR-V at all, which a validator of any age would say.
bool isBrokenBinary(const Program& program) try {
  if (program.format == Format::Spirv) ir::spirv::wordsFromBytes(program.bytes);
  return false;
} catch (const ir::PastLimit&) {
  return false;
} catch (const ir::Error&) {
  return true;
}

} // namespace

Reading Reader::skimNext(const Program& program, const ir::spirv::ImportOptions& options) {
  if (validated_ && program.format == Format::SpirvAssembly && tools_->path() != kLinked) {
    const std::vector<std::uint32_t> words = wordsByLinkedTools(program);
    if (!words.empty() && validate(words, false).valid()) return importValid(words, "", options);
  }
  Reading reading = readNext(program, "", options);
  if (reading.problem.verdict == Verdict::Error && isBrokenBinary(program)) {
    reading.problem.verdict = Verdict::Invalid;
  }
  return reading;
}

oracle::Judgement Reader::refusal(const oracle::Validation& validation,
                                  std::span<const std::uint32_t> words, std::string_view name,
                                  bool first) const {
  const bool trusted = validation.status == oracle::Validation::Status::Invalid &&
                       (first || !tools_->outdated() || !age_.couldExplain(validation, words));
  const std::string complaint =
      fmt::format("spirv-val {} {}: {}", tools_->release(),
                  trusted ? "rejects it" : "may be too old for it", validation.message);
  return {.verdict = trusted ? Verdict::Invalid : Verdict::Unsupported,
          .reason = trusted ? oracle::Reason::None : oracle::Reason::ValidatorTooOld,
          .detail = ir::Error(complaint).describe(name)};
}

void Reader::prepareFor(const Compilation& compilation, const ir::Module* first) {
  snapshotOptions_ = ir::slang::optionsFor(compilation.slangcFlags);
  snapshotOptions_.strictFloats = snapshotOptions_.preciseFloats;
  if (std::ranges::none_of(compilation.snapshots, printsFloats)) return;
  std::vector<double>& known = snapshotOptions_.knownFloats;
  if (first != nullptr) known = ir::slang::floatsOf(*first);
  const Program& last = compilation.snapshots.back().program;
  if (!isSpirv(last.format)) return;
  if (const Reading emitted = Reader(*this).readNext(last, ""); emitted.module) {
    const std::vector<double> more = ir::slang::floatsOf(*emitted.module);
    known.insert(known.end(), more.begin(), more.end());
  }
}

Reading Reader::readFirst(const Program& program, std::string_view name) {
  Reading reading = read(program, name, true, {});
  if (reading.problem.verdict == Verdict::Invalid) reading.problem.verdict = Verdict::Error;
  return reading;
}

Reading Reader::readNext(const Program& program, std::string_view name,
                         const ir::spirv::ImportOptions& options) {
  return read(program, name, false, options);
}

/// The IR's natural layout is Vulkan's scalar one. Any other relaxation would hide a fault.
oracle::Validation Reader::validateEmitted(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t kNewestForVulkan11 = 0x10300;
  if (settings_.targetEnv.empty()) {
    settings_.targetEnv =
        words.size() > 1 && words[1] > kNewestForVulkan11 ? "vulkan1.3" : "vulkan1.1";
  }
  oracle::Validation validation = tools_->validate(words, settings_);
  if (validation.valid()) return validation;
  oracle::ValidatorSettings scalar = settings_;
  scalar.flags.emplace_back("--scalar-block-layout");
  if (!tools_->validate(words, scalar).valid()) return validation;
  settings_ = std::move(scalar);
  return {};
}

oracle::Validation Reader::validate(std::span<const std::uint32_t> words, bool first) {
  // On deeply nested branches one run takes most of a minute, so none is repeated.
  if (!words.empty() && std::ranges::equal(words, lastAccepted_)) return {};
  oracle::Validation validation = runValidator(words, first);
  if (validation.valid()) {
    age_.accept(words);
    lastAccepted_.assign(words.begin(), words.end());
  }
  return validation;
}

oracle::Validation Reader::runValidator(std::span<const std::uint32_t> words, bool first) {
  const bool rulesAreSet = std::exchange(validated_, true);
  if (rulesAreSet) return tools_->validate(words, settings_);
  if (!first) return validateEmitted(words);
  const auto validator = [&](const oracle::ValidatorSettings& settings) {
    return tools_->validate(words, settings);
  };
  oracle::Calibration calibration = oracle::calibrate(words, settings_, validator);
  settings_ = std::move(calibration.settings);
  return calibration.validation;
}

Reading Reader::read(const Program& program, std::string_view name, bool first,
                     const ir::spirv::ImportOptions& options) {
  const Interruptible interruptible;
  if (program.format == Format::Ir) return readIr(program.bytes, name);
  if (program.format == Format::SlangDump)
    return readSnapshot(program.bytes, name, snapshotOptions_);
  if (program.format == Format::Slang) return readingOfSource();
  const bool isText = program.format == Format::SpirvAssembly;
  std::vector<std::uint32_t> words;
  try {
    if (isText && !name.empty()) ir::spirv::requireWithinLimits(program.bytes);
    words = tools_->words(program);
    ir::spirv::requireWithinLimits(words);
  } catch (const ir::Error& error) {
    return {.problem = {.verdict = Verdict::Error, .detail = error.describe(name)}};
  }

  if (!first && tools_->outdated()) forgetSourceLanguage(words);
  const oracle::Validation validation = validate(words, first);
  if (validation.valid()) return importValid(words, name, options);
  std::string place(name);
  if (isText && !name.empty() && validation.instruction != 0) {
    const ir::Position at = ir::spirv::positionOfInstruction(program.bytes, validation.instruction);
    if (at.line != 0) place += fmt::format(":{}:{}", at.line, at.column);
  }
  return {.problem = refusal(validation, words, place, first),
          .binary = ir::spirv::bytesFromWords(words)};
}

void dropExports(ir::Module& module) {
  for (const ir::Inst* root : module.roots()) {
    if (ir::Inst* mark = root->decoration(ir::Op::Export)) module.erase(mark);
  }
}

std::optional<ValidatorInfo> Reader::validator() const {
  if (!validated_) return std::nullopt;
  return ValidatorInfo{.path = tools_->path(), .version = tools_->release(), .settings = settings_};
}

} // namespace passproof::fuzz
