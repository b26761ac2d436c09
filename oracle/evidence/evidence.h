#pragma once

#include <optional>

#include "passproof/oracle/prove.h"
#include "passproof/oracle/tester/tester.h"
#include "passproof/oracle/verdict.h"

namespace passproof::oracle {

/// For a pair that has no full proof and has shown no fault. Tests it further, which may find one;
/// and gives `undecided` if the runs then still fall short of `tested` or `bounded`. The tester
/// must have kept the inputs that agreed.
std::optional<Judgement> doubtAboutRuns(Tester& tester, const Proof& proof, std::uint32_t inputs,
                                        Prover* prover);

} // namespace passproof::oracle
