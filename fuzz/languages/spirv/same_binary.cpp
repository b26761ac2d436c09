#include "passproof/fuzz/languages/spirv/same_binary.h"

#include <algorithm>
#include <stdexcept>

#include "passproof/fuzz/languages/spirv/editing.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

using spirv_edits::Words;

constexpr std::size_t kGeneratorWord = 2;
constexpr std::size_t kIdBoundWord = 3;
constexpr std::uint32_t kMostIdBound = 0x3FFFFF;

bool areEqualButForTheHeader(const Words& input, Words output) {
  for (const std::size_t word : {kGeneratorWord, kIdBoundWord}) output.at(word) = input.at(word);
  return input == output;
}

Words renumbered(std::string_view binary) {
  spirv_edits::Module module(ir::spirv::wordsFromBytes(binary));
  module.renumber();
  return module.words();
}

} // namespace

bool isSameBinary(std::string_view input, std::string_view output) try {
  if (input.size() != output.size()) return false;
  const Words given = ir::spirv::wordsFromBytes(input);
  const Words written = ir::spirv::wordsFromBytes(output);
  if (!areEqualButForTheHeader(given, written)) return false;
  const std::uint32_t bound = written[kIdBoundWord];
  if (bound >= given[kIdBoundWord]) return bound <= kMostIdBound;
  return std::ranges::all_of(spirv_edits::Module(given).all,
                             [&](const auto& instruction) { return instruction.result < bound; });
} catch (const ir::Error&) {
  return false;
}

bool isSameButForIds(std::string_view input, std::string_view output) try {
  return input.size() == output.size() &&
         (isSameBinary(input, output) ||
          areEqualButForTheHeader(renumbered(input), renumbered(output)));
} catch (const ir::Error&) {
  return false;
} catch (const std::out_of_range&) {
  return false;
}

} // namespace passproof::fuzz
