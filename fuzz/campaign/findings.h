#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

/// One distinct fault.
struct Finding {
  std::string id;
  /// Its folder; empty if it was not saved.
  std::string path;
  oracle::Verdict verdict = oracle::Verdict::Mismatch;
  std::string pass;
  std::uint64_t count = 0;
};

/// Tells faults apart by verdict, pass and, for those with a message, the shape of that.
class Findings {
public:
  /// Each is saved in a folder under `folder`, unless that is empty.
  Findings(std::string folder, CheckSettings settings)
      : folder_(std::move(folder)), settings_(std::move(settings)) {}

  /// Counts a fault. The first of its kind is saved and returned; otherwise this gives null.
  const Finding* add(const Result& fault);
  [[nodiscard]] const std::vector<Finding>& all() const { return findings_; }

private:
  std::string folder_;
  CheckSettings settings_;
  std::vector<Finding> findings_;
};

/// The same fault, about the copy of its program in a finding's folder.
Result savedAt(const std::string& folder, Result fault);

} // namespace passproof::fuzz
