#pragma once

#include "passproof/fuzz/languages/spirv/mutate/additions/host.h"
#include "passproof/ir/spirv/out/writer.h"
#include <algorithm>
#include <array>
#include <functional>
#include <set>

namespace passproof::oracle::tests::shared {

using fuzz::spirv_edits::Instruction;
using ir::spirv::Id;
using ir::spirv::word;

/// Makes one mistake of the kind that matters only among several invocations, or to a device that
/// believes a promise. The module is a generated one. The result may be invalid, or no different.
class SpirvMutator {
public:
  using Words = ir::spirv::Words;

  struct Kind {
    const char* name;
    void (SpirvMutator::*apply)();
  };

  static const auto& kinds() {
    static constexpr auto kAll = std::to_array<Kind>({
        {"delete a barrier", &SpirvMutator::deleteBarrier},
        {"move a barrier", &SpirvMutator::moveBarrier},
        {"change a scope", &SpirvMutator::changeScope},
        {"change semantics", &SpirvMutator::changeSemantics},
        {"change sharing", &SpirvMutator::changeSharing},
        {"split an atomic", &SpirvMutator::splitAtomic},
        {"move an access", &SpirvMutator::moveAccess},
        {"forward a load", &SpirvMutator::forwardLoad},
        {"speculate an access", &SpirvMutator::speculateAccess},
        {"widen a store", &SpirvMutator::widenStore},
        {"move a collective", &SpirvMutator::moveCollective},
        {"change a collective", &SpirvMutator::changeCollective},
        {"drop a decoration or mode", &SpirvMutator::dropSetting},
        {"add a promise", &SpirvMutator::addPromise},
    });
    return kAll;
  }

  static Words mutated(const Words& words, const Kind& kind, fuzz::ByteSource& source) {
    SpirvMutator mutator(words, source);
    (mutator.*kind.apply)();
    return mutator.module_.words();
  }

private:
  using Test = std::function<bool(const Instruction&)>;
  using Code = spv::Op;

  SpirvMutator(const Words& words, fuzz::ByteSource& source)
      : module_(words), source_(source), editor_(module_, source), host_(editor_, 0) {}

  static bool within(const Instruction& inst, Code first, Code last) {
    return inst.op >= first && inst.op <= last;
  }
  static bool isBarrier(const Instruction& inst) {
    return within(inst, Code::OpControlBarrier, Code::OpMemoryBarrier);
  }
  static bool isAtomic(const Instruction& inst) {
    return within(inst, Code::OpAtomicLoad, Code::OpAtomicXor);
  }
  static bool isCollective(const Instruction& inst) {
    return within(inst, Code::OpGroupNonUniformElect, Code::OpGroupNonUniformQuadSwap) ||
           within(inst, Code::OpDPdx, Code::OpFwidthCoarse) ||
           inst.is(Code::OpImageSampleImplicitLod);
  }
  static bool isMerge(const Instruction& inst) {
    return within(inst, Code::OpLoopMerge, Code::OpSelectionMerge);
  }

  /// A load or store of memory that other invocations can reach.
  [[nodiscard]] bool isShared(const Instruction& inst) const {
    using enum spv::StorageClass;
    if (!inst.is(Code::OpLoad) && !inst.is(Code::OpStore)) return false;
    const spv::StorageClass storage = editor_.storageOf(inst.operands[0]);
    return storage == Workgroup || storage == StorageBuffer || storage == Uniform ||
           storage == PhysicalStorageBuffer;
  }
  [[nodiscard]] bool isInWorkgroup(const Instruction& inst) const {
    return isShared(inst) && editor_.storageOf(inst.operands[0]) == spv::StorageClass::Workgroup;
  }
  /// Most accesses to buffers are to an invocation's own words, so workgroup memory comes first.
  Test sharedAccesses(Code only = Code::OpNop) {
    return [this, only, anywhere = source_.percent(35)](const Instruction& inst) {
      return (anywhere ? isShared(inst) : isInWorkgroup(inst)) &&
             (only == Code::OpNop || inst.is(only));
    };
  }
  /// Where the memory operands of a load or store start.
  static std::size_t maskAt(const Instruction& access) { return access.is(Code::OpStore) ? 2 : 1; }

  /// Stands at one of the instructions that pass the test. Null if there is none.
  Instruction* choose(const Test& test) {
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < module_.all.size(); ++index) {
      if (test(module_.all[index])) found.push_back(index);
    }
    if (found.empty()) return nullptr;
    editor_.visit(source_.pick(found));
    return &editor_.current();
  }

  /// The end of a block a little before the current one; 0 if there is none.
  std::size_t earlierBlockEnd() {
    std::size_t at = editor_.index();
    for (std::uint32_t blocks = source_.pick({1U, 1U, 1U, 2U, 3U}); blocks > 0 && at != 0;
         --blocks) {
      at = module_.enclosing(at, Code::OpLabel) - 1;
      if (!module_.all[at].isTerminator()) return 0;
    }
    return isMerge(module_.all[at - 1]) ? at - 1 : at;
  }

  /// Computes a value again at `place`, as far as it is defined after that.
  Id copyTo(std::size_t place, Id value) {
    const std::size_t index = module_.indexOf(value);
    if (index < place || !module_.isInFunction(index)) return value;
    Instruction copy = module_.all[index];
    if (copy.is(Code::OpPhi) || copy.is(Code::OpLabel)) return value;
    for (const std::size_t slot : copy.idSlots)
      copy.operands[slot] = copyTo(place, copy.operands[slot]);
    copy.result = module_.newId();
    module_.insert(place, copy);
    return copy.result;
  }

  /// Moves the current instruction up or down, in its block or to another.
  void move() {
    Instruction moved = editor_.current();
    std::size_t place = editor_.index();
    const std::uint32_t way = source_.below(4);
    const auto passesOne = [&](std::ptrdiff_t step) {
      // Only an access or a barrier is worth passing.
      do {
        place += step;
      } while (!isShared(module_.all[place]) && !isBarrier(module_.all[place]) &&
               !isAtomic(module_.all[place]) && !module_.all[place].is(Code::OpFunction) &&
               !module_.all[place].is(Code::OpFunctionEnd));
    };
    if (way == 0) {
      place = earlierBlockEnd();
    } else if (way == 1) {
      passesOne(-1);
    } else if (way == 2 && moved.result != 0) {
      const auto uses = [&](const Instruction& user) {
        return std::ranges::count(user.ids(), moved.result) != 0;
      };
      place = std::find_if(module_.all.begin() + static_cast<std::ptrdiff_t>(place),
                           module_.all.end(), uses) -
              module_.all.begin();
    } else {
      passesOne(1);
      ++place;
    }
    if (!module_.isInFunction(place)) return;
    for (const std::size_t slot : moved.idSlots) {
      if (place < editor_.index()) moved.operands[slot] = copyTo(place, moved.operands[slot]);
    }
    editor_.current().erased = true;
    module_.insert(place, moved);
  }

  void deleteBarrier() {
    Instruction* barrier = choose(isBarrier);
    if (barrier == nullptr) return;
    if (barrier->is(Code::OpMemoryBarrier) || source_.percent(70)) {
      barrier->erased = true;
    } else {
      editor_.become(Code::OpMemoryBarrier, {barrier->operands[1], barrier->operands[2]});
    }
  }

  void moveBarrier() {
    if (choose(isBarrier) != nullptr) move();
  }

  void changeScope() {
    Instruction* inst = choose([&](const Instruction& it) {
      const bool hasScope = isShared(it) && it.operands.size() > maskAt(it) + 1 &&
                            it.operands[maskAt(it)] > word(spv::MemoryAccessMask::Aligned);
      return isBarrier(it) || isAtomic(it) || hasScope;
    });
    if (inst == nullptr) return;
    std::size_t slot = isShared(*inst) ? inst->operands.size() - 1 : 1;
    if (inst->is(Code::OpMemoryBarrier) ||
        (inst->is(Code::OpControlBarrier) && source_.percent(50)))
      slot = 0;
    using enum spv::Scope;
    editor_.require(spv::Capability::GroupNonUniform);
    inst->operands[slot] = host_.constant(
        word(source_.pick({Subgroup, Subgroup, Workgroup, Invocation, Device, QueueFamily})));
  }

  void changeSemantics() {
    Instruction* inst = choose([](const Instruction& it) { return isBarrier(it) || isAtomic(it); });
    if (inst == nullptr) return;
    using enum spv::MemorySemanticsMask;
    const spv::MemorySemanticsMask order =
        source_.pick({AcquireRelease, AcquireRelease, Acquire, Release});
    const spv::MemorySemanticsMask memory = source_.pick(
        {WorkgroupMemory, UniformMemory, ImageMemory, WorkgroupMemory | UniformMemory});
    inst->operands[inst->is(Code::OpMemoryBarrier) ? 1 : 2] =
        host_.constant(source_.percent(20) ? 0 : word(order | memory));
  }

  void changeSharing() {
    Instruction* inst = choose([&](const Instruction& it) {
      if (it.is(Code::OpDecorate)) return it.operands[1] == word(spv::Decoration::Coherent);
      if (it.is(Code::OpMemoryModel)) return it.operands[1] == word(spv::MemoryModel::GLSL450);
      return isShared(it) && it.operands.size() > maskAt(it);
    });
    if (inst == nullptr) return;
    if (inst->is(Code::OpDecorate)) {
      inst->erased = true;
    } else if (inst->is(Code::OpMemoryModel)) {
      inst->operands[1] = word(spv::MemoryModel::Vulkan);
      host_.require(spv::Capability::VulkanMemoryModel, "SPV_KHR_vulkan_memory_model");
      editor_.require(spv::Capability::VulkanMemoryModelDeviceScope);
    } else {
      inst->operands.resize(maskAt(*inst));
      if (source_.percent(50))
        inst->operands.push_back(word(spv::MemoryAccessMask::NonPrivatePointer));
    }
  }

  void splitAtomic() {
    const Instruction* atomic = choose([](const Instruction& it) {
      return it.is(Code::OpAtomicIAdd) || it.is(Code::OpAtomicXor);
    });
    if (atomic == nullptr) return;
    const Instruction old = *atomic;
    editor_.become(Code::OpLoad, {old.operands[0]});
    editor_.writeBefore(editor_.index() + 1);
    const Code op = old.is(Code::OpAtomicIAdd) ? Code::OpIAdd : Code::OpBitwiseXor;
    editor_.add(Code::OpStore,
                {old.operands[0], editor_.emit(op, old.type, {old.result, old.operands[3]})});
  }

  void moveAccess() {
    const Test isImageOrAtomic = [](const Instruction& it) {
      return isAtomic(it) || within(it, Code::OpImageRead, Code::OpImageWrite);
    };
    if (choose(source_.percent(25) ? isImageOrAtomic : sharedAccesses()) != nullptr) move();
  }

  /// It takes the value of the last access to the same kind of memory.
  void forwardLoad() {
    const Instruction* load = choose(sharedAccesses(Code::OpLoad));
    if (load == nullptr) return;
    const Id pointerType = editor_.typeOf(load->operands[0]);
    for (std::size_t at = editor_.index() - 1; !module_.all[at].is(Code::OpFunction); --at) {
      const Instruction& earlier = module_.all[at];
      if (!isShared(earlier) || editor_.typeOf(earlier.operands[0]) != pointerType) continue;
      return editor_.become(Code::OpCopyObject,
                            {earlier.is(Code::OpLoad) ? earlier.result : earlier.operands[1]});
    }
  }

  /// Reads through `pointer`, and writes back what it read, as coherently as `model` does.
  void rewrite(Id pointer, const Instruction& model) {
    const Words operands(model.operands.begin() + 2, model.operands.end());
    Words read{pointer};
    read.insert(read.end(), operands.begin(), operands.end());
    const std::uint32_t available = word(spv::MemoryAccessMask::MakePointerAvailable);
    if (!operands.empty() && (read[1] & available) != 0)
      read[1] ^= available | word(spv::MemoryAccessMask::MakePointerVisible);
    Words written{pointer, editor_.emit(Code::OpLoad, editor_.pointeeOf(pointer), read)};
    written.insert(written.end(), operands.begin(), operands.end());
    editor_.add(Code::OpStore, written);
  }

  /// One invocation alone cannot tell: a load is only early, and a store leaves what was there.
  void speculateAccess() {
    const Instruction* access = choose(sharedAccesses());
    const std::size_t place = access != nullptr ? earlierBlockEnd() : 0;
    if (place == 0) return;
    Instruction copy = *access;
    copy.operands[0] = copyTo(place, copy.operands[0]);
    editor_.writeBefore(place);
    if (copy.is(Code::OpStore)) return rewrite(copy.operands[0], copy);
    editor_.become(Code::OpCopyObject, {editor_.emit(Code::OpLoad, copy.type, copy.operands)});
  }

  void widenStore() {
    const Instruction* store = choose(sharedAccesses(Code::OpStore));
    if (store == nullptr) return;
    const Instruction& chain = module_.definition(store->operands[0]);
    if (!chain.is(Code::OpAccessChain) || chain.operands.size() < 2) return;
    Words path = chain.operands;
    Id type = chain.type;
    if (source_.percent(40)) {
      path.back() = editor_.emit(Code::OpBitwiseXor, fuzz::spirv_edits::Number(),
                                 {path.back(), host_.constant(1)});
    } else {
      path.pop_back();
      Id whole = editor_.pointeeOf(path[0]);
      for (const Id step : std::span(path).subspan(1)) {
        whole = editor_.memberType(
            whole, word(editor_.lanesOf(step).value_or(fuzz::spirv_edits::Lanes{0}).front()));
      }
      if (!editor_.isData(whole)) return;
      type = editor_.pointerType(editor_.storageOf(path[0]), whole);
    }
    rewrite(editor_.emit(Code::OpAccessChain, type, path), *store);
  }

  void moveCollective() {
    if (choose(isCollective) != nullptr) move();
  }

  void changeCollective() {
    Instruction* inst = choose(isCollective);
    if (inst == nullptr) return;
    const std::uint32_t way = source_.below(3);
    if (way == 0) {
      editor_.become(Code::OpCopyObject, {inst->operands.back()});
    } else if (way == 1 &&
               within(*inst, Code::OpGroupNonUniformIAdd, Code::OpGroupNonUniformLogicalXor)) {
      inst->operands[1] = source_.below(3);
    } else {
      inst->op = static_cast<Code>(word(inst->op) + source_.pick({1U, ~0U}));
    }
  }

  void dropSetting() {
    using enum spv::Decoration;
    Instruction* setting = choose([](const Instruction& it) {
      if (it.is(Code::OpExecutionMode))
        return it.operands[1] != word(spv::ExecutionMode::LocalSize);
      const std::set kinds{Aliased,  AliasedPointer, NonUniform, Coherent,
                           Restrict, NonWritable,    NonReadable};
      return it.is(Code::OpDecorate) &&
             kinds.contains(static_cast<spv::Decoration>(it.operands[1]));
    });
    if (setting == nullptr) return;
    if (setting->operands[1] == word(AliasedPointer)) {
      setting->operands[1] = word(RestrictPointer);
    } else {
      setting->erased = true;
    }
  }

  void addPromise() {
    using enum spv::Decoration;
    const std::uint32_t way = source_.below(3);
    if (way == 0) {
      Instruction* function = choose([&](const Instruction& it) {
        return it.is(Code::OpFunction) && it.result != host_.main();
      });
      if (function == nullptr) return;
      function->operands[0] |=
          word(source_.pick({spv::FunctionControlMask::Pure, spv::FunctionControlMask::Const}));
    } else if (way == 1) {
      const Instruction* binding = choose([](const Instruction& it) {
        return it.is(Code::OpDecorate) && it.operands[1] == word(Binding);
      });
      host_.decorate(binding->operands[0], source_.pick({Restrict, NonWritable, NonReadable}));
    } else if (Instruction* access = choose(
                   [&](const Instruction& it) { return isShared(it) && !isInWorkgroup(it); })) {
      access->operands.resize(maskAt(*access));
      access->operands.insert(access->operands.end(),
                              {word(spv::MemoryAccessMask::Aligned), source_.pick({4U, 8U, 16U})});
    }
  }

  fuzz::spirv_edits::Module module_;
  fuzz::ByteSource& source_;
  fuzz::spirv_edits::Editor editor_;
  fuzz::spirv_edits::Host host_;
};

} // namespace passproof::oracle::tests::shared
