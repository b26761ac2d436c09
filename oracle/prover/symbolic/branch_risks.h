#pragma once

#include <vector>

#include "passproof/oracle/prover/symbolic/path.h"

namespace passproof::oracle::prover {

/// In an outline, what memory holds is taken to be defined. Only a branch could tell otherwise, so
/// `after` may branch on such a value only where `before` does.
class BranchRisks {
public:
  BranchRisks(Graph& graph, Outside& outside, Path& path, const LoopPolicy& policy)
      : graph_(graph), outside_(outside), path_(path), isOn_(policy.isForOutline) {}

  void note(Term condition);

private:
  bool mayComeFromMemory(Term term);

  Graph& graph_;
  Outside& outside_;
  Path& path_;
  bool isOn_;
  /// By term.
  std::vector<bool> fromMemory_;
};

} // namespace passproof::oracle::prover
