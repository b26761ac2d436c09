#include <fmt/format.h>

#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/spirv/edits/form.h"
#include "passproof/fuzz/languages/spirv/listing.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/ir/spirv/limits.h"
#include "passproof/ir/spirv/reader.h"
#include "passproof/ir/spirv/statements.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

/// Older validators refuse all that Slang writes, for the name of its language alone.
void forgetSourceLanguage(std::vector<std::uint32_t>& words) {
  constexpr std::uint32_t kOpSource = 3;
  for (std::size_t at = ir::spirv::kHeaderWords; at + 1 < words.size();
       at += std::max(words[at] >> 16U, 1U)) {
    if ((words[at] & 0xFFFFU) == kOpSource) words[at + 1] = 0;
  }
}

Reading importValid(std::span<const std::uint32_t> words, const ReadRequest& request) {
  Reading reading{.valid = true, .binary = ir::spirv::bytesFromWords(words)};
  try {
    reading.module = ir::spirv::import(words, {.strictFloats = request.strictFloats});
  } catch (const ir::Error& error) {
    reading.problem = {.verdict = Verdict::Unsupported,
                       .reason = oracle::Reason::Import,
                       .detail = error.describe(request.name)};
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

Reading readWithAllTools(const Program& program, const ReadRequest& request, Validator& validator) {
  const bool isNamedText = program.format == Format::SpirvAssembly && !request.name.empty();
  std::vector<std::uint32_t> words;
  try {
    if (isNamedText) ir::spirv::requireWithinLimits(program.bytes);
    words = validator.tools().words(program);
    ir::spirv::requireWithinLimits(words);
  } catch (const ir::Error& error) {
    const bool isMalformed = request.isSnapshot && isBrokenBinary(program);
    return {.problem = {.verdict = isMalformed ? Verdict::Invalid : Verdict::Error,
                        .detail = error.describe(request.name)}};
  }
  if (!request.isFirst && validator.tools().outdated()) forgetSourceLanguage(words);
  const oracle::Validation validation = validator.validate(words, request.isFirst);
  if (validation.valid()) return importValid(words, request);
  std::string place(request.name);
  if (isNamedText && validation.instruction != 0) {
    const ir::Position at = ir::spirv::positionOfInstruction(program.bytes, validation.instruction);
    if (at.line != 0) place += fmt::format(":{}:{}", at.line, at.column);
  }
  return {.problem = validator.refusal(validation, words, place, request.isFirst),
          .binary = ir::spirv::bytesFromWords(words)};
}

class SpirvLanguage final : public Language {
public:
  [[nodiscard]] std::string_view name() const override { return "SPIR-V"; }

  [[nodiscard]] std::optional<Format> recognise(std::string_view bytes,
                                                const std::string& /*path*/) const override {
    if (ir::spirv::looksLikeBinary(bytes)) return Format::Spirv;
    if (ir::spirv::looksLikeAssembly(bytes)) return Format::SpirvAssembly;
    return std::nullopt;
  }

  [[nodiscard]] Reading read(const Program& program, const ReadRequest& request,
                             Rules& rules) const override {
    Validator& validator = rules.validator;
    // Assembly that the linked tools can read starts no process for the assembler.
    if (request.isSnapshot && program.format == Format::SpirvAssembly && validator.info() &&
        validator.tools().path() != kLinked) {
      const std::vector<std::uint32_t> words = wordsByLinkedTools(program);
      if (!words.empty() && validator.validate(words, false).valid()) {
        return importValid(words, request);
      }
    }
    return readWithAllTools(program, request, validator);
  }

  [[nodiscard]] std::unique_ptr<Form> edits(const Program& program,
                                            bool /*keepsMeaning*/) const override {
    return makeSpirvForm(program);
  }

  [[nodiscard]] std::size_t length(const Program& program) const override {
    const std::string binary = ir::spirv::bytesFromWords(SpirvTools().words(program));
    return makeSpirvForm({Format::Spirv, binary})->size().instructions;
  }

  [[nodiscard]] std::optional<Listing> shape(const Program& program) const override {
    return listingOfSpirv(program);
  }

  [[nodiscard]] std::optional<Program> without(const Program& program,
                                               const std::set<std::string>& names) const override {
    return spirvWithout(program, names);
  }

  [[nodiscard]] Program from(const ir::Module& module) const override {
    return {Format::Spirv, ir::spirv::bytesFromWords(ir::spirv::emit(module))};
  }
};

} // namespace

const Language& spirvLanguage() {
  static const SpirvLanguage language;
  return language;
}

} // namespace passproof::fuzz
