#include "passproof/cli/device.h"

#include <fmt/core.h>

#include "passproof/fuzz/check/wire_types.h"
#include "passproof/fuzz/support/process/forked.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/vulkan/device.h"

namespace passproof::cli {

/// What the driver's process sends back.
struct DeviceAnswer {
  std::optional<oracle::Output> output;
  /// Without an output: why there is none, and whether that is only for lack of support.
  std::string problem;
  bool isUnsupported = false;
};

} // namespace passproof::cli

PASSPROOF_WIRE(passproof::cli::DeviceAnswer, output, problem, isUnsupported)

namespace passproof::cli {

oracle::Output runOnDevice(const std::string& name, std::span<const std::uint32_t> words,
                           const ir::Inst& entry, const oracle::Input& input, double seconds) {
  const auto work = [&]() -> DeviceAnswer {
    try {
      oracle::vulkan::Device device(name);
      fmt::print(stderr, "device: {}\n", fuzz::printable(device.name()));
      // The interpreter needs it to make the same run.
      if (input.contains(oracle::kDispatchKey) && !input.contains(oracle::kSubgroupSizeKey)) {
        fmt::print(stderr, "subgroup size: {}\n", device.subgroupSize());
      }
      return {.output = device.run(words, entry, input, seconds)};
    } catch (const oracle::vulkan::NoDevice& error) {
      return {.problem = error.what(), .isUnsupported = true};
    } catch (const ir::Unsupported& error) {
      return {.problem = error.what(), .isUnsupported = true};
    } catch (const std::exception& error) {
      return {.problem = error.what()};
    }
  };
  fuzz::Forked run = fuzz::runForked([&] { return fuzz::wire::encode(work()); }, seconds);
  if (run.ending.excess) {
    throw ir::Error(fmt::format("the Vulkan driver did not finish in {:g} s; if it is only slow, "
                                "raise --timeout",
                                seconds));
  }
  if (!run.answer) {
    throw ir::Error(fmt::format("the Vulkan driver crashed: its process {}; without --device, the "
                                "interpreter runs the module",
                                run.ending.describe({})));
  }
  DeviceAnswer answer = fuzz::wire::take<DeviceAnswer>(*run.answer).value();
  if (answer.output) return std::move(*answer.output);
  if (answer.isUnsupported) throw ir::Unsupported(answer.problem);
  throw ir::Error(answer.problem);
}

} // namespace passproof::cli
