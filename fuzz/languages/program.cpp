#include "passproof/fuzz/languages/program.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/fuzz/languages/foreign.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

struct FormatRow {
  const Language& (*language)();
  FormatRole role;
  std::string_view extension;
  std::string_view title;
};

const FormatRow& rowOf(Format format) {
  static constexpr std::array kRows = {
#define FORMAT(enumerator, language, role, extension, title)                                       \
  FormatRow{language, FormatRole::role, extension, title},
#include "passproof/fuzz/languages/registry.def"
#undef FORMAT
  };
  return kRows.at(static_cast<std::size_t>(format));
}

[[noreturn]] void failOnUnknownText(std::string_view text, const std::string& path) {
  constexpr ir::Position kStart{.line = 1, .column = 1};
  if (trim(text).empty()) throw ir::Error("the file is empty", kStart);
  if (const std::optional<ForeignKind> kind = foreignKindOf(text, path)) {
    throw ir::Error(kind->complaint());
  }
  std::string others;
  for (const Format format : kFormats) {
    if (format != Format::Ir) others += fmt::format("{}, ", rowOf(format).title);
  }
  throw ir::Error(fmt::format("expected {}or IR text that starts with `{} {}`; compile other "
                              "shader source to SPIR-V first",
                              others, ir::kTextMagic, ir::kTextVersion),
                  kStart);
}

} // namespace

const Language& languageOf(Format format) {
  return rowOf(format).language();
}

FormatRole roleOf(Format format) {
  return rowOf(format).role;
}

bool needsItsCompiler(Format format) {
  return roleOf(format) == FormatRole::Opaque || roleOf(format) == FormatRole::Dump;
}

bool isSource(Format format) {
  return roleOf(format) == FormatRole::Source || roleOf(format) == FormatRole::Opaque;
}

std::string_view extensionOf(Format format) {
  return rowOf(format).extension;
}

std::optional<Format> formatOf(std::string_view bytes, const std::string& path) {
  if (trim(bytes).empty()) return std::nullopt;
  for (const Format format : kFormats) {
    if (const std::optional<Format> found = languageOf(format).recognise(bytes, path)) return found;
  }
  return std::nullopt;
}

Program recognise(std::string bytes, const std::string& path) {
  if (ir::spirv::looksLikeBinary(bytes)) return {Format::Spirv, std::move(bytes)};
  std::string text = decodeText(std::move(bytes));
  const std::optional<Format> format = formatOf(text, path);
  // Decoding would have changed a binary's bytes.
  if (!format || format == Format::Spirv) failOnUnknownText(text, path);
  Program program{*format, std::move(text), isSource(*format) && path != "-" ? path : ""};
  languageOf(*format).requireReadable(program);
  return program;
}

Program loadProgram(const std::string& path) {
  return recognise(readFile(path), path);
}

Program asText(const Program& program) {
  if (program.format != Format::Spirv) return program;
  try {
    return {Format::SpirvAssembly,
            ir::spirv::disassemble(ir::spirv::wordsFromBytes(program.bytes))};
  } catch (const ir::Error&) {
    return program;
  }
}

} // namespace passproof::fuzz
