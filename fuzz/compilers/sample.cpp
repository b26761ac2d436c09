#include "passproof/fuzz/compilers/sample.h"

#include "passproof/fuzz/languages/language.h"

namespace passproof::fuzz {

std::uint32_t sizeOfSeed(std::uint64_t seed) {
  // In 64. The largest programs cost so much more that they still get a good share of the time.
  constexpr std::array<std::uint32_t, kSampleSizes.size()> kShares = {2, 5, 15, 24, 15, 2, 1};
  std::uint32_t ticket = ByteSource({}, ~seed).below(64);
  std::size_t index = 0;
  for (; ticket >= kShares.at(index); ++index) ticket -= kShares.at(index);
  return kSampleSizes.at(index);
}

ByteSource Draw::forPasses() const {
  return choices != nullptr ? ByteSource(*choices).split(1) : ByteSource({}, seed);
}

ByteSource Draw::forProgram(std::vector<std::uint8_t>& storage) const {
  if (choices != nullptr) return ByteSource(*choices).split(2);
  storage = bytesFromSeed(seed);
  return ByteSource(storage).split(storage.size());
}

Program Sample::written() const {
  return module ? languageOf(Format::Ir).from(*module) : program;
}

} // namespace passproof::fuzz
