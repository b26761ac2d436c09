#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "passproof/oracle/interpreter/emitter.h"

namespace passproof::oracle {

struct Label {
  std::uint32_t step = 0;
  /// 1 + the loop that the block is the header of.
  std::uint32_t loop = 0;
  bool isReached = false;
};

/// What is kept of a routine, so that its sites can be translated later.
struct Body {
  const Static* function = nullptr;
  std::vector<MatrixLayout> matrices;
  std::vector<Slot> slots;
  std::vector<Label> labels;
};

/// Gives each instance of a function its number in `Code::routines`. Routine 0 stands for none.
class Routines {
public:
  explicit Routines(Code& code) : code_(code) { add(nullptr, {}); }

  /// `matrices` has the layout behind each parameter, on which the steps depend.
  std::uint32_t routineFor(const Static& function, std::vector<MatrixLayout> matrices);
  std::uint32_t makeTwin(std::uint32_t routine);
  /// It never moves.
  Body& bodyOf(std::uint32_t routine) { return bodies_[routine]; }

private:
  std::uint32_t add(const Static* function, std::vector<MatrixLayout> matrices);

  Code& code_;
  std::deque<Body> bodies_;
  /// By `Static::index`.
  std::map<std::uint32_t, std::vector<std::uint32_t>> variants_;
};

} // namespace passproof::oracle
