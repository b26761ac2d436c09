#include "passproof/oracle/tester/builtins.h"

#include <algorithm>

namespace passproof::oracle {

void settleBuiltins(Input& input, const std::array<std::uint32_t, 3>& workgroupSize) {
  const auto isBuiltin = [](const auto& entry) { return entry.first.starts_with("builtin."); };
  if (std::none_of(input.begin(), input.end(), isBuiltin)) return;
  const auto wordAt = [&input](const char* name, std::size_t axis) -> std::uint32_t* {
    const auto found = input.find(std::string("builtin.") + name);
    return found != input.end() && axis < found->second.size() ? &found->second[axis] : nullptr;
  };
  const auto set = [](std::uint32_t* word, std::uint32_t value) {
    if (word != nullptr) *word = value;
  };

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
    set(local, newLocal);
    set(group, newGroup);
    set(global, newGroup * size + newLocal);
    set(wordAt("WorkgroupSize", axis), size);
    if (std::uint32_t* groups = wordAt("NumWorkgroups", axis)) {
      *groups = std::clamp(*groups, newGroup + 1, UINT32_MAX / size);
    }
    restOfIndex /= size;
    newIndex += newLocal * stride;
    stride *= size;
  }
  set(index, newIndex);
}

} // namespace passproof::oracle
