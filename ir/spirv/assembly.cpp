#include "passproof/ir/spirv/assembly.h"

#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>

#include "passproof/ir/aside.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/reader.h"

namespace passproof::ir::spirv {
namespace {

constexpr std::string_view kLittleMagic = "\x03\x02\x23\x07";
constexpr std::string_view kBigMagic = "\x07\x23\x02\x03";
constexpr std::string_view kBlanks = " \t\r\n";

std::string_view skipBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

/// Where the first thing that is no comment starts.
std::size_t endOfLeadingComments(std::string_view text) {
  std::string_view rest = skipBlanks(text);
  while (rest.starts_with(';'))
    rest = skipBlanks(rest.substr(std::min(rest.find('\n'), rest.size())));
  return text.size() - rest.size();
}

bool isDigit(char character) {
  return character >= '0' && character <= '9';
}

/// Keeps the first error that the tools report.
spvtools::MessageConsumer keepFirstError(std::string& cause, Position& position) {
  return [&](spv_message_level_t level, const char*, const spv_position_t& at, const char* text) {
    if (level > SPV_MSG_ERROR || !cause.empty()) return;
    cause = text;
    position = {.line = static_cast<std::uint32_t>(at.line + 1),
                .column = static_cast<std::uint32_t>(at.column + 1)};
  };
}

} // namespace

bool looksLikeBinary(std::string_view bytes) {
  return bytes.starts_with(kLittleMagic) || bytes.starts_with(kBigMagic);
}

bool looksLikeAssembly(std::string_view text) {
  std::string_view rest = text.substr(endOfLeadingComments(text));
  if (rest.starts_with('%')) {
    const std::size_t equals = rest.find_first_of("=\n");
    if (equals == std::string_view::npos || rest[equals] != '=') return false;
    rest = skipBlanks(rest.substr(equals + 1));
  }
  return rest.size() > 2 && rest.starts_with("Op") && rest[2] >= 'A' && rest[2] <= 'Z';
}

std::vector<std::uint32_t> wordsFromBytes(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (!looksLikeBinary(bytes)) throw Error("byte 0: this is not SPIR-V's magic number");
  if (bytes.size() % 4 != 0) {
    throw Error(fmt::format("truncated at byte {}, in the middle of a word", bytes.size()));
  }
  const std::size_t flip = bytes.starts_with(kBigMagic) ? 3 : 0;
  std::vector<std::uint32_t> words(bytes.size() / 4);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const std::uint32_t byte = static_cast<unsigned char>(bytes[index]);
    words[index / 4] |= byte << (8 * ((index % 4) ^ flip));
  }
  readInstructions(words); // Finds a cut between words.
  return words;
}

std::string bytesFromWords(std::span<const std::uint32_t> words) {
  std::string bytes(words.size() * 4, '\0');
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bytes[index] = static_cast<char>(words[index / 4] >> (8 * (index % 4)));
  }
  return bytes;
}

Version versionOf(std::span<const std::uint32_t> words) {
  if (words.size() < kHeaderWords) throw Error("the SPIR-V header is missing");
  return {.major = (words[1] >> 16U) & 0xffU, .minor = (words[1] >> 8U) & 0xffU};
}

std::optional<Version> declaredVersion(std::string_view text) {
  constexpr std::string_view kMarker = "Version:";
  const std::string_view comments = text.substr(0, endOfLeadingComments(text));
  const auto opensComment = [&](std::size_t at) {
    return comments[comments.find_last_not_of(kBlanks, at - 1)] == ';';
  };
  std::size_t found = comments.find(kMarker);
  while (found != std::string_view::npos && !opensComment(found)) {
    found = comments.find(kMarker, found + 1);
  }
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view number = skipBlanks(comments.substr(found + kMarker.size()));
  if (number.size() < 3 || !isDigit(number[0]) || number[1] != '.' || !isDigit(number[2])) {
    return std::nullopt;
  }
  return Version{.major = static_cast<unsigned>(number[0] - '0'),
                 .minor = static_cast<unsigned>(number[2] - '0')};
}

std::string assemblerEnvironment(Version version) {
  return fmt::format("spv{}.{}", version.major, version.minor);
}

std::vector<std::uint32_t> assemble(std::string_view text, Version fallback) {
  if (endOfLeadingComments(text) == text.size()) throw Error("there is no instruction to assemble");
  const Version version = declaredVersion(text).value_or(fallback);
  // The assembler looks one character past the end, so it gets a string.
  const auto assembled = std::make_shared<std::vector<std::uint32_t>>();
  auto work = [assembled, terminated = std::string(text)] {
    std::string cause;
    Position position;
    // An old assembler knows an enumerant only from the version that made it core, though an
    // extension may bring it sooner. Whether a version allows it is for the validator to say.
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer(keepFirstError(cause, position));
    if (!tools.Assemble(terminated, assembled.get(),
                        SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) {
      throw Error(cause.empty() ? "the text does not assemble" : cause, position);
    }
  };
  constexpr std::size_t kLongText = 1U << 20U;
  if (text.size() < kLongText) {
    work();
  } else {
    runAside(std::move(work));
  }
  std::vector<std::uint32_t> words = std::move(*assembled);
  words.at(1) = (version.major << 16U) | (version.minor << 8U);
  return words;
}

std::string disassemble(std::span<const std::uint32_t> words) {
  std::string cause;
  Position position;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(keepFirstError(cause, position));
  std::string text;
  constexpr auto kOptions =
      SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  if (!tools.Disassemble(words.data(), words.size(), &text, kOptions)) {
    throw Error(
        fmt::format("SPIRV-Tools {} cannot disassemble this: {}", linkedToolsVersion(), cause));
  }
  return text;
}

std::string linkedToolsVersion() {
  const std::string version = spvSoftwareVersionString();
  return version.starts_with('v') ? version.substr(1) : version;
}

} // namespace passproof::ir::spirv
