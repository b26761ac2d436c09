#pragma once

#include <memory>
#include <string>
#include <type_traits>

#define VK_NO_PROTOTYPES
#include <string_view>
#include <vector>
#include <vulkan/vulkan_core.h>

/// A Vulkan function of this context, by its name.
#define PASSPROOF_VK(context, name) (context).function<PFN_##name>(#name)

namespace passproof::oracle::vulkan {

/// Throws `ir::Error` unless `result` is success. `action` completes "Vulkan could not ...".
void check(VkResult result, const char* action);

template <typename Handle> using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

struct SubgroupSizes {
  /// What a pipeline gets that asks for none.
  std::uint32_t usual = 0;
  /// Those that a compute pipeline may require, in rising order.
  std::vector<std::uint32_t> onRequest;
  /// In a workgroup of a pipeline that requires one.
  std::uint32_t mostSubgroups = 0;
};

/// A Vulkan instance, and a device with every feature that it has and one compute queue.
class Context {
public:
  explicit Context(const std::string& wanted);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() = default;

  template <typename Function> Function function(const char* name) const {
    return reinterpret_cast<Function>(findFunction(name));
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
  [[nodiscard]] SubgroupSizes subgroupSizes() const;
  [[nodiscard]] VkDevice device() const { return device_.get(); }
  [[nodiscard]] std::uint32_t queueFamily() const { return queueFamily_; }
  /// One of the `allowed` memory types that the host can map.
  [[nodiscard]] std::uint32_t hostMemoryType(std::uint32_t allowed) const;

  /// Makes an object of the device, which `destroy` frees with its last owner.
  template <typename Handle, typename Info>
  Owned<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                        Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                     const Info& info, const char* action) const {
    Handle handle = VK_NULL_HANDLE;
    check(create(device(), &info, nullptr, &handle), action);
    return own(handle, destroy);
  }
  template <typename Handle>
  Owned<Handle> own(Handle handle,
                    void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
    return {handle, [this, destroy](Handle owned) {
              if (!isStuck_) destroy(device(), owned, nullptr);
            }};
  }

  /// Says that work on the device has not ended. Freeing anything would wait for it, or pull
  /// memory from under it, so from now on nothing is freed.
  void abandon() { isStuck_ = true; }
  [[nodiscard]] bool isStuck() const { return isStuck_; }

private:
  [[nodiscard]] PFN_vkVoidFunction findFunction(const char* name) const;
  void createInstance();
  bool choose(VkPhysicalDevice candidate, const std::string& wanted);
  [[nodiscard]] bool hasExtension(std::string_view name) const;
  void createDevice();

  bool isStuck_ = false;
  bool controlsSubgroupSize_ = false;
  PFN_vkGetInstanceProcAddr getFunction_ = nullptr;
  Owned<VkInstance> instance_;
  Owned<VkDevice> device_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  std::string name_;
  std::uint32_t queueFamily_ = 0;
};

} // namespace passproof::oracle::vulkan
