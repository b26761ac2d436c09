#include "passproof/oracle/prover/baseline.h"

#include "passproof/oracle/prover/decide.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {

Proof::Status proveByOneQuery(const ir::Inst& before, const ir::Inst& after,
                              unsigned milliseconds) {
  constexpr std::uint64_t kWork = 2'000'000;
  try {
    Workspace workspace(std::array{&before, &after}, Graph::Style::Plain);
    workspace.graph.allowWork(kWork);
    const LoopPolicy policy{LoopPolicy::Mode::Bound, ProverOptions().loopBound};
    const Trace first = evaluate(workspace, Side::Before, before, policy);
    const Trace second = evaluate(workspace, Side::After, after, policy);
    const Claims claims = unrolledClaims(workspace, first, second);
    Tools tools(0, {});
    const Term broken = Decider(workspace, tools).violation(claims, claims.list);
    const Query query{.name = "baseline", .conditions = {broken}, .milliseconds = milliseconds};
    if (tools.solver.solve(workspace.graph, query).status != Answer::Status::No) {
      return Proof::Status::Unknown;
    }
    return first.cuts.empty() ? Proof::Status::Proved : Proof::Status::Bounded;
  } catch (const GiveUp&) {
    return Proof::Status::Unknown;
  }
}

} // namespace passproof::oracle::prover
