#include "passproof/oracle/tester/builtins.h"

#include <algorithm>
#include <bit>
#include <string>

namespace passproof::oracle {
namespace {

constexpr std::uint32_t kLargestSubgroup = 128;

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
  for (std::uint32_t word = 0; word < kLargestSubgroup / 32; ++word) {
    const auto below = [word](std::uint32_t end) {
      return static_cast<std::uint32_t>(
          (1ULL << (std::clamp(end, 32 * word, 32 * word + 32) - 32 * word)) - 1);
    };
    setIfGiven(builtinWord(input, "SubgroupEqMask", word), below(lane + 1) & ~below(lane));
    setIfGiven(builtinWord(input, "SubgroupLtMask", word), below(lane));
    setIfGiven(builtinWord(input, "SubgroupLeMask", word), below(lane + 1));
    setIfGiven(builtinWord(input, "SubgroupGtMask", word), below(size) & ~below(lane + 1));
    setIfGiven(builtinWord(input, "SubgroupGeMask", word), below(size) & ~below(lane));
  }
}

} // namespace

void settleBuiltins(Input& input, const std::array<std::uint32_t, 3>& workgroupSize) {
  const auto hasAny = [&input](const char* prefix) {
    const auto first = input.lower_bound(prefix);
    return first != input.end() && first->first.starts_with(prefix);
  };
  if (!hasAny("builtin.")) return;
  const auto wordAt = [&input](const char* name, std::size_t axis) {
    return builtinWord(input, name, axis);
  };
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
