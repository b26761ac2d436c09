#include "passproof/oracle/interpreter/shared_state.h"

#include <utility>

#include "passproof/ir/outside/contracts.h"
#include "passproof/oracle/interpreter/ports.h"
#include "passproof/oracle/interpreter/program.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

/// Everything is as in a new observation, except that the lists keep their memory.
void reset(Observation& observation) {
  Observation fresh = {.regions = std::move(observation.regions),

                       .intervals = std::move(observation.intervals),
                       .decisions = std::move(observation.decisions)};
  fresh.intervals.clear();
  fresh.decisions.clear();
  observation = std::move(fresh);
}

Aliases aliasesOf(const Input& input, std::vector<BufferFacts>& buffers) {
  const auto listed = input.find(kAliasKey);
  if (listed == input.end()) return {};
  Aliases aliases{.bindings = listed->second};
  for (std::uint32_t region = 0; region < buffers.size(); ++region) {
    buffers[region].isAlias = aliases.holds(buffers[region].binding);
    if (buffers[region].isAlias && !aliases.region) aliases.region = region;
  }
  if (aliases.region && input.contains(kAliasAddressKey)) {
    aliases.address =
        joinHalves(wordOr(input, kAliasAddressKey, 0, 0), wordOr(input, kAliasAddressKey, 1, 0));
  }
  return aliases;
}

std::span<const std::uint32_t> wordsUnder(const Input& input, const char* key) {
  const auto found = input.find(key);
  if (found == input.end()) return {};
  return found->second;
}

} // namespace

void SharedState::start(const Program& program, const Input& input, const RunSettings& runSettings,
                        Observation& runObservation, bool trustsAtomics) {
  settings = runSettings;
  observation = &runObservation;
  reset(runObservation);
  const Interface& interface = program.interface();
  launch = Launch(interface, input);
  loadBuffers(interface, input, launch.shown(), runObservation);
  runObservation.reached.resize(program.code().probes.size());
  runObservation.probed.assign(runObservation.reached.size(), 0);
  buffers.clear();
  for (const Port& port : interface.ports) {
    if (port.kind == Port::Kind::Buffer)
      buffers.push_back({numberOfBinding(port.key), port.isAliased});
  }
  aliases = aliasesOf(input, buffers);
  pictures = wordOr(input, kPicturesKey, 0, 0);
  imageSize = wordsUnder(input, kImageSizeKey);
  fill = wordsUnder(input, kFillKey);
  runObservation.memory.choose(pictures, fill);
  garbling.reset();
  garbled = 0;

  const bool isWary = settings.isCompared && settings.role == Role::Before;
  overlaps.start(isWary);
  hasRivals = launch.groupSize() * launch.groupCount() > 1;
  if (hasRivals)
    races.start(launch, interface.says(ir::outside::kMemoryModelSubject, ir::outside::kVulkanModel),
                !isWary || trustsAtomics);
}

void SharedState::finish() {
  for (std::size_t region = 0; aliases.region && region < buffers.size(); ++region) {
    if (!buffers[region].isAlias) continue;
    Region& copy = observation->regions[region];
    const Region& memory = observation->regions[*aliases.region];
    copy.words = memory.words;
    copy.isOutput = true;
  }
  if (!hasRivals) return;
  observation->steps += races.work();
  observation->dependsOnSchedule = races.hasContention();
  if (observation->conflict.empty()) observation->conflict = races.writeRace();
}

} // namespace passproof::oracle
