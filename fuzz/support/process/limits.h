#pragma once

#include <cstdint>

namespace passproof::fuzz {

/// What a child process, together with its own children, may use.
struct Limits {
  /// Time that it spends blocked is held to the same figure.
  double cpuSeconds = 10;
  /// Resident memory. Address space is no measure, since AddressSanitizer reserves terabytes.
  std::uint64_t memoryMegabytes = 2048;
  std::uint64_t outputBytes = std::uint64_t{1} << 30U;
  /// Whether a sanitizer may spend time on naming the functions in its report.
  bool symbolizes = true;
  /// Whether a compiler's work may be done by a faster program made of the same code.
  bool allowsStandIn = false;
};

} // namespace passproof::fuzz
