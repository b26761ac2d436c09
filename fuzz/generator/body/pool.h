#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/inst.h"

namespace passproof::fuzz::generator {

/// The values and pointers that are in scope, for later statements to pick from.
class Pool {
public:
  struct Value {
    ir::Inst* inst;
    /// Resolved.
    ir::Inst* type;
    /// For a call, what it would cost to repeat.
    std::uint32_t cost = 0;
    /// For an integer: it is known to be less than this length.
    ir::Inst* below = nullptr;
  };
  struct Mark {
    std::size_t values, pointers;
  };

  explicit Pool(ByteSource& source) : source_(source) {}

  /// Returns `value`.
  ir::Inst* add(ir::Inst* value, std::uint32_t cost = 0);
  /// A loop's counter. `below` is null if it cannot serve as an index.
  void addCounter(ir::Inst* counter, ir::Inst* below);
  void addPointer(ir::Inst* pointer) { pointers_.push_back(pointer); }

  [[nodiscard]] const std::vector<Value>& values() const { return values_; }
  [[nodiscard]] const std::vector<ir::Inst*>& pointers() const { return pointers_; }
  /// Whether there is a value of this resolved type.
  [[nodiscard]] bool holds(const ir::Inst* type) const;

  /// A value whose type fits. Prefers those that are unused, then recent ones. Null if none fits.
  template <typename Predicate> ir::Inst* pickWhere(const Predicate& fits);
  ir::Inst* pick(ir::Inst* type);

  [[nodiscard]] Mark mark() const { return {values_.size(), pointers_.size()}; }
  void forget(const Mark& mark);

private:
  ByteSource& source_;
  std::vector<Value> values_;
  std::vector<ir::Inst*> pointers_;
};

template <typename Predicate> ir::Inst* Pool::pickWhere(const Predicate& fits) {
  constexpr std::size_t kRecent = 6;
  std::vector<ir::Inst*> found;
  for (auto value = values_.rbegin(); value != values_.rend() && found.size() < kRecent; ++value) {
    if (fits(value->type)) found.push_back(value->inst);
  }
  if (found.empty()) return nullptr;
  for (ir::Inst* value : found) {
    if (value->uses().empty() && source_.percent(70)) return value;
  }
  return source_.pick(found);
}

} // namespace passproof::fuzz::generator
