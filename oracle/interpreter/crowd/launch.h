#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "passproof/oracle/statics/interface.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

inline constexpr std::uint32_t kQuadSize = 4;
inline constexpr std::uint32_t kLargestSubgroup = 128;

/// One bit for each lane of a subgroup, as SPIR-V's four words.
using LaneMask = std::array<std::uint32_t, 4>;
LaneMask lanesBetween(std::uint32_t first, std::uint32_t end);

/// Which invocations an input runs, and what each is told of itself.
///
/// Invocations are numbered from 0, a workgroup at a time. Within one they fill subgroups in that
/// order, and each four are a quad. All those of a draw count as one workgroup.
class Launch {
public:
  Launch() = default;
  /// Throws `ir::Error` for keys that do not fit the stage, or that ask for too much.
  Launch(const Interface& interface, const Input& input);

  [[nodiscard]] bool isSolo() const { return kind_ == Kind::Solo; }
  [[nodiscard]] std::uint32_t groupSize() const { return groupSize_; }
  [[nodiscard]] std::uint32_t groupCount() const { return groups_[0] * groups_[1] * groups_[2]; }
  [[nodiscard]] std::uint32_t subgroupSize() const { return subgroupSize_; }
  /// How many invocations, from the first, have stage outputs that are kept.
  [[nodiscard]] std::uint32_t shown() const {
    return kind_ == Kind::Dispatch ? 1 : groupSize_ / samples_;
  }
  /// Whether several invocations may write one value to an output, as those of a patch may.
  [[nodiscard]] bool sharesWrites() const { return sharesWrites_; }

  [[nodiscard]] std::uint32_t groupOf(std::uint32_t invocation) const {
    return invocation / groupSize_;
  }
  /// Within its workgroup.
  [[nodiscard]] std::uint32_t subgroupOf(std::uint32_t invocation) const {
    return invocation % groupSize_ / subgroupSize_;
  }
  [[nodiscard]] std::uint32_t laneOf(std::uint32_t invocation) const {
    return firstLane_ + invocation % groupSize_ % subgroupSize_;
  }
  [[nodiscard]] bool isHelper(std::uint32_t invocation) const;
  /// The words of a stage input, unless they are just those of the input.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> wordsOf(const Port& port,
                                                                  std::uint32_t invocation) const;
  /// For people, such as `invocation 3 of workgroup 0`.
  [[nodiscard]] std::string describe(std::uint32_t invocation) const;

private:
  enum class Kind : std::uint8_t { Solo, Dispatch, Vertices, Quads };
  using Triple = std::array<std::uint32_t, 3>;

  void planDispatch(const Interface& interface);
  void planDraw(const Interface& interface);
  [[nodiscard]] Triple localIdOf(std::uint32_t invocation) const;
  [[nodiscard]] std::uint32_t primitiveOf(std::uint32_t invocation) const;
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> idOf(std::string_view name,
                                                               std::uint32_t invocation) const;
  [[nodiscard]] std::optional<std::vector<std::uint32_t>>
  subgroupIdOf(std::string_view name, std::uint32_t invocation) const;
  [[nodiscard]] std::vector<std::uint32_t> interpolated(const Port& port,
                                                        std::uint32_t invocation) const;

  const Input* input_ = nullptr;
  Kind kind_ = Kind::Solo;
  bool sharesWrites_ = false;
  Triple size_ = {1, 1, 1};
  Triple groups_ = {1, 1, 1};
  Triple firstGroup_ = {0, 0, 0};
  std::uint32_t groupSize_ = 1;
  std::uint32_t subgroupSize_ = 1;
  /// How far apart the local indices of two neighbours in a subgroup are.
  std::uint32_t stride_ = 1;
  /// Of a lone invocation.
  std::uint32_t firstLane_ = 0;
  std::uint32_t samples_ = 1;
  /// Whether a quad is two by two local ids, and not four in a row.
  bool hasSquareQuads_ = false;
};

} // namespace passproof::oracle
