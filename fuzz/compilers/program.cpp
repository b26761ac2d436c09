#include "passproof/fuzz/compilers/program.h"

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {

std::string_view extensionOf(Format format) {
  switch (format) {
  case Format::Ir: return ".ir";
  case Format::Spirv: return ".spv";
  case Format::SpirvAssembly: break;
  }
  return ".spvasm";
}

Program recognise(std::string bytes) {
  if (ir::spirv::looksLikeBinary(bytes)) return {Format::Spirv, std::move(bytes)};
  if (ir::looksLikeIr(bytes)) return {Format::Ir, std::move(bytes)};
  if (ir::spirv::looksLikeAssembly(bytes)) return {Format::SpirvAssembly, std::move(bytes)};
  constexpr ir::Position kStart{.line = 1, .column = 1};
  if (trim(bytes).empty()) throw ir::Error("the file is empty", kStart);
  throw ir::Error(fmt::format("expected SPIR-V, SPIR-V assembly, or IR text that starts with "
                              "`{} {}`; compile shader source to SPIR-V first",
                              ir::kTextMagic, ir::kTextVersion),
                  kStart);
}

Program loadProgram(const std::string& path) {
  return recognise(readFile(path));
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
