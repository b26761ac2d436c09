#pragma once

#include "passproof/oracle/prover/symbolic/addressing.h"

namespace passproof::oracle::prover {

/// The instructions that build vectors, arrays and structs, take them apart and choose among them.
class Composites {
public:
  Composites(Graph& graph, Statics& statics, Boxes& boxes, Path& path, Addressing& addressing)
      : graph_(graph), statics_(statics), boxes_(boxes), path_(path), addressing_(addressing) {}

  Value select(const Site& site);
  /// Also for `splat` and a composite constant.
  Value construct(const Site& site);
  Value extract(const Site& site);
  Value insert(const Site& site);
  Value unsize(const Site& site);
  Value length(const Site& site);

private:
  Graph& graph_;
  Statics& statics_;
  Boxes& boxes_;
  Path& path_;
  Addressing& addressing_;
};

} // namespace passproof::oracle::prover
