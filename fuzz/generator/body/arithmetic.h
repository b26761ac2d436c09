#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "passproof/fuzz/generator/body/body.h"

// Operations on scalars and vectors, guarded so that each is defined.

namespace passproof::fuzz::generator {

/// Any row of the opcode table with one of these typings.
Op chooseOp(Body& body, std::initializer_list<ir::Typing> typings);
Inst* masked(Body& body, Inst* value, std::uint64_t mask);
Inst* withoutNan(Body& body, Inst* value);
/// An operation that gives this type.
Inst* makeArithmetic(Body& body, Inst* type, unsigned depth);
/// The operation, or the nearest one that the feature profile allows.
Inst* acceptedOperation(Body& body, Op op, std::vector<Inst*> operands);
/// With a divisor for which `op` is defined. At depth 0 that is a constant.
Inst* division(Body& body, Op op, Inst* dividend, unsigned depth);

/// A scalar that depends on as many of the word's bits as it can hold.
Inst* fromWord(Body& body, Inst* type, Inst* word);
Inst* toWord(Body& body, Inst* scalar);

} // namespace passproof::fuzz::generator
