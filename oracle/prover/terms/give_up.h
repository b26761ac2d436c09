#pragma once

#include "passproof/oracle/reason.h"
#include <stdexcept>
#include <string>

namespace passproof::oracle::prover {

/// Ends an attempt at a proof. `what()` is a sentence for people.
class GiveUp : public std::runtime_error {
public:
  GiveUp(Reason reason, const std::string& detail) : std::runtime_error(detail), reason_(reason) {}

  [[nodiscard]] Reason reason() const { return reason_; }

private:
  Reason reason_;
};

} // namespace passproof::oracle::prover
