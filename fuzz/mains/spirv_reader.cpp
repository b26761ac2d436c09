// The SPIR-V readers take or refuse any bytes, even those that no validator has seen, and what they
// import prints as text that the text reader takes.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/ir/spirv/limits.h"
#include "passproof/ir/spirv/statements.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "statement_mutator.h"

namespace {

using namespace passproof;

/// Assembling is left out: that is SPIRV-Tools' own reader.
std::optional<ir::Module> imported(std::string_view bytes) try {
  if (ir::spirv::looksLikeAssembly(bytes)) {
    ir::spirv::declaredVersion(bytes);
    ir::spirv::positionOfInstruction(bytes, 3);
    ir::spirv::requireWithinLimits(bytes);
    return std::nullopt;
  }
  const std::vector<std::uint32_t> words = ir::spirv::wordsFromBytes(bytes);
  ir::spirv::requireWithinLimits(words);
  return ir::spirv::import(words);
} catch (const ir::Error&) {
  return std::nullopt;
}

fuzz::StatementTokens instructionsIn(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = 20;
  if (!ir::spirv::looksLikeBinary(bytes) || bytes.size() < kHeaderBytes) return {};
  fuzz::StatementTokens instructions = {{bytes.substr(0, kHeaderBytes)}};
  for (bytes.remove_prefix(kHeaderBytes); bytes.size() >= 4;) {
    const std::size_t words = std::max<std::size_t>(1, static_cast<unsigned char>(bytes[2]));
    const std::string_view instruction = bytes.substr(0, 4 * words);
    bytes.remove_prefix(instruction.size());
    instructions.emplace_back();
    for (std::size_t at = 0; at < instruction.size(); at += 4) {
      instructions.back().push_back(instruction.substr(at, 4));
    }
  }
  return instructions;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (const auto module = imported({reinterpret_cast<const char*>(data), size})) {
    ir::verify(ir::parse(ir::print(*module)));
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return fuzz::mutateStatements(instructionsIn, data, size, room, seed);
}
