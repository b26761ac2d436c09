#pragma once

#include "passproof/oracle/prover/symbolic/branch_risks.h"
#include "passproof/oracle/prover/symbolic/frame.h"
#include "passproof/oracle/prover/symbolic/operands.h"

namespace passproof::oracle::prover {

/// Hands the path, and arguments or a result, on to the blocks or the caller that come next.
class Terminators {
public:
  Terminators(Graph& graph, const Plans& plans, Boxes& boxes, Path& path, BranchRisks& branchRisks)
      : graph_(graph), plans_(plans), boxes_(boxes), path_(path), branchRisks_(branchRisks) {}

  void perform(Frame& frame, const Site& site);

private:
  void jump(Frame& frame, const Site& site, const ir::Inst& target, Term condition,
            std::size_t firstArgument);
  Term conditionOf(Frame& frame, const Site& site);
  [[nodiscard]] bool leavesLoop(const Frame& frame, const ir::Inst& block) const;
  void performIf(Frame& frame, const Site& site);
  void performSwitch(Frame& frame, const Site& site);
  void performReturn(Frame& frame, const Site& site);

  Graph& graph_;
  const Plans& plans_;
  Boxes& boxes_;
  Path& path_;
  BranchRisks& branchRisks_;
};

} // namespace passproof::oracle::prover
