#include "passproof/oracle/interpreter/crowd/launch.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/format.h>

#include "passproof/ir/error.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/scalar.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

using WordList = std::vector<std::uint32_t>;

constexpr std::uint64_t kLargestWorkgroup = 1U << 12U;
constexpr std::uint64_t kMostInvocations = 1U << 20U;
/// So that one word can say which were discarded.
constexpr std::size_t kMostPrimitives = 8;
constexpr std::uint32_t kMostSamples = 16;
constexpr std::uint32_t kUsualSubgroup = 32;

template <std::size_t kSize> WordList listOf(const std::array<std::uint32_t, kSize>& words) {
  return {words.begin(), words.end()};
}

} // namespace

LaneMask lanesBetween(std::uint32_t first, std::uint32_t end) {
  LaneMask mask{};
  for (std::uint32_t word = 0; word < mask.size(); ++word) {
    const auto below = [word](std::uint32_t lane) {
      return ir::lowMask(std::clamp(lane, 32 * word, 32 * word + 32) - 32 * word);
    };
    mask.at(word) = static_cast<std::uint32_t>(below(end) & ~below(first));
  }
  return mask;
}

Launch::Launch(const Interface& interface, const Input& input) : input_(&input) {
  subgroupSize_ = wordOr(input, kSubgroupSizeKey, 0, kUsualSubgroup);
  if (!std::has_single_bit(subgroupSize_) || subgroupSize_ > kLargestSubgroup) {
    throw ir::Error(fmt::format("a subgroup size is a power of two up to {}, not {}",
                                kLargestSubgroup, subgroupSize_));
  }
  if (input.contains(kDispatchKey)) {
    planDispatch(interface);
  } else if (input.contains(kDrawKey)) {
    planDraw(interface);
  } else {
    subgroupSize_ =
        std::clamp(wordOr(input, "builtin.SubgroupSize", 0, subgroupSize_), 1U, kLargestSubgroup);
    firstLane_ = wordOr(input, "builtin.SubgroupLocalInvocationId", 0, 0) % subgroupSize_;
  }
}

void Launch::planDispatch(const Interface& interface) {
  if (!interface.hasWorkgroups())
    throw ir::Error("only a shader with workgroups can be dispatched");
  sharesWrites_ = interface.says("stage", ir::outside::kControlStage);
  kind_ = Kind::Dispatch;
  size_ = interface.workgroupSize;
  if (std::ranges::max(size_) > kLargestWorkgroup || interface.invocations() > kLargestWorkgroup) {
    throw ir::Unsupported(fmt::format("a workgroup of over {} invocations", kLargestWorkgroup));
  }
  std::uint64_t total = groupSize_ = static_cast<std::uint32_t>(interface.invocations());
  for (std::size_t axis = 0; axis < groups_.size(); ++axis) {
    groups_.at(axis) = wordOr(*input_, kDispatchKey, axis, 1);
    firstGroup_.at(axis) = wordOr(*input_, kFirstGroupKey, axis, 0);
    total *= groups_.at(axis);
    if (total == 0 || total > kMostInvocations) {
      throw ir::Error(fmt::format("a dispatch has from 1 to {} invocations", kMostInvocations));
    }
  }
  hasSquareQuads_ = (interface.says("stage", "DerivativeGroupQuadsNV") ||
                     interface.says("stage", "DerivativeGroupQuadsKHR")) &&
                    size_[0] % 2 == 0 && size_[1] % 2 == 0;
  // Derivatives tie quads to local ids.
  if (wordOr(*input_, kScatteredKey, 0, 0) == 0 || hasSquareQuads_ ||
      interface.says("stage", "DerivativeGroupLinearNV") ||
      interface.says("stage", "DerivativeGroupLinearKHR"))
    return;
  stride_ = 3;
  while (std::gcd(stride_, groupSize_) != 1) ++stride_;
}

void Launch::planDraw(const Interface& interface) {
  if (interface.hasWorkgroups()) throw ir::Error("a shader with workgroups cannot be drawn");
  const std::size_t primitives = input_->at(kDrawKey).size();
  if (primitives == 0 || primitives > kMostPrimitives) {
    throw ir::Error(fmt::format("a draw has from 1 to {} vertices or quads", kMostPrimitives));
  }
  kind_ = interface.says("stage", "fragment") ? Kind::Quads : Kind::Vertices;
  if (interface.contracts.at(ir::outside::kShadingSubject) == ir::outside::kPerSample) {
    samples_ = std::clamp(wordOr(*input_, kSamplesKey, 0, 1), 1U, kMostSamples);
  }
  groupSize_ =
      static_cast<std::uint32_t>(primitives) * samples_ * (kind_ == Kind::Quads ? kQuadSize : 1);
  if (kind_ == Kind::Quads) subgroupSize_ = std::max(subgroupSize_, kQuadSize);
}

std::uint32_t Launch::primitiveOf(std::uint32_t invocation) const {
  return invocation % shown() / (kind_ == Kind::Quads ? kQuadSize : 1);
}

bool Launch::isHelper(std::uint32_t invocation) const {
  return kind_ == Kind::Quads &&
         (wordOr(*input_, kDrawKey, primitiveOf(invocation), 0) >> invocation % kQuadSize & 1U) !=
             0;
}

Launch::Triple Launch::localIdOf(std::uint32_t invocation) const {
  const std::uint32_t place = (invocation * stride_ + stride_ - 1) % groupSize_;
  const std::uint32_t inLayer = place % (size_[0] * size_[1]);
  const std::uint32_t layer = place / (size_[0] * size_[1]);
  if (!hasSquareQuads_) return {inLayer % size_[0], inLayer / size_[0], layer};
  const std::uint32_t quad = inLayer / kQuadSize;
  const std::uint32_t inRow = size_[0] / 2;
  return {2 * (quad % inRow) + place % 2, 2 * (quad / inRow) + place / 2 % 2, layer};
}

std::optional<WordList> Launch::idOf(std::string_view name, std::uint32_t invocation) const {
  const Triple local = localIdOf(invocation);
  if (name == "LocalInvocationId") return listOf(local);
  if (name == "LocalInvocationIndex")
    return WordList{local[0] + size_[0] * (local[1] + size_[1] * local[2])};
  if (name == "WorkgroupSize") return listOf(size_);
  const bool isGlobal = name == "GlobalInvocationId";
  if (!isGlobal && name != "WorkgroupId" && name != "NumWorkgroups") return std::nullopt;
  WordList words;
  std::uint32_t rest = groupOf(invocation);
  for (std::size_t axis = 0; axis < groups_.size(); ++axis) {
    const std::uint32_t group =
        firstGroup_.at(axis) +
        (name == "NumWorkgroups" ? groups_.at(axis) : rest % groups_.at(axis));
    words.push_back(isGlobal ? group * size_.at(axis) + local.at(axis) : group);
    rest /= groups_.at(axis);
  }
  return words;
}

std::optional<WordList> Launch::subgroupIdOf(std::string_view name,
                                             std::uint32_t invocation) const {
  const std::uint32_t lane = laneOf(invocation);
  if (name == "SubgroupSize") return WordList{subgroupSize_};
  if (name == "SubgroupLocalInvocationId") return WordList{lane};
  if (name == "SubgroupId") return WordList{subgroupOf(invocation)};
  if (name == "NumSubgroups") return WordList{(groupSize_ + subgroupSize_ - 1) / subgroupSize_};
  if (name == "SubgroupEqMask") return listOf(lanesBetween(lane, lane + 1));
  if (name == "SubgroupLtMask") return listOf(lanesBetween(0, lane));
  if (name == "SubgroupLeMask") return listOf(lanesBetween(0, lane + 1));
  if (name == "SubgroupGtMask") return listOf(lanesBetween(lane + 1, subgroupSize_));
  if (name == "SubgroupGeMask") return listOf(lanesBetween(lane, subgroupSize_));
  return std::nullopt;
}

/// A step is a 32-bit float, and so is the word that it is added to.
WordList Launch::interpolated(const Port& port, std::uint32_t invocation) const {
  const std::uint32_t primitive = primitiveOf(invocation);
  const std::string next = kNextPrefix + port.key;
  const std::string& key = primitive != 0 && input_->contains(next) ? next : port.key;
  WordList words(port.words);
  for (std::size_t index = 0; index < words.size(); ++index)
    words[index] = wordOr(*input_, key, index, 0);
  const auto add = [&](std::size_t index, double step) {
    if (step == 0 || index >= words.size()) return;
    words[index] =
        static_cast<std::uint32_t>(ir::floatToBits(ir::floatFromBits(words[index], 32) + step, 32));
  };
  if (kind_ != Kind::Quads) return words;
  const std::uint32_t across = invocation % 2;
  const std::uint32_t down = invocation / 2 % 2;
  if (port.key == "builtin.FragCoord") {
    add(0, across + 2 * primitive);
    add(1, down);
    return words;
  }
  for (std::size_t index = 0; index < words.size(); ++index) {
    const auto stepOf = [&](const char* prefix) {
      return ir::floatFromBits(wordOr(*input_, prefix + port.key, index, 0), 32);
    };
    add(index, (across != 0 ? stepOf(kAcrossPrefix) : 0) + (down != 0 ? stepOf(kDownPrefix) : 0));
  }
  return words;
}

std::optional<WordList> Launch::wordsOf(const Port& port, std::uint32_t invocation) const {
  constexpr std::string_view kBuiltin = "builtin.";
  if (kind_ == Kind::Solo || port.kind != Port::Kind::Builtin) return std::nullopt;
  const std::string_view name =
      port.key.starts_with(kBuiltin) ? std::string_view(port.key).substr(kBuiltin.size()) : "";
  if (auto words = subgroupIdOf(name, invocation)) return words;
  if (kind_ == Kind::Dispatch) return idOf(name, invocation);
  if (name == "HelperInvocation") return WordList{isHelper(invocation) ? 1U : 0U};
  if (name == "SampleId" && samples_ > 1) return WordList{invocation / shown()};
  if (name == "SampleMask" && samples_ > 1) return WordList{1U << invocation / shown()};
  if (name == "VertexIndex" || name == ir::outside::kRecordIndex)
    return WordList{wordOr(*input_, port.key, 0, 0) + invocation};
  return interpolated(port, invocation);
}

std::string Launch::describe(std::uint32_t invocation) const {
  switch (kind_) {
  case Kind::Solo: return "the invocation";
  case Kind::Vertices: return fmt::format("vertex {}", invocation);
  case Kind::Quads:
    return fmt::format("fragment {} of quad {}", invocation % kQuadSize, invocation / kQuadSize);
  case Kind::Dispatch: break;
  }
  return fmt::format("invocation {} of workgroup {}",
                     idOf("LocalInvocationIndex", invocation)->front(), groupOf(invocation));
}

} // namespace passproof::oracle
