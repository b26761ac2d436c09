#pragma once

#include "passproof/oracle/prover/symbolic/nesting.h"
#include "passproof/oracle/prover/symbolic/opcodes.h"

namespace passproof::oracle::prover {

/// The values of what is outside any frame: constants, globals, handles and pure instructions.
class Constants {
public:
  Constants(Graph& graph, Inputs& inputs, Statics& statics, Boxes& boxes, Nesting& nesting,
            Operands& operands, Allocator& allocator, Composites& composites, Opcodes& opcodes)
      : graph_(graph), inputs_(inputs), statics_(statics), boxes_(boxes), nesting_(nesting),
        operands_(operands), allocator_(allocator), composites_(composites), opcodes_(opcodes) {}

  Value materialise(const Static& value);

private:
  Value specConstant(const Site& site);
  Value pureInstruction(const Site& site);

  Graph& graph_;
  Inputs& inputs_;
  Statics& statics_;
  Boxes& boxes_;
  Nesting& nesting_;
  Operands& operands_;
  Allocator& allocator_;
  Composites& composites_;
  Opcodes& opcodes_;
};

} // namespace passproof::oracle::prover
