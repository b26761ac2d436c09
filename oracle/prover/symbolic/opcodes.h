#pragma once

#include "passproof/oracle/prover/symbolic/allocator.h"
#include "passproof/oracle/prover/symbolic/arithmetic.h"
#include "passproof/oracle/prover/symbolic/composites.h"
#include "passproof/oracle/prover/symbolic/existentials.h"
#include "passproof/oracle/prover/symbolic/externals.h"
#include "passproof/oracle/prover/symbolic/memory.h"

namespace passproof::oracle::prover {

/// Hands each instruction, but for calls and terminators, to the class that gives it its meaning.
class Opcodes {
public:
  Opcodes(Graph& graph, const Path& path, Arithmetic& arithmetic, Composites& composites,
          Existentials& existentials, Allocator& allocator, Addressing& addressing, Memory& memory,
          Externals& externals)
      : graph_(graph), path_(path), arithmetic_(arithmetic), composites_(composites),
        existentials_(existentials), allocator_(allocator), addressing_(addressing),
        memory_(memory), externals_(externals) {}

  /// For an instruction that has a result, and for one with the trait `NoResult`.
  Value compute(const Site& site);
  void perform(const Site& site);

private:
  Value computeWhole(const Site& site);

  Graph& graph_;
  const Path& path_;
  Arithmetic& arithmetic_;
  Composites& composites_;
  Existentials& existentials_;
  Allocator& allocator_;
  Addressing& addressing_;
  Memory& memory_;
  Externals& externals_;
};

} // namespace passproof::oracle::prover
