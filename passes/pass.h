#pragma once

#include <cstdint>
#include <string_view>

#include "passproof/ir/module.h"

namespace passproof::passes {

/// A pass says whether it changed anything, and that is checked.
enum class Changed : std::uint8_t { No, Yes };

constexpr Changed changedIf(bool condition) {
  return condition ? Changed::Yes : Changed::No;
}

constexpr Changed& operator|=(Changed& changed, Changed other) {
  if (other == Changed::Yes) changed = Changed::Yes;
  return changed;
}

/// A property of a module that a pass can need or bring about.
enum Form : std::uint8_t {
  AnyForm = 0,
  /// `specialize` has run. This one only orders passes and is never checked: inlining can turn a
  /// run-time argument into a known one, so a pass that needs it must cope with leftovers.
  Specialized = 1U << 0U,
  /// No generics or existentials are left, and run-time tables hide their conforming type, so no
  /// type depends on a run-time value. COM interfaces aside.
  NoExistentials = 1U << 1U,
  /// Run-time table values have become ids. COM interfaces aside.
  NoTableValues = 1U << 2U,
};

struct Pass {
  std::string_view name;
  std::string_view help;
  Changed (*run)(ir::Module&);
  /// Sets of `Form`. No pass undoes a form.
  unsigned needs = AnyForm;
  unsigned gives = AnyForm;
};

} // namespace passproof::passes
