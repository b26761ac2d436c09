#include "passproof/fuzz/campaign/engine/mutator.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "passproof/fuzz/campaign/driver/afl_mutator.h"
#include "passproof/fuzz/campaign/driver/mutation.h"
#include "passproof/fuzz/support/heap.h"

namespace passproof::fuzz {

void Mutator::noteLatest(std::string_view bytes, EngineInput input) {
  latest_ = {std::hash<std::string_view>()(bytes), std::move(input)};
}

const EngineInput& Mutator::shapeOf(std::string_view bytes) {
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  if (hash == latest_.first) return latest_.second;
  const auto [entry, isNew] = known_.try_emplace(hash);
  EngineInput& input = entry->second;
  if (!isNew) return input;
  input = parseInput(bytes);
  if (!shaders_->contains(input.shader)) {
    input.shader.clear();
    input.shaderBinary.clear();
  }
  read_(input);
  return input;
}

std::string Mutator::mutantOf(std::string_view bytes, std::string_view donor, std::size_t room,
                              std::uint64_t seed) {
  constexpr std::size_t kMostKnown = 8192;
  const HeapChoice heap(Heap::Quick);
  if (known_.size() > kMostKnown) known_.clear();
  EngineInput input = shapeOf(bytes);
  // libFuzzer's fork mode gives each of its short jobs the same series of seeds.
  seed ^= std::hash<std::string_view>()(bytes);
  mutateRepeatedly(input, donor.empty() ? nullptr : &shapeOf(donor), *shaders_, seed);
  std::string mutant = spellInput(input);
  mutant.resize(std::min(mutant.size(), room));
  return mutant;
}

void Mutator::serve() {
  MutantRequest request{};
  std::string packet(sizeof request + (2 * std::size_t{kLongestInput}), '\0');
  for (ssize_t count = 0; (count = recv(STDIN_FILENO, packet.data(), packet.size(), 0)) >=
                          static_cast<ssize_t>(sizeof request);) {
    std::memcpy(&request, packet.data(), sizeof request);
    const std::string_view both = std::string_view(packet).substr(0, count).substr(sizeof request);
    std::vector<std::string> mutants;
    for (unsigned index = 0; index < kMutantsAtOnce; ++index) {
      const std::string_view donor = index % 2 == 0 ? both.substr(request.inputBytes) : "";
      mutants.push_back(
          mutantOf(both.substr(0, request.inputBytes), donor, request.room, request.seed + index));
    }
    for (const std::string& mutant : mutants) {
      if (send(STDIN_FILENO, mutant.data(), mutant.size(), MSG_NOSIGNAL) < 0) return;
    }
  }
}

} // namespace passproof::fuzz
