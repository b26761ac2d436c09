#include "passproof/fuzz/languages/spirv/mutate/mutate.h"

#include <array>
#include <stdexcept>

#include "passproof/fuzz/languages/spirv/mutate/additions/additions.h"
#include "passproof/fuzz/languages/spirv/mutate/edits.h"
#include "passproof/fuzz/languages/spirv/mutate/expressions.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace spirv_edits {
namespace {

/// Later ones work on what earlier ones wrote. Those that hide patterns from most passes are rare.
constexpr auto kRespellings = std::to_array<Edit>({
    {constructOperand, 15, 30},
    {accessWhole, 15, 50},
    {splitPath, 15, 40},
    {constructByInserts, 30, 60},
    {constructFromParts, 30, 60},
    {shuffleOperand, 15, 40},
    {commute, 25, 30},
    {negateComparison, 10, 30},
    {flipSignedness, 15, 30},
    {mixSignedness, 4, 20},
    {respellConstant, 20, 40},
    {spillOperand, 10, 10},
    {copyMemory, 20, 70},
    {useInitializer, 40, 80},
    {makeVariableGlobal, 12, 50},
    {respellAccessChain, 20, 40},
    {copyOperand, 8, 10},
    {branchForSelect, 25, 60},
    {splitLoopHeader, 50, 90},
    {respellBranch, 15, 40},
    {wrapInConstruct, 8, 5},
    {splitBlock, 12, 10},
    {addTrivialPhi, 15, 20},
    {changeHint, 20, 50},
    {useBufferBlocks, 25, 100},
});
constexpr Edit kSpecConstantOps = {makeSpecConstantOp, 15, 90};

constexpr auto kMutations = std::to_array<Edit>({
    {changeConstant, 35, 4},
    {changeOpcode, 35, 10},
    {changeOperand, 35, 5},
    {changeLane, 25, 20},
    {repeatInLoop, 25, 10},
});

constexpr std::size_t kEditBytes = 4;

Words applySome(Words words, std::span<const Edit> edits, ByteSource& source) {
  for (const Edit& edit : edits) {
    ByteSource own = source.split(kEditBytes);
    if (own.percent(edit.programPercent)) words = applyEverywhere(words, edit, own);
  }
  return words;
}

Words respell(Words words, ByteSource& source) {
  words = applySome(std::move(words), kRespellings, source);
  return applySome(std::move(words), {&kSpecConstantOps, 1}, source);
}

Focus chooseFocus(ByteSource source, const Aim& aim) {
  const Focus any = source.pick({Focus::None, Focus::Folding, Focus::Folding, Focus::Loops,
                                 Focus::Loops, Focus::Memory, Focus::Memory, Focus::Control});
  if (!aim.focus || source.percent(30)) return any;
  // Folders have many rules for composites too.
  return aim.focus == Focus::Folding && source.percent(15) ? Focus::Memory : *aim.focus;
}

Program asProgram(const Words& words) {
  return {Format::Spirv, ir::spirv::bytesFromWords(words)};
}

} // namespace
} // namespace spirv_edits

Program respelled(const Program& binary, std::span<const std::uint8_t> bytes) {
  ByteSource source(bytes);
  return spirv_edits::asProgram(
      spirv_edits::respell(ir::spirv::wordsFromBytes(binary.bytes), source));
}

std::optional<Program> mutantOf(const Program& binary, std::span<const std::uint8_t> bytes) {
  return mutantOf(binary, ByteSource(bytes));
}

std::optional<Program> mutantOf(const Program& binary, ByteSource source) try {
  using namespace spirv_edits;
  Words words = applySome(ir::spirv::wordsFromBytes(binary.bytes), kMutations, source);
  if (source.percent(60)) words = graftExpressions(words, source.split(64), 30);
  return asProgram(respell(std::move(words), source));
} catch (const std::out_of_range&) {
  return std::nullopt;
} catch (const std::bad_optional_access&) {
  return std::nullopt;
} catch (const ir::Error&) {
  return std::nullopt;
}

Program generateSpirv(std::span<const std::uint8_t> bytes, GeneratorSettings settings,
                      const Aim& aim) {
  return generateSpirv(ByteSource(bytes), settings, aim);
}

Program generateSpirv(ByteSource choices, GeneratorSettings settings, const Aim& aim) {
  using namespace spirv_edits;
  constexpr std::size_t kSpellingBytes = 256;
  ByteSource source = choices.split(kSpellingBytes);
  settings.size = aim.size;
  settings.forVulkan = true;
  settings.focus = chooseFocus(source.split(4), aim);
  const ir::Module module = generate(choices.split(ByteSource::kRest), settings);
  Words words;
  try {
    words = ir::spirv::emit(module);
  } catch (const ir::Unsupported&) {
    return {Format::Ir, ir::print(module)};
  }
  if (ByteSource grafts = source.split(128);
      settings.focus == Focus::Folding || grafts.percent(10)) {
    words = graftExpressions(words, grafts, 90);
  }
  words = respell(std::move(words), source);
  const ByteSource additions = source.split(16);
  if (aim.specConstantOps) {
    words = applyEverywhere(words, kSpecConstantOps, source.split(kEditBytes));
  }
  if (settings.features.spirvAdditions) words = withAdditions(std::move(words), additions);
  return asProgram(words);
}

} // namespace passproof::fuzz
