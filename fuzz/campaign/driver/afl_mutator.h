#pragma once

#include <cstdint>

// AFL++ calls a mutator in its own process, which has no generator. So its library for that only
// starts a copy of the target, and asks that for mutants over a socket.

namespace passproof::fuzz {

/// The library, which is beside passproof.
inline constexpr const char* kAflMutatorName = "passproof-afl-mutator.so";
/// The target that it starts.
inline constexpr const char* kMutatorTargetVariable = "PASSPROOF_TARGET";
/// Set for that copy. Its standard input is the socket.
inline constexpr const char* kAsMutatorVariable = "PASSPROOF_AS_MUTATOR";

/// Each message is one packet. A request is this, then the input, then the donor. The answer is
/// `kMutantsAtOnce` packets, each a mutant.
struct MutantRequest {
  std::uint64_t seed;
  std::uint32_t inputBytes;
  std::uint32_t room;
};

inline constexpr unsigned kMutantsAtOnce = 8;
/// No input, donor or mutant is longer.
inline constexpr std::uint32_t kLongestInput = 8192;

} // namespace passproof::fuzz
