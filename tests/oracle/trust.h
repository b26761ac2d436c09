#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace passproof::oracle::tests {

inline std::uint64_t numberFromEnvironment(const char* name, std::uint64_t fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : fallback;
}

inline std::uint64_t trustPairs(std::uint64_t quick) {
  return numberFromEnvironment("PASSPROOF_TRUST_PAIRS", quick);
}

inline std::uint64_t trustSeed() {
  return numberFromEnvironment("PASSPROOF_TRUST_SEED", 0);
}

} // namespace passproof::oracle::tests
