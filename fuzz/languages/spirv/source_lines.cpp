#include "passproof/fuzz/languages/spirv/source_lines.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "passproof/fuzz/languages/spirv/editing.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/out/writer.h"
#include "passproof/ir/spirv/statements.h"

namespace passproof::fuzz {
namespace {

using ir::spirv::Id;
using ir::spirv::Instruction;

/// Of `NonSemantic.Shader.DebugInfo.100`.
constexpr std::uint32_t kDebugSource = 35;
constexpr std::uint32_t kDebugSourceContinued = 102;
constexpr std::uint32_t kDebugLine = 103;
constexpr std::uint32_t kDebugNoLine = 104;

std::string lineIn(std::string_view text, std::size_t number) {
  // For SPIR-V 1.0, glslang puts its settings in front of the source.
  constexpr std::string_view kStart = "#line 1\n";
  if (text.starts_with("// OpModuleProcessed") && contains(text, kStart))
    text.remove_prefix(text.find(kStart) + kStart.size());
  for (; number > 1 && contains(text, "\n"); --number) text.remove_prefix(text.find('\n') + 1);
  constexpr std::size_t kLongest = 160;
  return number == 1 ? std::string(trim(text.substr(0, text.find('\n'))).substr(0, kLongest)) : "";
}

/// Follows a module's debug information, one instruction after another.
class Lines {
public:
  void read(const Instruction& instruction) {
    using enum spv::Op;
    if (instruction.is(OpString)) strings_[instruction.result()] = instruction.string(0);
    if (instruction.is(OpConstant)) numbers_[instruction.result()] = instruction[0];
    if (instruction.is(OpExtInstImport) &&
        instruction.string(0) == "NonSemantic.Shader.DebugInfo.100")
      set_ = instruction.result();
    if (instruction.is(OpSource) && instruction.size() > 3)
      texts_[latest_ = instruction[2]] = instruction.string(3);
    if (instruction.is(OpSourceContinued)) texts_[latest_] += instruction.string(0);
    if (instruction.is(OpLine)) place_ = {instruction[0], instruction[1]};
    if (instruction.is(OpNoLine) || instruction.is(OpFunction)) place_ = {};
    if (instruction.is(OpExtInst) && instruction[0] == set_) readExtended(instruction);
  }

  /// Empty if there is no line.
  std::string describe() {
    const auto [file, line] = place_;
    return line == 0 ? ""
                     : fmt::format("{}:{}  {}", strings_[file], line, lineIn(texts_[file], line));
  }

private:
  void readExtended(const Instruction& instruction) {
    if (instruction[1] == kDebugSource) {
      files_[instruction.result()] = latest_ = instruction[2];
      if (instruction.size() > 3) texts_[latest_] = strings_[instruction[3]];
    }
    if (instruction[1] == kDebugSourceContinued) texts_[latest_] += strings_[instruction[2]];
    if (instruction[1] == kDebugLine) place_ = {files_[instruction[2]], numbers_[instruction[3]]};
    if (instruction[1] == kDebugNoLine) place_ = {};
  }

  std::map<Id, std::string> strings_;
  std::map<Id, std::uint32_t> numbers_;
  /// By the string that names a file.
  std::map<Id, std::string> texts_;
  std::map<Id, Id> files_;
  Id set_ = 0;
  Id latest_ = 0;
  std::pair<Id, std::uint32_t> place_;
};

} // namespace

std::string placeOfWord(const std::string& binary, std::size_t word, const Program& program,
                        const std::string& name) {
  const std::vector<std::uint32_t> words = ir::spirv::wordsFromBytes(binary);
  Lines lines;
  std::size_t number = 0;
  for (const Instruction& instruction : ir::spirv::readInstructions(words)) {
    lines.read(instruction);
    ++number;
    if (instruction.offset() != word) continue;
    if (const std::string line = lines.describe(); !line.empty()) return std::string(trim(line));
    if (program.format == Format::SpirvAssembly) {
      const std::uint32_t line = ir::spirv::positionOfInstruction(program.bytes, number).line;
      return fmt::format("{}:{}  {}", name, line, lineIn(program.bytes, line));
    }
    const std::string opcode = ir::spirv::nameOf(instruction.opcode());
    if (instruction.result() != 0)
      return fmt::format("{}  %{} = {}", name, instruction.result(), opcode);
    return fmt::format("{}  {}{}", name, opcode,
                       instruction.size() != 0 ? fmt::format(" %{}", instruction[0]) : "");
  }
  return {};
}

std::string withFileRenamed(const std::string& binary, const std::string& path,
                            const std::string& name) {
  spirv_edits::Module module(ir::spirv::wordsFromBytes(binary));
  for (spirv_edits::Instruction& instruction : module.all) {
    if (instruction.is(spv::Op::OpString) &&
        instruction.operands == ir::spirv::withString({}, path))
      instruction.operands = ir::spirv::withString({}, name);
  }
  return ir::spirv::bytesFromWords(module.words());
}

} // namespace passproof::fuzz
