#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::fuzz::generator {

/// A block that code may leave to, and how many slots it takes.
struct Exit {
  ir::Inst* block;
  std::size_t slots;
  /// The number of loops and switches around its own.
  std::size_t level;
};

/// What nested statements need to know of those around them: how many more may be written, where
/// they may leave to, and which of them are already decided.
class Flow {
public:
  using Step = std::function<void()>;
  /// The statements that the next nested scope starts with. If one of them opens a scope itself,
  /// the rest go in there.
  using Plan = std::vector<Step>;

  explicit Flow(std::uint32_t statements) : remaining_(statements) {}

  [[nodiscard]] bool hasRoom() const { return remaining_ > 0; }
  void spend(std::uint32_t statements);

  /// The number of loops and switches around this place.
  [[nodiscard]] std::size_t level() const { return level_; }
  /// Innermost last.
  [[nodiscard]] const std::vector<Exit>& exits() const { return exits_; }
  void openIf(const Exit& merge);
  void openLoopOrSwitch(const std::vector<Exit>& exits);
  void closeConstruct();

  /// Writes `construct`, and drops any part of the plan that it had no scope for.
  void withPlan(Plan plan, const Step& construct);
  void planFirst(Step step);
  [[nodiscard]] bool hasPlan() const { return !plan_.empty(); }
  void followPlan();

private:
  /// How things stood outside an open construct.
  struct Outside {
    std::size_t exits, level;
  };

  std::uint32_t remaining_;
  std::size_t level_ = 0;
  std::vector<Exit> exits_;
  std::vector<Outside> open_;
  Plan plan_;
};

} // namespace passproof::fuzz::generator
