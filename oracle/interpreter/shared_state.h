#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "passproof/oracle/interpreter/crowd/launch.h"
#include "passproof/oracle/interpreter/crowd/overlaps.h"
#include "passproof/oracle/interpreter/crowd/races.h"
#include "passproof/oracle/interpreter/observation.h"
#include "passproof/oracle/interpreter/workgroup_memory.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

class Program;

/// The bindings and the address that the input makes one piece of memory.
struct Aliases {
  [[nodiscard]] bool holds(std::uint32_t binding) const {
    return std::ranges::count(bindings, binding) != 0;
  }

  std::vector<std::uint32_t> bindings;
  /// The buffer among them that stands for all, if there is one.
  std::optional<std::uint32_t> region;
  std::optional<std::uint64_t> address;
};

struct BufferFacts {
  std::uint32_t binding = 0;
  bool isMarkedAliased = false;
  /// Whether it is among the `Aliases`.
  bool isAlias = false;
};

/// What the invocations of one run have in common.
struct SharedState {
  /// Begins a run, with the input's buffers. The input and the observation must outlast it. With
  /// `trustsAtomics`, they order accesses even in the `before` of a comparison.
  void start(const Program& program, const Input& input, const RunSettings& runSettings,
             Observation& runObservation, bool trustsAtomics = false);
  /// Completes the observation, but for what each invocation adds to it.
  void finish();

  RunSettings settings;
  /// Holds the buffers, the memory behind addresses, the images, and the intervals that the cells
  /// of any invocation may refer to.
  Observation* observation = nullptr;
  Launch launch;
  WorkgroupMemory workgroup;
  /// By region.
  std::vector<BufferFacts> buffers;
  Aliases aliases;
  /// See `kPicturesKey`.
  std::uint32_t pictures = 0;
  /// See `kImageSizeKey` and `kFillKey`. Each is empty unless the input has it.
  std::span<const std::uint32_t> imageSize;
  std::span<const std::uint32_t> fill;
  Overlaps overlaps;
  /// Whether more than one invocation runs. Only then is `races` in use.
  bool hasRivals = false;
  Races races;
  /// What a read that `races` distrusts has its bits flipped by. If unset, it is unknown instead.
  std::optional<std::uint64_t> garbling;
  /// How many reads were garbled. A word may change between two, so each flips other bits.
  std::uint64_t garbled = 0;
};

} // namespace passproof::oracle
