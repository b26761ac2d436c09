#include "passproof/fuzz/languages/spirv/mutate/additions/additions.h"

#include <array>

namespace passproof::fuzz::spirv_edits {
namespace {

struct Addition {
  void (*apply)(Host& host);
  /// The odds that a program gets it.
  unsigned percent;
};

/// The promises come last, so that they are true of all that was added.
constexpr auto kAdditions = std::to_array<Addition>({
    {addStorageImage, 6},
    {addFetches, 4},
    {addSamples, 4},
    {addDerivatives, 20},
    {addPhysicalBuffers, 6},
    {addArrayOfBuffers, 4},
    {addFloatModes, 15},
    {promiseAlignment, 8},
    {promiseAccesses, 15},
    {promisePurity, 25},
});

} // namespace

Words withAdditions(Words words, ByteSource source) {
  std::uint32_t binding = 0;
  for (const Addition& addition : kAdditions) {
    ByteSource own = source.split(0);
    // Bytes that are zero choose none.
    if (!source.percent(100 - addition.percent)) {
      Module module(words);
      Editor editor(module, own);
      Host host(editor, binding);
      addition.apply(host);
      words = module.words();
    }
    binding += 2;
  }
  return words;
}

} // namespace passproof::fuzz::spirv_edits
