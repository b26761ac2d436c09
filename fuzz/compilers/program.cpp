#include "passproof/fuzz/compilers/program.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/fuzz/files/encoding.h"
#include "passproof/fuzz/files/foreign.h"
#include "passproof/fuzz/files/nesting.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/slang/dump.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

bool looksLikeSlang(std::string_view text) {
  constexpr std::array<std::string_view, 6> kSigns = {
      "[shader(", "[numthreads(", "[NumThreads(", "StructuredBuffer<", ": SV_", "//TEST_INPUT"};
  return !contains(text, {"\0", 1}) &&
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return contains(text, sign); });
}

} // namespace

std::string_view extensionOf(Format format) {
  switch (format) {
  case Format::Ir: return ".ir";
  case Format::Spirv: return ".spv";
  case Format::Slang: return ".slang";
  case Format::SlangDump: return ".dump";
  case Format::SpirvAssembly: break;
  }
  return ".spvasm";
}

std::optional<Format> formatOf(std::string_view bytes, const std::string& path) {
  if (ir::spirv::looksLikeBinary(bytes)) return Format::Spirv;
  if (ir::looksLikeIr(bytes)) return Format::Ir;
  if (ir::spirv::looksLikeAssembly(bytes)) return Format::SpirvAssembly;
  if (ir::slang::isDump(bytes)) return Format::SlangDump;
  if (trim(bytes).empty() || foreignKindOf(bytes, path)) return std::nullopt;
  if (looksLikeSlang(bytes) || path.ends_with(extensionOf(Format::Slang))) return Format::Slang;
  return std::nullopt;
}

Program recognise(std::string bytes, const std::string& path) {
  if (ir::spirv::looksLikeBinary(bytes)) return {Format::Spirv, std::move(bytes)};
  std::string text = decodeText(std::move(bytes));
  const std::optional<Format> format = formatOf(text, path);
  if (format && isSlang(*format)) requireShallowBrackets(text);
  if (format == Format::SlangDump && !contains(text, "\t") && contains(text, "\nfunc %")) {
    throw ir::Error("this dump's tabs have been turned into spaces; save it again with: slangc ... "
                    "-dump-ir 2> FILE");
  }
  // Decoding would have changed a binary's bytes.
  if (format && format != Format::Spirv) {
    return {*format, std::move(text), format == Format::Slang && path != "-" ? path : ""};
  }
  constexpr ir::Position kStart{.line = 1, .column = 1};
  if (trim(text).empty()) throw ir::Error("the file is empty", kStart);
  if (const std::optional<ForeignKind> kind = foreignKindOf(text, path)) {
    throw ir::Error(kind->complaint());
  }
  throw ir::Error(
      fmt::format("expected SPIR-V, SPIR-V assembly, Slang, a dump of slangc, or IR text "
                  "that starts with `{} {}`; compile other shader source to SPIR-V first",
                  ir::kTextMagic, ir::kTextVersion),
      kStart);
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
