#include "passproof/fuzz/check/exit_codes.h"

#include <algorithm>

namespace passproof::fuzz {

int Policy::exitCode(oracle::Verdict verdict) const {
  if (oracle::isFault(verdict)) return 1;
  if (verdict == oracle::Verdict::Error) return 2;
  if (verdict <= (requireProof ? oracle::Verdict::Proved : oracle::Verdict::Tested)) return 0;
  return std::find(allowed.begin(), allowed.end(), verdict) != allowed.end() ? 0 : 3;
}

int Policy::exitCode(const Result& result) const {
  // An allowed weakest step must not hide another that is not allowed.
  int code = exitCode(result.verdict());
  for (const Step& step : result.steps) {
    code = graverExitCode(code, exitCode(step.judgement.verdict));
  }
  return code;
}

int graverExitCode(int one, int other) {
  return one == 0 || other == 0 ? one + other : std::min(one, other);
}

} // namespace passproof::fuzz
