// Stands in until oracle/prover/ implements prove.h.
#include "passproof/oracle/prove.h"

namespace passproof::oracle {

struct Prover::State {};

Prover::Prover(ProverOptions /*options*/) {}
Prover::Prover(Prover&& other) noexcept = default;
Prover& Prover::operator=(Prover&& other) noexcept = default;
Prover::~Prover() = default;

Proof Prover::prove(const ir::Inst& /*before*/, const ir::Inst& /*after*/) {
  return {.reason = "no-prover", .detail = "this build has no prover"};
}

std::vector<Input> Prover::findDefinedInputs(const ir::Inst& /*entry*/) {
  return {};
}

} // namespace passproof::oracle
