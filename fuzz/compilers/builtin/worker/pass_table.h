#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/passes/pass.h"

namespace passproof::fuzz {

/// The built-in passes and a user's own. One of those replaces a built-in pass of the same name.
class PassTable {
public:
  explicit PassTable(std::span<const passes::Pass> ownPasses = {});

  [[nodiscard]] const std::vector<passes::Pass>& passes() const { return passes_; }
  /// Throws `ir::Error` if there is none.
  [[nodiscard]] const passes::Pass& find(std::string_view name) const;

  /// An order in which each pass's needs are met. `below(n)` gives a number under `n`.
  [[nodiscard]] std::vector<std::string>
  randomOrder(const std::function<std::uint32_t(std::uint32_t)>& below) const;
  /// The order that an engine's bytes choose.
  [[nodiscard]] std::vector<std::string> orderFrom(std::string_view bytes) const;

private:
  std::vector<passes::Pass> passes_;
};

} // namespace passproof::fuzz
