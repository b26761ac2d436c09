#include "passproof/fuzz/languages/spirv/tools.h"

#include <charconv>
#include <cstdlib>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/fuzz/support/usage_error.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kUnknownRelease = "unknown";

/// Releases are YEAR.NUMBER, and may go on, as in `2026.4-dev`.
std::optional<std::pair<unsigned, unsigned>> numbersOf(const std::string& release) {
  std::pair<unsigned, unsigned> numbers;
  const char* const last = release.data() + release.size();
  const auto [dot, error] = std::from_chars(release.data(), last, numbers.first);
  if (error != std::errc()) return std::nullopt;
  if (dot != last && *dot == '.') std::from_chars(dot + 1, last, numbers.second);
  return numbers;
}

bool isOlder(const std::string& release, const std::string& other) {
  const auto own = numbersOf(release);
  const auto others = numbersOf(other);
  return own && others && *own < *others;
}

/// spirv-as says "error: LINE: COLUMN: cause".
[[noreturn]] void failAsAssemblerDid(const Captured& run, const Limits& limits) {
  const std::string complaint(lineFrom(run.log, "error: "));
  if (complaint.empty()) throw ir::Error("spirv-as " + run.ending.describe(limits));
  const char* rest = complaint.c_str() + complaint.find(' ');
  const auto takeNumber = [&] {
    char* end = nullptr;
    const auto number = static_cast<std::uint32_t>(std::strtoul(rest, &end, 10));
    if (*end != ':') return 0U;
    rest = end + 1;
    return number;
  };
  const ir::Position position{.line = takeNumber(), .column = takeNumber()};
  throw ir::Error(std::string(trim(rest)), position);
}

} // namespace

std::string releaseOf(const std::string& program) {
  const Captured run = capture({program, "--version"}, {}, {.cpuSeconds = 1});
  // spirv-val writes it to standard output, and spirv-opt to standard error.
  const std::vector<std::string> words = split(lineFrom(run.output + run.log, "SPIRV-Tools "), ' ');
  if (words.size() < 2 || words[1].empty()) return std::string(kUnknownRelease);
  return words[1].substr(words[1].starts_with('v') ? 1 : 0);
}

SpirvTools::SpirvTools() : release_(ir::spirv::linkedToolsVersion()) {}

SpirvTools SpirvTools::find() {
  SpirvTools tools;
  if (const std::optional<std::string> validator = findProgram("spirv-val")) {
    const std::string release = releaseOf(*validator);
    if (isOlder(tools.release_, release)) tools.useIfOther(*validator, release);
  }
  return tools;
}

SpirvTools SpirvTools::forOptimizer(const std::string& path, const std::string& release) {
  SpirvTools tools;
  if (release == tools.release_) return tools;
  if (const std::optional<std::string> validator = findBeside(path, "spirv-val")) {
    tools.useIfOther(*validator, releaseOf(*validator));
  }
  if (tools.validator_.empty()) tools = find();
  tools.outdated_ = isOlder(tools.release_, release);
  return tools;
}

/// The linked library does the work of its own release without a process.
void SpirvTools::useIfOther(const std::string& validator, const std::string& release) {
  const std::optional<std::string> assembler = findBeside(validator, "spirv-as");
  if (!assembler || release == release_) return;
  assembler_ = *assembler;
  validator_ = validator;
  release_ = release;
}

std::string SpirvTools::path() const {
  return validator_.empty() ? std::string(kLinked) : validator_;
}

std::vector<std::uint32_t> SpirvTools::words(const Program& program) const {
  if (program.format == Format::Spirv) return ir::spirv::wordsFromBytes(program.bytes);
  if (assembler_.empty()) return ir::spirv::assemble(program.bytes);
  const std::string environment = ir::spirv::assemblerEnvironment(
      ir::spirv::declaredVersion(program.bytes).value_or(ir::spirv::Version()));
  const Captured run =
      capture({assembler_, "--preserve-numeric-ids", "--target-env", environment, "-", "-o", "-"},
              program.bytes, limits_);
  if (!run.ending.succeeded()) failAsAssemblerDid(run, limits_);
  return ir::spirv::wordsFromBytes(run.output);
}

oracle::Validation SpirvTools::validate(std::span<const std::uint32_t> words,
                                        const oracle::ValidatorSettings& settings) const {
  if (validator_.empty()) return oracle::validate(words, settings);
  std::vector<std::string> command = settings.arguments();
  command.insert(command.begin(), validator_);
  command.emplace_back("-");
  const Captured run = capture(command, ir::spirv::bytesFromWords(words), limits_);
  if (run.ending.succeeded()) return {};
  if (run.ending.exitCode != 1) {
    // A validator that dies has no opinion either.
    return {.status = oracle::Validation::Status::TooOld,
            .message = validator_ + " " + run.ending.describe(limits_)};
  }
  return oracle::classifyRejection(run.log + run.output);
}

void SpirvTools::requireKnown(const oracle::ValidatorSettings& settings) const {
  if (settings == oracle::ValidatorSettings()) return;
  // This is never valid, but only a validator that knows the settings gets to name the instruction.
  const std::vector<std::uint32_t> words =
      ir::spirv::assemble("OpReturn", {.major = 1, .minor = 0});
  if (contains(validate(words, settings).message, "Return")) return;
  throw UsageError(fmt::format("spirv-val {} ({}) does not take `{}`", release_, path(),
                               join(settings.arguments(), " ")));
}

} // namespace passproof::fuzz
