#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/builtin/protocol/protocol.h"
#include "passproof/passes/pass.h"

namespace passproof::fuzz {

/// The built-in passes and a user's own. One of those replaces a built-in pass of the same name.
class PassTable {
public:
  explicit PassTable(std::span<const passes::Pass> ownPasses = {});

  /// Throws `ir::Error` if there is none.
  [[nodiscard]] const passes::Pass& find(std::string_view name) const;

  /// The passes, and then the pipelines.
  [[nodiscard]] std::vector<PassInfo> offered() const;

private:
  std::vector<passes::Pass> passes_;
  std::vector<std::string_view> own_;
};

} // namespace passproof::fuzz
