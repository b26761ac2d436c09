#include "passproof/oracle/tester/builtins.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/crowd/launch.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

/// The built-in integers that Vulkan keeps below a limit, on every device.
constexpr auto kLimits = std::to_array<std::pair<const char*, std::uint32_t>>({
    {"SampleId", 4},
    {"ViewIndex", 6},
    {"Layer", 256},
    {"ViewportIndex", 16},
    {"DeviceIndex", 1},
    {"ShadingRateKHR", 1},
    {"PrimitiveId", 1U << 31U},
    {"DrawIndex", 1U << 16U},
    {"InstanceIndex", 1U << 31U},
    {"BaseInstance", 1U << 31U},
    {"InvocationId", 1},
    {"HitKindKHR", 256},
    {"InstanceId", 1U << 24U},
    {"InstanceCustomIndexKHR", 1U << 24U},
    {"RayGeometryIndexKHR", 1U << 24U},
    {"IncomingRayFlagsKHR", 2},
    {ir::outside::kRecordIndex, 8},
});

std::uint32_t* builtinWord(Input& input, const char* name, std::size_t index) {
  const auto found = input.find(std::string("builtin.") + name);
  return found != input.end() && index < found->second.size() ? &found->second[index] : nullptr;
}

void setIfGiven(std::uint32_t* word, std::uint32_t value) {
  if (word != nullptr) *word = value;
}

/// Subgroups are filled in the order of the local index. A program that does not ask for their size
/// gets subgroups of one.
void settleSubgroup(Input& input, std::uint32_t localIndex, std::uint32_t invocations) {
  std::uint32_t* given = builtinWord(input, "SubgroupSize", 0);
  const std::uint32_t size =
      given != nullptr ? std::bit_floor(std::clamp(*given, 1U, kLargestSubgroup)) : 1;
  const std::uint32_t lane = localIndex % size;
  setIfGiven(given, size);
  setIfGiven(builtinWord(input, "SubgroupLocalInvocationId", 0), lane);
  setIfGiven(builtinWord(input, "SubgroupId", 0), localIndex / size);
  setIfGiven(builtinWord(input, "NumSubgroups", 0), (invocations + size - 1) / size);
  const auto setMask = [&](const char* name, std::uint32_t first, std::uint32_t end) {
    const LaneMask mask = lanesBetween(first, end);
    for (std::size_t word = 0; word < mask.size(); ++word)
      setIfGiven(builtinWord(input, name, word), mask.at(word));
  };
  setMask("SubgroupEqMask", lane, lane + 1);
  setMask("SubgroupLtMask", 0, lane);
  setMask("SubgroupLeMask", 0, lane + 1);
  setMask("SubgroupGtMask", lane + 1, size);
  setMask("SubgroupGeMask", lane, size);
}

/// Applies `settle` to the size of a float, if the input has it, and gives the result.
template <typename Settle>
double settleFloat(Input& input, const char* name, std::size_t index, Settle settle) {
  std::uint32_t* word = builtinWord(input, name, index);
  if (word == nullptr) return 0;
  const double given = std::fabs(ir::floatFromBits(*word, 32));
  const double value = settle(std::isfinite(given) ? given : 1);
  *word = static_cast<std::uint32_t>(ir::floatToBits(value, 32));
  return value;
}

void settleRanges(Input& input) {
  for (const auto& [name, limit] : kLimits) {
    if (std::uint32_t* word = builtinWord(input, name, 0)) *word %= limit;
  }
  if (std::uint32_t* index = builtinWord(input, "InstanceIndex", 0)) {
    *index = std::max(*index, wordOr(input, "builtin.BaseInstance", 0, 0));
  }
  if (std::uint32_t* mask = builtinWord(input, "SampleMask", 0)) {
    *mask = (*mask & kAllSamples) == 0 ? kAllSamples : *mask & kAllSamples;
  }
  if (std::uint32_t* count = builtinWord(input, "PatchVertices", 0))
    *count = std::clamp(*count, 1U, 32U);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::uint32_t* id = builtinWord(input, "LaunchIdKHR", axis);
    if (id != nullptr) *id %= 1023;
    if (std::uint32_t* size = builtinWord(input, "LaunchSizeKHR", axis))
      *size = std::clamp(*size, id != nullptr ? *id + 1 : 1, 1024U);
  }
  const double nearest = settleFloat(input, "RayTminKHR", 0, [](double value) { return value; });
  settleFloat(input, "RayTmaxKHR", 0, [nearest](double value) { return std::max(value, nearest); });
  const auto fraction = [](double value) { return value - std::floor(value); };
  for (std::size_t axis = 0; axis < 2; ++axis) {
    settleFloat(input, "FragCoord", axis,
                [](double value) { return std::floor(std::fmod(value, 4094)) + 0.5; });
    settleFloat(input, "SamplePosition", axis,
                [&](double value) { return std::floor(16 * fraction(value)) / 16; });
    settleFloat(input, "PointCoord", axis, fraction);
  }
  settleFloat(input, "FragCoord", 2, fraction);
  settleFloat(input, "FragCoord", 3,
              [](double value) { return std::clamp(value, 0x1p-20, 0x1p20); });
  for (const char* name : {"BaryCoordKHR", "BaryCoordNoPerspKHR", "TessCoord"}) {
    const auto share = [](double value) { return std::floor(std::fmod(value, 0.5) * 1024) / 1024; };
    const double rest = 1 - settleFloat(input, name, 0, share) - settleFloat(input, name, 1, share);
    settleFloat(input, name, 2, [rest](double /*given*/) { return rest; });
  }
}

/// A shader that runs for each sample covers that one alone, and lies at its place. Of several runs
/// for one pixel, the input is that of the first.
void settleSample(Input& input) {
  if (input.contains(kSamplesKey)) setIfGiven(builtinWord(input, "SampleId", 0), 0);
  setIfGiven(builtinWord(input, "SampleMask", 0), 1U << wordOr(input, "builtin.SampleId", 0, 0));
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::uint32_t* position = builtinWord(input, "SamplePosition", axis);
    const double within = position != nullptr ? ir::floatFromBits(*position, 32) : 0.375;
    settleFloat(input, "FragCoord", axis,
                [within](double value) { return std::floor(value) + within; });
  }
}

} // namespace

void settleBuiltins(Input& input, const std::array<std::uint32_t, 3>& workgroupSize,
                    bool isPerSample) {
  const auto hasAny = [&input](const char* prefix) {
    const auto first = input.lower_bound(prefix);
    return first != input.end() && first->first.starts_with(prefix);
  };
  if (!hasAny("builtin.")) return;
  const auto wordAt = [&input](const char* name, std::size_t axis) {
    return builtinWord(input, name, axis);
  };
  settleRanges(input);
  if (isPerSample) settleSample(input);
  if (input.contains(kDispatchKey)) return;
  // A helper has no outputs to compare.
  setIfGiven(wordAt("HelperInvocation", 0), 0);

  std::uint32_t* index = wordAt("LocalInvocationIndex", 0);
  std::uint32_t restOfIndex = index != nullptr ? *index : 0;
  std::uint32_t newIndex = 0;
  std::uint32_t stride = 1;
  for (std::size_t axis = 0; axis < workgroupSize.size(); ++axis) {
    const std::uint32_t size = std::max(workgroupSize[axis], 1U);
    std::uint32_t* local = wordAt("LocalInvocationId", axis);
    std::uint32_t* group = wordAt("WorkgroupId", axis);
    std::uint32_t* global = wordAt("GlobalInvocationId", axis);
    const std::uint32_t oldGlobal = global != nullptr ? *global : 0;
    const std::uint32_t impliedLocal = index != nullptr ? restOfIndex : oldGlobal;
    const std::uint32_t newLocal = (local != nullptr ? *local : impliedLocal) % size;
    const std::uint32_t newGroup =
        (group != nullptr ? *group : oldGlobal / size) % (UINT32_MAX / size);
    setIfGiven(local, newLocal);
    setIfGiven(group, newGroup);
    setIfGiven(global, newGroup * size + newLocal);
    setIfGiven(wordAt("WorkgroupSize", axis), size);
    if (std::uint32_t* groups = wordAt("NumWorkgroups", axis)) {
      *groups = std::clamp(*groups, newGroup + 1, UINT32_MAX / size);
    }
    restOfIndex /= size;
    newIndex += newLocal * stride;
    stride *= size;
  }
  setIfGiven(index, newIndex);
  if (hasAny("builtin.Subgroup") || hasAny("builtin.NumSubgroups")) {
    settleSubgroup(input, newIndex, stride);
  }
}

} // namespace passproof::oracle
