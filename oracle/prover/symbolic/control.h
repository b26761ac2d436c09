#pragma once

#include <cstdint>
#include <vector>

#include "passproof/oracle/prover/symbolic/loops.h"
#include "passproof/oracle/prover/symbolic/meanings.h"
#include "passproof/oracle/prover/symbolic/opcodes.h"
#include "passproof/oracle/prover/symbolic/terminators.h"

namespace passproof::oracle::prover {

/// Runs functions: their blocks in order, and each step once for each type that it may have.
class Control {
public:
  Control(Graph& graph, Statics& statics, Plans& plans, Boxes& boxes, Path& path, Nesting& nesting,
          Operands& operands, Meanings& meanings, Variables& variables, Opcodes& opcodes,
          Loops& loops, BranchRisks& branchRisks)
      : graph_(graph), statics_(statics), plans_(plans), boxes_(boxes), path_(path),
        nesting_(nesting), operands_(operands), meanings_(meanings), variables_(variables),
        opcodes_(opcodes), loops_(loops), terminators_(graph, plans, boxes, path, branchRisks) {}

  /// Leaves the path on which the function returns.
  Value call(const Static& function, std::vector<Variant> arguments);
  void runLoopBody(Frame& frame, std::uint32_t header);

private:
  void runBlocks(Frame& frame, std::uint32_t first, std::uint32_t end);
  void runBlock(Frame& frame, std::uint32_t index);
  void runStep(Frame& frame, const Plan::Step& step, std::size_t bound, Environment environment);
  void perform(Frame& frame, const Site& site);
  void performCall(Frame& frame, const Site& site);
  void define(Frame& frame, const Site& site, Value value);

  Graph& graph_;
  Statics& statics_;
  Plans& plans_;
  Boxes& boxes_;
  Path& path_;
  Nesting& nesting_;
  Operands& operands_;
  Meanings& meanings_;
  Variables& variables_;
  Opcodes& opcodes_;
  Loops& loops_;
  Terminators terminators_;
};

} // namespace passproof::oracle::prover
