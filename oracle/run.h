#pragma once

#include <cstdint>
#include <string>

#include "passproof/ir/module.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

struct RunResult {
  enum class Status : std::uint8_t { Finished, UndefinedBehaviour, OutOfFuel };
  Status status = Status::Finished;
  /// Every writable or changed buffer, and the result. Empty unless the run finished.
  Output output;
  /// Why it did not finish, and where.
  std::string detail;
};

/// Interprets an entry point or exported function of a verified module, generics and all.
/// Throws `ir::Unsupported`, and `ir::Error` for an input that does not fit the function.
RunResult run(const ir::Inst& entry, const Input& input);

} // namespace passproof::oracle
