#pragma once

#include <stdexcept>
#include <string>

namespace passproof::oracle::prover {

/// Ends an attempt at a proof. `what()` is a sentence for people.
class GiveUp : public std::runtime_error {
public:
  GiveUp(const char* reason, const std::string& detail)
      : std::runtime_error(detail), reason_(reason) {}

  /// A stable code.
  [[nodiscard]] const char* reason() const { return reason_; }

private:
  const char* reason_;
};

} // namespace passproof::oracle::prover
