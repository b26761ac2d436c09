#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace passproof::ir::slang {

/// What `slangc -dump-ir` wrote to standard error. The views point into that text.
struct Dump {
  struct Snapshot {
    /// The pass that had just run, without "AFTER"; or `LOWER-TO-IR`.
    std::string_view pass;
    std::string_view text;

    /// Before linking, core functions have no body, so such a snapshot cannot be imported.
    [[nodiscard]] bool isLinked() const { return pass != "LOWER-TO-IR"; }
  };

  /// The finished ones, in order.
  std::vector<Snapshot> snapshots;
  /// Everything outside the snapshots: warnings and errors.
  std::string diagnostics;
  /// The pass whose snapshot began and never ended, if the text was cut off in one.
  std::string_view unfinishedPass;
};

/// Whether a line of the text opens a snapshot.
bool isDump(std::string_view text);

/// Takes any bytes, and does not look inside the snapshots.
Dump splitDump(std::string_view text);

} // namespace passproof::ir::slang
