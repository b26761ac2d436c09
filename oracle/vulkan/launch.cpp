#include "passproof/oracle/vulkan/launch.h"

#include <algorithm>
#include <functional>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "passproof/ir/error.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle::vulkan {
namespace {

using Extent = std::array<std::uint32_t, 3>;

std::uint64_t volumeOf(const Extent& extent) {
  return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

void requireWithin(const Context& context, const Extent& extent,
                   std::span<const std::uint32_t, 3> most, const char* what) {
  if (std::ranges::equal(extent, most, std::less_equal<>())) return;
  throw ir::Unsupported(fmt::format("{} runs {} of at most {}, not {}", context.name(), what,
                                    fmt::join(most, "x"), fmt::join(extent, "x")));
}

Extent workgroupsFor(const Context& context, const std::vector<std::uint32_t>& counts,
                     const Extent& workgroupSize) {
  Extent workgroups{1, 1, 1};
  if (counts.empty() || counts.size() > workgroups.size())
    throw ir::Error("`dispatch` takes one to three numbers");
  std::ranges::copy(counts, workgroups.begin());

  const VkPhysicalDeviceLimits& limits = context.properties().limits;
  requireWithin(context, workgroups, limits.maxComputeWorkGroupCount, "dispatches");
  requireWithin(context, workgroupSize, limits.maxComputeWorkGroupSize, "workgroups");
  if (volumeOf(workgroupSize) > limits.maxComputeWorkGroupInvocations) {
    throw ir::Unsupported(fmt::format("{} runs workgroups of at most {} invocations, not {}",
                                      context.name(), limits.maxComputeWorkGroupInvocations,
                                      volumeOf(workgroupSize)));
  }
  return workgroups;
}

std::optional<std::uint32_t> requiredSubgroupSize(const Context& context, std::uint32_t wanted,
                                                  std::uint64_t invocations) {
  const SubgroupSizes sizes = context.subgroupSizes();
  const bool mayRequire = std::ranges::count(sizes.onRequest, wanted) != 0;
  if (mayRequire && invocations <= std::uint64_t{wanted} * sizes.mostSubgroups) return wanted;
  if (wanted == sizes.usual) return std::nullopt;
  if (mayRequire) {
    throw ir::Unsupported(fmt::format(
        "{} has at most {} subgroups in a workgroup, too few for {} invocations in subgroups of {}",
        context.name(), sizes.mostSubgroups, invocations, wanted));
  }
  throw ir::Unsupported(fmt::format(
      "{} has no subgroups of {}; its subgroup sizes are: {}", context.name(), wanted,
      fmt::join(sizes.onRequest.empty() ? std::vector{sizes.usual} : sizes.onRequest, ", ")));
}

} // namespace

Launch launchFor(const Context& context, const Input& input, const Extent& workgroupSize) {
  // To pass over one of these would make another run than the interpreter does.
  for (const auto& [key, words] : input) {
    const bool isHeeded = key == kDispatchKey || key == kSubgroupSizeKey;
    const bool movesDispatch =
        key == kFirstGroupKey && isCrowded(input) && std::ranges::any_of(words, std::identity());
    if (movesDispatch || (isLaunchKey(key) && !isHeeded))
      throw ir::Unsupported(fmt::format("a device cannot run an input with `{}`", key));
  }
  Launch launch;
  if (const auto counts = input.find(kDispatchKey); counts != input.end()) {
    launch.workgroups = workgroupsFor(context, counts->second, workgroupSize);
  }
  if (const auto size = input.find(kSubgroupSizeKey); size != input.end()) {
    if (size->second.size() != 1) throw ir::Error("`subgroup-size` takes one number");
    launch.subgroupSize = requiredSubgroupSize(context, size->second.front(),
                                               launch.workgroups ? volumeOf(workgroupSize) : 1);
  }
  return launch;
}

} // namespace passproof::oracle::vulkan
