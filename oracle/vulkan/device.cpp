#include "passproof/oracle/vulkan/device.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/reader.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/statics/interface.h"
#include "passproof/oracle/vulkan/context.h"
#include "passproof/oracle/vulkan/isolate.h"
#include "passproof/oracle/vulkan/launch.h"

namespace passproof::oracle::vulkan {
namespace {

struct BoundBuffer {
  const Port* port;
  std::uint32_t set;
  VkDescriptorSetLayoutBinding binding;
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  std::span<std::uint32_t> words;
};

/// Everything that one run needs. Members are freed last to first.
class Dispatch {
public:
  Dispatch(Context& context, const Launch& launch) : context_(context), launch_(launch) {}

  void addPort(const Port& port, const Input& input);
  void createLayout();
  void createPipeline(const std::vector<std::uint32_t>& words, const std::string& entry);
  void submit(double seconds);
  [[nodiscard]] Output output() const;

private:
  void addBuffer(const Port& port, const std::vector<std::uint32_t>& words);
  void addSpec(const Port& port, const std::vector<std::uint32_t>& words);
  void bindBuffers(VkCommandBuffer commands);
  void record(VkCommandBuffer commands);

  Context& context_;
  Launch launch_;
  std::vector<std::uint32_t> push_;
  std::vector<std::uint32_t> specWords_;
  std::vector<VkSpecializationMapEntry> specs_;
  std::vector<BoundBuffer> buffers_;
  std::vector<Owned<VkDescriptorSetLayout>> ownedLayouts_;
  std::vector<VkDescriptorSetLayout> setLayouts_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
  Owned<VkDescriptorPool> descriptors_;
};

#define PASSPROOF_MAKE(kind, info, action)                                                         \
  context_.make(PASSPROOF_VK(context_, vkCreate##kind), PASSPROOF_VK(context_, vkDestroy##kind),   \
                info, action)

void Dispatch::addPort(const Port& port, const Input& input) {
  const auto given = input.find(port.key);
  std::vector<std::uint32_t> words;
  if (given != input.end()) words = given->second;
  if (words.size() < port.words) words.resize(port.words);
  if (port.key == "push") {
    push_.assign(words.begin(), words.begin() + port.words);
  } else if (port.kind == Port::Kind::Buffer) {
    addBuffer(port, words);
  } else if (port.kind == Port::Kind::Spec && given != input.end()) {
    addSpec(port, words);
  }
}

void Dispatch::addSpec(const Port& port, const std::vector<std::uint32_t>& words) {
  const ir::Inst& constant = *port.values.front();
  const unsigned width = ir::bitWidth(constant.type());
  specs_.push_back({.constantID = static_cast<std::uint32_t>(
                        ir::knownBits(*constant.decoration(ir::Op::SpecId)->operand(0))),
                    .offset = static_cast<std::uint32_t>(specWords_.size() * 4),
                    .size = width == 1 ? sizeof(VkBool32) : width / 8});
  specWords_.insert(specWords_.end(), words.begin(), words.end());
}

void Dispatch::addBuffer(const Port& port, const std::vector<std::uint32_t>& words) {
  const ir::Inst& global = *port.values.front();
  const auto place = [&](std::size_t index) {
    return static_cast<std::uint32_t>(
        ir::knownBits(*global.decoration(ir::Op::Binding)->operand(index)));
  };
  const bool isUniform = ir::spaceOf(global.type()) == ir::Space::Uniform;
  BoundBuffer bound{.port = &port,
                    .set = place(0),
                    .binding = {.binding = place(1),
                                .descriptorType = isUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                            : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                .descriptorCount = 1,
                                .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT}};
  if (bound.set >= context_.properties().limits.maxBoundDescriptorSets) {
    throw ir::Error(fmt::format("{} has no descriptor set {}", context_.name(), bound.set));
  }
  // Vulkan has no empty buffer, but one byte holds no word either.
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = std::max<VkDeviceSize>(words.size() * 4, 1),
                                .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  bound.buffer = PASSPROOF_MAKE(Buffer, info, "make a buffer");

  VkMemoryRequirements needs{};
  PASSPROOF_VK(context_, vkGetBufferMemoryRequirements)(context_.device(), bound.buffer.get(),
                                                        &needs);
  const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = needs.size,
                                        .memoryTypeIndex =
                                            context_.hostMemoryType(needs.memoryTypeBits)};
  bound.memory = context_.make(PASSPROOF_VK(context_, vkAllocateMemory),
                               PASSPROOF_VK(context_, vkFreeMemory), allocation, "allocate memory");
  check(PASSPROOF_VK(context_, vkBindBufferMemory)(context_.device(), bound.buffer.get(),
                                                   bound.memory.get(), 0),
        "bind memory");
  void* mapped = nullptr;
  check(PASSPROOF_VK(context_, vkMapMemory)(context_.device(), bound.memory.get(), 0, VK_WHOLE_SIZE,
                                            0, &mapped),
        "map memory");
  bound.words = {static_cast<std::uint32_t*>(mapped), words.size()};
  std::copy(words.begin(), words.end(), bound.words.begin());
  buffers_.push_back(std::move(bound));
}

void Dispatch::createLayout() {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const BoundBuffer& bound : buffers_) {
    if (sets.size() <= bound.set) sets.resize(bound.set + 1);
    sets[bound.set].push_back(bound.binding);
  }
  for (const std::vector<VkDescriptorSetLayoutBinding>& bindings : sets) {
    const VkDescriptorSetLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<std::uint32_t>(bindings.size()),
        .pBindings = bindings.data()};
    setLayouts_.push_back(
        ownedLayouts_
            .emplace_back(PASSPROOF_MAKE(DescriptorSetLayout, info, "lay out a descriptor set"))
            .get());
  }
  const VkPushConstantRange range{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .size = static_cast<std::uint32_t>(push_.size() * 4)};
  if (range.size > context_.properties().limits.maxPushConstantsSize) {
    throw ir::Error(
        fmt::format("{} has no room for {} bytes of push constants", context_.name(), range.size));
  }
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount =
                                            static_cast<std::uint32_t>(setLayouts_.size()),
                                        .pSetLayouts = setLayouts_.data(),
                                        .pushConstantRangeCount = push_.empty() ? 0U : 1U,
                                        .pPushConstantRanges = &range};
  layout_ = PASSPROOF_MAKE(PipelineLayout, info, "lay out the pipeline");
}

void Dispatch::createPipeline(const std::vector<std::uint32_t>& words, const std::string& entry) {
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = words.size() * 4,
                                      .pCode = words.data()};
  const Owned<VkShaderModule> shader = PASSPROOF_MAKE(ShaderModule, code, "load the module");
  const VkSpecializationInfo specialization{.mapEntryCount =
                                                static_cast<std::uint32_t>(specs_.size()),
                                            .pMapEntries = specs_.data(),
                                            .dataSize = specWords_.size() * 4,
                                            .pData = specWords_.data()};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = launch_.subgroupSize.value_or(0)};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = launch_.subgroupSize ? &subgroups : nullptr,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = entry.c_str(),
                .pSpecializationInfo = &specialization},
      .layout = layout_.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(PASSPROOF_VK(context_, vkCreateComputePipelines)(context_.device(), VK_NULL_HANDLE, 1,
                                                         &info, nullptr, &pipeline),
        "compile the module");
  pipeline_ = context_.own(pipeline, PASSPROOF_VK(context_, vkDestroyPipeline));
}

void Dispatch::bindBuffers(VkCommandBuffer commands) {
  const auto setCount = static_cast<std::uint32_t>(setLayouts_.size());
  const auto bufferCount = static_cast<std::uint32_t>(buffers_.size());
  const std::array<VkDescriptorPoolSize, 2> sizes{
      {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bufferCount},
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, bufferCount}}};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = setCount,
                                        .poolSizeCount = sizes.size(),
                                        .pPoolSizes = sizes.data()};
  descriptors_ = PASSPROOF_MAKE(DescriptorPool, pool, "make a descriptor pool");
  const VkDescriptorSetAllocateInfo allocation{.sType =
                                                   VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = descriptors_.get(),
                                               .descriptorSetCount = setCount,
                                               .pSetLayouts = setLayouts_.data()};
  std::vector<VkDescriptorSet> sets(setCount);
  check(
      PASSPROOF_VK(context_, vkAllocateDescriptorSets)(context_.device(), &allocation, sets.data()),
      "allocate descriptor sets");
  for (const BoundBuffer& bound : buffers_) {
    const VkDescriptorBufferInfo buffer{.buffer = bound.buffer.get(), .range = VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets[bound.set],
                                     .dstBinding = bound.binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = bound.binding.descriptorType,
                                     .pBufferInfo = &buffer};
    PASSPROOF_VK(context_, vkUpdateDescriptorSets)(context_.device(), 1, &write, 0, nullptr);
  }
  PASSPROOF_VK(context_, vkCmdBindDescriptorSets)(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                                  layout_.get(), 0, setCount, sets.data(), 0,
                                                  nullptr);
}

void Dispatch::record(VkCommandBuffer commands) {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(PASSPROOF_VK(context_, vkBeginCommandBuffer)(commands, &begin), "record commands");
  PASSPROOF_VK(context_, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                            pipeline_.get());
  if (!buffers_.empty()) bindBuffers(commands);
  if (!push_.empty()) {
    const auto size = static_cast<std::uint32_t>(push_.size() * 4);
    PASSPROOF_VK(context_, vkCmdPushConstants)(commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT,
                                               0, size, push_.data());
  }
  const auto [x, y, z] = launch_.workgroups.value_or(std::array{1U, 1U, 1U});
  PASSPROOF_VK(context_, vkCmdDispatch)(commands, x, y, z);
  const VkMemoryBarrier toHost{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  PASSPROOF_VK(context_, vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                               VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0,
                                               nullptr, 0, nullptr);
  check(PASSPROOF_VK(context_, vkEndCommandBuffer)(commands), "record commands");
}

void Dispatch::submit(double seconds) {
  const VkCommandPoolCreateInfo poolInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = context_.queueFamily()};
  const Owned<VkCommandPool> pool = PASSPROOF_MAKE(CommandPool, poolInfo, "make a command pool");
  const VkCommandBufferAllocateInfo allocation{.sType =
                                                   VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool.get(),
                                               .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(PASSPROOF_VK(context_, vkAllocateCommandBuffers)(context_.device(), &allocation, &commands),
        "allocate a command buffer");
  record(commands);

  const VkFenceCreateInfo fenceInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  const Owned<VkFence> ownedFence = PASSPROOF_MAKE(Fence, fenceInfo, "make a fence");
  VkFence fence = ownedFence.get();
  VkQueue queue = VK_NULL_HANDLE;
  PASSPROOF_VK(context_, vkGetDeviceQueue)(context_.device(), context_.queueFamily(), 0, &queue);
  const VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  check(PASSPROOF_VK(context_, vkQueueSubmit)(queue, 1, &work, fence), "start the run");
  const VkResult result = PASSPROOF_VK(context_, vkWaitForFences)(
      context_.device(), 1, &fence, VK_TRUE, static_cast<std::uint64_t>(seconds * 1e9));
  if (result == VK_TIMEOUT) {
    context_.abandon();
    throw ir::Error(fmt::format("the run on {} did not end in {:g} s", context_.name(), seconds));
  }
  check(result, "finish the run");
}

#undef PASSPROOF_MAKE

Output Dispatch::output() const {
  Output output;
  for (const BoundBuffer& bound : buffers_) {
    if (!bound.port->writable) continue;
    std::vector<Word>& words = output[bound.port->key];
    for (const std::uint32_t bits : bound.words) words.push_back({.bits = bits});
  }
  return output;
}

/// A driver does not check what it is given, so anything that is left unbound could crash it.
void requireOnlyPlainBuffers(std::span<const std::uint32_t> words, const Interface& interface) {
  const auto refuse = [](const std::string& what) {
    throw ir::Unsupported("a device runs only compute shaders on single buffers, not " + what);
  };
  for (const auto& [subject, text] : interface.contracts) {
    if (subject == "stage" && !text.starts_with("compute")) refuse("this stage: " + text);
    if (text.find("descriptor") != std::string::npos || text.find("array") != std::string::npos) {
      refuse(fmt::format("binding {}: {}", subject, text));
    }
  }
  for (const ir::spirv::Instruction& instruction : ir::spirv::readInstructions(words)) {
    if (instruction.is(spv::Op::OpTypePointer) && static_cast<spv::StorageClass>(instruction[0]) ==
                                                      spv::StorageClass::PhysicalStorageBuffer) {
      refuse("physical pointers");
    }
  }
}

} // namespace

Device::Device(const std::string& wanted) : context_(std::make_unique<Context>(wanted)) {}
Device::Device(Device&& other) noexcept = default;
Device& Device::operator=(Device&& other) noexcept = default;
Device::~Device() = default;

const std::string& Device::name() const {
  return context_->name();
}

std::uint32_t Device::subgroupSize() const {
  return context_->subgroupSizes().usual;
}

Output Device::run(std::span<const std::uint32_t> words, const ir::Inst& entry, const Input& input,
                   double seconds) {
  if (context_->isStuck()) throw ir::Error(name() + " is still busy with a run that did not end");
  if (entry.decoration(ir::Op::EntryPoint) == nullptr) {
    throw ir::Unsupported("a device runs only entry points, and `" + entry.name() + "` is none");
  }
  Statics statics(entry.module());
  statics.setSpecValues(specValuesOf(input));
  const Interface interface = interfaceOf(entry, statics);
  requireOnlyPlainBuffers(words, interface);

  const Launch launch = launchFor(*context_, input, interface.workgroupSize);
  Dispatch dispatch(*context_, launch);
  for (const Port& port : interface.ports) dispatch.addPort(port, input);
  dispatch.createLayout();
  dispatch.createPipeline(launch.workgroups ? std::vector(words.begin(), words.end())
                                            : isolateInvocation(words, input),
                          entry.name());
  dispatch.submit(seconds);
  return dispatch.output();
}

} // namespace passproof::oracle::vulkan
