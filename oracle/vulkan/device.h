#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "passproof/ir/inst.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle::vulkan {

/// There is no Vulkan loader, or no device that runs Vulkan 1.1 compute shaders.
class NoDevice : public ir::Error {
public:
  using Error::Error;
};

inline constexpr double kPatienceSeconds = 60;

class Context;

/// Runs modules on a Vulkan device: a check that shares no arithmetic with the interpreter. Vulkan
/// is loaded when one is made, so nothing else needs it installed.
class Device {
public:
  /// Takes the first device whose name contains `wanted`. Throws `NoDevice`.
  explicit Device(const std::string& wanted = {});
  Device(Device&& other) noexcept;
  Device& operator=(Device&& other) noexcept;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const std::string& name() const;

  /// The size of its subgroups when an input asks for none.
  [[nodiscard]] std::uint32_t subgroupSize() const;

  /// Runs one invocation, or the workgroups of the input's `dispatch`, as `oracle::run` does.
  /// `words` are a valid module, and `entry` is one of its entry points as imported, or the one
  /// that it was emitted from. A device cannot tell what is undefined, so every word comes back
  /// with some value. Throws `ir::Error` if it fails, or if the dispatch takes over `seconds`.
  Output run(std::span<const std::uint32_t> words, const ir::Inst& entry, const Input& input,
             double seconds = kPatienceSeconds);

private:
  std::unique_ptr<Context> context_;
};

} // namespace passproof::oracle::vulkan
