#pragma once

#include <optional>
#include <set>
#include <string>

#include "passproof/fuzz/languages/program.h"

namespace passproof::fuzz {

using WordSet = std::set<std::string>;

/// What a pass did to a program, without what the program holds only by chance. For a reduced
/// program, this is what tells two mistakes in one pass apart.
struct Rewrite {
  /// The most telling of the operations that it took out or changed. Where that cannot be seen, the
  /// most telling of those that it was given.
  WordSet from;
  /// The arithmetic that it brought in.
  WordSet to;
  /// What else the mistake seems to need, since reducing did not remove it: `constants` for a fold,
  /// and for a rewrite of more than arithmetic such things as `loop` and `private`.
  WordSet needs;
  /// What may be chance, since reducing cannot change it: how the types of `from` differ from
  /// 32-bit scalars, and whether there is a `local` variable.
  WordSet circumstances;
  /// Every operation that it took out, changed or brought in.
  WordSet touched;
  /// What the pass wrote could be read.
  bool sawOutput = false;

  /// Whether it is about arithmetic, and not about memory, control flow or definitions.
  [[nodiscard]] bool isArithmetic() const;
};

/// Without `after`, as for a crash, only what the pass was given counts. It is empty unless
/// `before` has a shape.
Rewrite rewriteOf(const Program& before, const std::optional<Program>& after);

/// As in `UMin -> UMax`, or `SDiv with constants on narrow`.
std::string describe(const Rewrite& rewrite);
/// The reverse of that, less `touched` and `sawOutput`.
Rewrite parseRewrite(std::string_view text);

/// Whether `hit` clearly has the mistake that `known` shows. Both are of reduced programs.
bool explains(const Rewrite& known, const Rewrite& hit);
/// Whether one mistake would most likely account for both.
bool areAkin(const Rewrite& one, const Rewrite& other);
/// Whether the pass did in `hit`, among much else, what it did in `reduced`.
bool mayHold(const Rewrite& hit, const Rewrite& reduced);

/// `program` with none of the arithmetic that `rewrite` is about, which shows whether the pass
/// makes another mistake in it too. Unset if there is none to take out.
std::optional<Program> withoutTrigger(const Program& program, const Rewrite& rewrite);

} // namespace passproof::fuzz
