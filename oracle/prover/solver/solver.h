#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/oracle/prover/solver/model.h"
#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// Can all these conditions hold at once?
struct Query {
  /// What it is for; part of its file's name.
  std::string_view name;
  std::vector<Term> conditions;
  /// In Z3's units of work.
  std::uint64_t limit = 0;
  /// Products, quotients and shifts are uninterpreted, so that only `No` can be believed.
  bool abstract = false;
  /// If not 0, Z3 uses its own strategy for this long, and `limit` does not count.
  unsigned milliseconds = 0;
};

struct Answer {
  enum class Status : std::uint8_t { Yes, No, Undecided };
  Status status = Status::Undecided;
  Model model;
};

/// All that the prover knows of Z3.
class Solver {
public:
  /// If `dumpFolder` is not empty, each query is also written there as SMT-LIB.
  explicit Solver(std::string dumpFolder = {});
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// Asks in a context of its own, so that neither answer nor model depends on earlier queries.
  Answer solve(const Graph& graph, const Query& query);

  /// For small queries, where a new context would cost more than the search. The shared one gets a
  /// small part of the limit: what its history makes it miss, a new one then finds.
  Answer::Status decide(const Graph& graph, const Query& query);

private:
  class Context;
  std::shared_ptr<Context> shared_;
  std::string dumpFolder_;
};

} // namespace passproof::oracle::prover
