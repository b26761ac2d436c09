#pragma once

#include <optional>

#include "passproof/oracle/vulkan/device.h"
#include "support.h"

// Null unless the program is linked with LeakSanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __lsan_disable();
extern "C" __attribute__((weak)) void __lsan_enable();
// NOLINTEND(bugprone-reserved-identifier)

namespace passproof::test {

/// Mesa's drivers keep memory from their start-up, which looks leaked once they are unloaded.
inline oracle::vulkan::Device openDevice(const std::string& wanted = {}) {
  if (__lsan_disable == nullptr) return oracle::vulkan::Device(wanted);
  __lsan_disable();
  const std::shared_ptr<void> resume(nullptr, [](void*) { __lsan_enable(); });
  return oracle::vulkan::Device(wanted);
}

/// Skips its tests, saying why, on a machine with no Vulkan device.
class OnDevice : public testing::Test {
protected:
  void SetUp() override {
    try {
      device_ = openDevice();
    } catch (const oracle::vulkan::NoDevice& error) {
      GTEST_SKIP() << error.what();
    }
  }

  oracle::vulkan::Device& device() { return *device_; }

  /// Whether the device, running `words`, gives every bit that the interpreter defines for
  /// `module`.
  testing::AssertionResult agrees(const ir::Module& module, const Words& words,
                                  const oracle::Input& input) {
    const ir::Inst& entry = *module.find("main");
    const oracle::RunResult expected = oracle::run(entry, input);
    if (expected.status != oracle::RunResult::Status::Finished)
      return testing::AssertionFailure() << expected.detail;
    const oracle::Output output = device().run(words, entry, input);
    for (const auto& [key, right] : expected.output) {
      for (std::size_t index = 0; index < right.size() && key != "effects"; ++index) {
        const std::uint32_t bits = output.at(key).at(index).bits;
        if ((bits & ~right[index].undefined) == right[index].bits) continue;
        return testing::AssertionFailure()
               << "word " << index << " of " << key << " is " << bits << " on " << device().name()
               << ", and " << right[index].bits << " in the interpreter";
      }
    }
    return testing::AssertionSuccess();
  }

private:
  std::optional<oracle::vulkan::Device> device_;
};

} // namespace passproof::test
