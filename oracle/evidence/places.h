#pragma once

#include <optional>

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/prove.h"
#include "passproof/oracle/tester/tester.h"
#include "passproof/oracle/verdict.h"

namespace passproof::oracle {

/// `undecided`, unless every place where the two programs differ ran on one of the inputs on which
/// they agreed, and a wrong value there would have shown. It tries that by making each one wrong.
/// With a prover, values that are proved to have no effect need not show.
std::optional<Judgement> doubtAboutPlaces(Tester& tester, const Changes& changes, Prover* prover);

} // namespace passproof::oracle
