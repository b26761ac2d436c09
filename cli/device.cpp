#include "passproof/cli/device.h"

#include <sstream>

#include <fmt/core.h>

#include "passproof/fuzz/process/forked.h"
#include "passproof/fuzz/text.h"
#include "passproof/oracle/vulkan/device.h"

namespace passproof::cli {
namespace {

// How the answer of the driver's process starts. A message or the output follows.
constexpr std::string_view kDeviceOutput = "output ";
constexpr std::string_view kDeviceUnsupported = "unsupported ";
constexpr std::string_view kDeviceError = "error ";

/// Each buffer's key, its length and its words. A device leaves no bit undefined.
std::string packOutput(const oracle::Output& output) {
  std::ostringstream text;
  for (const auto& [key, words] : output) {
    text << key << ' ' << words.size() << ' ';
    for (const oracle::Word& word : words) text << word.bits << ' ';
  }
  return text.str();
}

oracle::Output unpackOutput(const std::string& packed) {
  std::istringstream text(packed);
  oracle::Output output;
  std::string key;
  for (std::size_t count = 0; text >> key >> count;) {
    output[key].resize(count);
    for (oracle::Word& word : output[key]) text >> word.bits;
  }
  return output;
}

} // namespace

oracle::Output runOnDevice(const std::string& name, std::span<const std::uint32_t> words,
                           const ir::Inst& entry, const oracle::Input& input, double seconds) {
  const auto work = [&] {
    try {
      oracle::vulkan::Device device(name);
      fmt::print(stderr, "device: {}\n", fuzz::printable(device.name()));
      return std::string(kDeviceOutput) + packOutput(device.run(words, entry, input, seconds));
    } catch (const oracle::vulkan::NoDevice& error) {
      return std::string(kDeviceUnsupported) + error.what();
    } catch (const ir::Unsupported& error) {
      return std::string(kDeviceUnsupported) + error.what();
    } catch (const std::exception& error) {
      return std::string(kDeviceError) + error.what();
    }
  };
  const fuzz::Forked run = fuzz::runForked(work, seconds);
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
  const std::string rest = run.answer->substr(run.answer->find(' ') + 1);
  if (run.answer->starts_with(kDeviceUnsupported)) throw ir::Unsupported(rest);
  if (run.answer->starts_with(kDeviceError)) throw ir::Error(rest);
  return unpackOutput(rest);
}

} // namespace passproof::cli
