#include "passproof/fuzz/check/reader.h"

#include <utility>

#include <fmt/core.h>

#include "passproof/ir/spirv/assembly.h"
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
  } catch (const ir::Error& error) {
    return {.problem = {.verdict = verdict, .detail = error.describe(name)}};
  }
}

} // namespace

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
  if (settings_.targetEnv.empty()) settings_.targetEnv = "vulkan1.1";
  oracle::Validation validation = tools_->validate(words, settings_);
  if (validation.valid()) return validation;
  oracle::ValidatorSettings scalar = settings_;
  scalar.flags.emplace_back("--scalar-block-layout");
  if (!tools_->validate(words, scalar).valid()) return validation;
  settings_ = std::move(scalar);
  return {};
}

oracle::Validation Reader::validate(std::span<const std::uint32_t> words, bool first) {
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
  if (program.format == Format::Ir) return readIr(program.bytes, name);
  std::vector<std::uint32_t> words;
  try {
    words = tools_->words(program);
  } catch (const ir::Error& error) {
    return {.problem = {.verdict = Verdict::Error, .detail = error.describe(name)}};
  }

  Reading reading{.binary = ir::spirv::bytesFromWords(words)};
  const oracle::Validation validation = validate(words, first);
  if (!validation.valid()) {
    const bool trusted =
        validation.status == oracle::Validation::Status::Invalid && (first || !tools_->outdated());
    const std::string complaint =
        fmt::format("spirv-val {} {}: {}", tools_->release(),
                    trusted ? "rejects it" : "may be too old for it", validation.message);
    reading.problem = {.verdict = trusted ? Verdict::Invalid : Verdict::Unsupported,
                       .reason = trusted ? "" : "validator-too-old",
                       .detail = ir::Error(complaint).describe(name)};
    return reading;
  }
  reading.valid = true;
  try {
    reading.module = ir::spirv::import(words, options);
  } catch (const ir::Error& error) {
    reading.problem = {
        .verdict = Verdict::Unsupported, .reason = "import", .detail = error.describe(name)};
  }
  return reading;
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
