#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "passproof/oracle/prover/symbolic/frame.h"
#include "passproof/oracle/prover/symbolic/nesting.h"
#include "passproof/oracle/prover/symbolic/variables.h"

namespace passproof::oracle::prover {

class GeneralIteration;

/// Unrolls a loop, or summarises it for induction, as the policy says.
class Loops {
public:
  /// Runs the blocks of the loop with this header once.
  using RunBody = std::function<void(Frame&, std::uint32_t header)>;

  Loops(Graph& graph, Inputs& inputs, LoopPolicy policy, Trace& trace, Nesting& nesting,
        Variables& variables, RunBody runBody)
      : graph_(graph), inputs_(inputs), policy_(policy), trace_(trace), nesting_(nesting),
        variables_(variables), runBody_(std::move(runBody)) {}

  /// Takes up the path that waits at `header`, and leaves what comes out waiting at later blocks.
  void run(Frame& frame, std::uint32_t header);

private:
  Term runIteration(Frame& frame, std::uint32_t header);
  void unroll(Frame& frame, std::uint32_t header);
  void summarise(Frame& frame, std::uint32_t header);
  /// Runs the first rounds. Returns whether the loop ended in those.
  bool endsSoon(Frame& frame, std::uint32_t header, GeneralIteration& general);

  Graph& graph_;
  Inputs& inputs_;
  /// Its `mostRounds` counts down.
  LoopPolicy policy_;
  Trace& trace_;
  Nesting& nesting_;
  Variables& variables_;
  RunBody runBody_;
  std::optional<std::size_t> enclosingLoop_;
  /// What each loop changed when it was last summarised.
  /// Without this, each level of a nest would multiply the work.
  std::map<LoopPlace, std::vector<std::size_t>> changes_;
};

} // namespace passproof::oracle::prover
