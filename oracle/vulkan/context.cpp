#include "passproof/oracle/vulkan/context.h"

#include <vector>

#include <dlfcn.h>

#include <fmt/core.h>

#include "passproof/oracle/vulkan/device.h"
#include <algorithm>

namespace passproof::oracle::vulkan {
namespace {

constexpr const char* kAdvice = "on Debian, mesa-vulkan-drivers has a device that needs no GPU";

/// Calls one of Vulkan's functions that give a count first, and then that many things.
template <typename Thing, typename Function, typename Owner>
std::vector<Thing> enumerate(Function function, Owner owner) {
  std::uint32_t count = 0;
  function(owner, &count, nullptr);
  std::vector<Thing> things(count);
  function(owner, &count, things.data());
  things.resize(count);
  return things;
}

} // namespace

void check(VkResult result, const char* action) {
  if (result == VK_SUCCESS) return;
  throw ir::Error(
      fmt::format("Vulkan could not {} (VkResult {})", action, static_cast<int>(result)));
}

Context::Context(const std::string& wanted) {
  // It stays loaded: a driver may have threads and exit handlers of its own.
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) {
    getFunction_ =
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
  }
  if (getFunction_ == nullptr)
    throw NoDevice(fmt::format("libvulkan.so.1 cannot be loaded; {}", kAdvice));
  createInstance();
  for (VkPhysicalDevice candidate : enumerate<VkPhysicalDevice>(
           PASSPROOF_VK(*this, vkEnumeratePhysicalDevices), instance_.get())) {
    if (!choose(candidate, wanted)) continue;
    createDevice();
    return;
  }
  const std::string named = wanted.empty() ? "" : fmt::format(" with `{}` in its name", wanted);
  throw NoDevice(fmt::format("there is no Vulkan 1.1 compute device{}; {}", named, kAdvice));
}

PFN_vkVoidFunction Context::findFunction(const char* name) const {
  const PFN_vkVoidFunction found = getFunction_(instance_.get(), name);
  if (found == nullptr) throw NoDevice(fmt::format("this Vulkan has no {}", name));
  return found;
}

void Context::createInstance() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "passproof",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  if (PASSPROOF_VK(*this, vkCreateInstance)(&info, nullptr, &instance) != VK_SUCCESS) {
    throw NoDevice(fmt::format("no Vulkan driver could be started; {}", kAdvice));
  }
  instance_ = {instance, [this](VkInstance owned) {
                 const auto destroy = reinterpret_cast<PFN_vkDestroyInstance>(
                     getFunction_(owned, "vkDestroyInstance"));
                 if (!isStuck_) destroy(owned, nullptr);
               }};
}

bool Context::choose(VkPhysicalDevice candidate, const std::string& wanted) {
  physical_ = candidate;
  PASSPROOF_VK(*this, vkGetPhysicalDeviceProperties)(candidate, &properties_);
  name_ = properties_.deviceName;
  if (properties_.apiVersion < VK_API_VERSION_1_1 || name_.find(wanted) == std::string::npos)
    return false;
  const auto families = enumerate<VkQueueFamilyProperties>(
      PASSPROOF_VK(*this, vkGetPhysicalDeviceQueueFamilyProperties), candidate);
  for (queueFamily_ = 0; queueFamily_ < families.size(); ++queueFamily_) {
    if ((families[queueFamily_].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) return true;
  }
  return false;
}

bool Context::hasExtension(std::string_view name) const {
  const auto list = [this](VkPhysicalDevice device, std::uint32_t* count,
                           VkExtensionProperties* found) {
    PASSPROOF_VK(*this, vkEnumerateDeviceExtensionProperties)(device, nullptr, count, found);
  };
  return std::ranges::any_of(
      enumerate<VkExtensionProperties>(list, physical_),
      [&](const VkExtensionProperties& found) { return found.extensionName == name; });
}

void Context::createDevice() {
  // Among these is robustBufferAccess, so a program that runs off a buffer harms nothing.
  VkPhysicalDeviceVulkan13Features from13{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features from12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features from11{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &from12};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  if (properties_.apiVersion >= VK_API_VERSION_1_2) features.pNext = &from11;
  if (properties_.apiVersion >= VK_API_VERSION_1_3) from12.pNext = &from13;
  // Vulkan 1.3 has this among its own features.
  const char* const extension = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
  const bool needsExtension =
      properties_.apiVersion < VK_API_VERSION_1_3 && hasExtension(extension);
  VkPhysicalDeviceSubgroupSizeControlFeatures control{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
      .pNext = features.pNext};
  if (needsExtension) features.pNext = &control;
  PASSPROOF_VK(*this, vkGetPhysicalDeviceFeatures2)(physical_, &features);
  controlsSubgroupSize_ =
      from13.subgroupSizeControl == VK_TRUE || control.subgroupSizeControl == VK_TRUE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queueFamily_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = needsExtension ? 1U : 0U,
                                .ppEnabledExtensionNames = &extension};
  VkDevice device = VK_NULL_HANDLE;
  check(PASSPROOF_VK(*this, vkCreateDevice)(physical_, &info, nullptr, &device), "open the device");
  device_ = {device, [this, destroy = PASSPROOF_VK(*this, vkDestroyDevice)](VkDevice owned) {
               if (!isStuck_) destroy(owned, nullptr);
             }};
}

SubgroupSizes Context::subgroupSizes() const {
  VkPhysicalDeviceSubgroupSizeControlProperties control{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties subgroups{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
      .pNext = controlsSubgroupSize_ ? &control : nullptr};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &subgroups};
  PASSPROOF_VK(*this, vkGetPhysicalDeviceProperties2)(physical_, &all);

  SubgroupSizes sizes{.usual = subgroups.subgroupSize,
                      .mostSubgroups = control.maxComputeWorkgroupSubgroups};
  if ((control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) == 0) return sizes;
  for (std::uint32_t size = control.minSubgroupSize; size != 0 && size <= control.maxSubgroupSize;
       size *= 2) {
    sizes.onRequest.push_back(size);
  }
  return sizes;
}

std::uint32_t Context::hostMemoryType(std::uint32_t allowed) const {
  constexpr VkMemoryPropertyFlags kNeeded =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory{};
  PASSPROOF_VK(*this, vkGetPhysicalDeviceMemoryProperties)(physical_, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const bool isAllowed = ((allowed >> type) & 1U) != 0;
    if (isAllowed && (memory.memoryTypes[type].propertyFlags & kNeeded) == kNeeded) return type;
  }
  throw ir::Error("the Vulkan device has no memory that the host can map");
}

} // namespace passproof::oracle::vulkan
