// A query that would take all of the machine's memory is not given to Z3.

#include "passproof/oracle/prover/solver/circuit.h"

#include <filesystem>

#include <unistd.h>

#include "passproof/oracle/prover/solver/solver.h"
#include "support.h"

namespace passproof::oracle::prover {
namespace {

/// `x`, then `step` applied to it so many times, compared with a constant.
template <typename Step> Term chain(Graph& graph, unsigned length, Step step) {
  Term value = graph.variable(32, 0);
  for (unsigned link = 1; link <= length; ++link) value = step(value, graph.variable(32, link));
  return graph.binaryWith(Kind::Eq, value, 1);
}

Term sum(Graph& graph, unsigned length) {
  return chain(graph, length, [&](Term x, Term y) { return graph.binary(Kind::Add, x, y); });
}

Term runningSum(Graph& graph, unsigned length) {
  return chain(graph, length, [&](Term x, Term y) {
    return graph.binary(Kind::Add, x, graph.binary(Kind::Xor, x, y));
  });
}

Term squares(Graph& graph, unsigned length) {
  return chain(graph, length, [&](Term x, Term) { return graph.binary(Kind::Mul, x, x); });
}

Term quotients(Graph& graph, unsigned length) {
  return chain(graph, length, [&](Term x, Term y) { return graph.binary(Kind::UDiv, x, y); });
}

using Maker = Term (*)(Graph&, unsigned);

double sizeOf(Maker make, unsigned length, bool abstract = false) {
  Graph graph(Graph::Style::Plain);
  const Term condition = make(graph, length);
  return circuitSize(graph, graph.cone(std::array{condition}), abstract);
}

bool reachesZ3(Maker make, unsigned length) {
  const std::filesystem::path folder =
      ::testing::TempDir() + "passproof-circuit-" + std::to_string(getpid());
  Graph graph(Graph::Style::Plain);
  const Query query{.name = "chain", .conditions = {make(graph, length)}, .limit = 1};
  EXPECT_EQ(Solver(folder).solve(graph, query).status, Answer::Status::Undecided);
  return std::filesystem::remove_all(folder) != 0;
}

TEST(Circuit, AChainIsBuiltOnceForEachLinkThatIsUsed) {
  EXPECT_NEAR(sizeOf(sum, 2000) / sizeOf(sum, 1000), 2, 0.1);
  EXPECT_NEAR(sizeOf(runningSum, 2000) / sizeOf(runningSum, 1000), 4, 0.1);
  EXPECT_NEAR(sizeOf(squares, 21) / sizeOf(squares, 20), 2, 0.1);
}

TEST(Circuit, AnUninterpretedOperationIsSmall) {
  EXPECT_LT(sizeOf(squares, 40, true), sizeOf(sum, 41));
  EXPECT_LT(sizeOf(quotients, 40, true), sizeOf(quotients, 4));
}

TEST(Circuit, OneThatIsTooLargeIsLeftUndecided) {
  for (const Maker make : {runningSum, squares, quotients}) {
    EXPECT_TRUE(reachesZ3(make, 4));
    EXPECT_FALSE(reachesZ3(make, 2000));
  }
  EXPECT_TRUE(reachesZ3(sum, 2000));
}

} // namespace
} // namespace passproof::oracle::prover
