#pragma once

#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "passproof/oracle/prover/symbolic/addressing.h"
#include "passproof/oracle/prover/symbolic/nesting.h"
#include "passproof/oracle/prover/symbolic/ports.h"
#include "passproof/oracle/prover/symbolic/variables.h"

namespace passproof::oracle::prover {

/// Decides where variables live. Most are lists of leaves. Workgroup memory is words, as a buffer
/// is, and so is a large local array in a program whose loops are summarised: a loop then carries
/// it whole, and a store at a computed index does not touch each element.
class Allocator {
public:
  Allocator(Graph& graph, Inputs& inputs, LoopPolicy policy, Boxes& boxes, const Nesting& nesting,
            Addressing& addressing, Variables& variables, Ports& ports)
      : graph_(graph), inputs_(inputs), boxes_(boxes), nesting_(nesting), addressing_(addressing),
        variables_(variables), ports_(ports),
        summarisesLoops_(policy.mode >= LoopPolicy::Mode::Summarise) {}

  /// Returns a pointer to a new variable, with its first value if it has one.
  Value variable(const Site& site);
  /// For each global before the entry point runs. Buffers wait until they are used.
  void makeGlobal(const Site& site);
  Value pointerToGlobal(const ir::Inst& global);

  /// Whether there is workgroup memory outside ports, which a barrier would miss.
  [[nodiscard]] bool hasHiddenSharing() const { return hasHiddenSharing_; }

private:
  Value globalVariable(const Site& site);
  Value variableInPort(const Site& site, std::uint32_t port);
  std::optional<std::uint32_t> localPortFor(const ir::Inst& inst, const Type& type);

  Graph& graph_;
  Inputs& inputs_;
  Boxes& boxes_;
  const Nesting& nesting_;
  Addressing& addressing_;
  Variables& variables_;
  Ports& ports_;
  bool summarisesLoops_;

  std::unordered_map<const ir::Inst*, Value> globals_;
  /// The variables that have a local port, in its order, and the call depth at which they do.
  std::vector<std::pair<const ir::Inst*, unsigned>> largeLocals_;
  bool hasHiddenSharing_ = false;
};

} // namespace passproof::oracle::prover
