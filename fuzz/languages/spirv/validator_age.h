#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>

#include "passproof/oracle/validate.h"

namespace passproof::fuzz {

/// Tells what a validator that is older than the compiler can still be trusted to reject.
class ValidatorAge {
public:
  /// Notes a module that the validator has accepted.
  void accept(std::span<const std::uint32_t> words);
  /// Whether a newer validator might accept the module that this one has rejected.
  [[nodiscard]] bool couldExplain(const oracle::Validation& rejection,
                                  std::span<const std::uint32_t> words) const;

private:
  /// The versions, capabilities, extensions and instruction sets of the accepted modules.
  std::set<std::string> accepted_;
};

} // namespace passproof::fuzz
