#pragma once

#include "passproof/oracle/prover/symbolic/addressing.h"
#include "passproof/oracle/prover/symbolic/ports.h"
#include "passproof/oracle/prover/symbolic/variables.h"

namespace passproof::oracle::prover {

/// `load` and `store`, through pointers that may reach both variables and ports.
class Memory {
public:
  Memory(Graph& graph, Boxes& boxes, const Path& path, Addressing& addressing, Variables& variables,
         Ports& ports)
      : graph_(graph), boxes_(boxes), path_(path), addressing_(addressing), variables_(variables),
        ports_(ports) {}

  Value load(const Site& site);
  void store(const Site& site);

private:
  Graph& graph_;
  Boxes& boxes_;
  const Path& path_;
  Addressing& addressing_;
  Variables& variables_;
  Ports& ports_;
};

} // namespace passproof::oracle::prover
