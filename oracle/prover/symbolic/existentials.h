#pragma once

#include "passproof/oracle/prover/symbolic/meanings.h"
#include "passproof/oracle/prover/symbolic/operands.h"

namespace passproof::oracle::prover {

/// The instructions that make and open existentials, and the payloads that they are lowered to.
class Existentials {
public:
  Existentials(Graph& graph, Statics& statics, Boxes& boxes, Path& path, Meanings& meanings)
      : graph_(graph), statics_(statics), boxes_(boxes), path_(path), meanings_(meanings) {}

  Value makeAny(const Site& site);
  Value valueOf(const Site& site);
  Value hasValue(const Site& site);
  static Value assumeType(const Site& site);
  Value pack(const Site& site);
  Value unpack(const Site& site);

private:
  Scalar packLeaf(Scalar leaf, const Type& type);
  Scalar unpackLeaf(const Value& words, const Leaf& leaf);
  Scalar unpackTable(Scalar id, const Type& type);

  Graph& graph_;
  Statics& statics_;
  Boxes& boxes_;
  Path& path_;
  Meanings& meanings_;
};

} // namespace passproof::oracle::prover
