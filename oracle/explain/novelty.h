#pragma once

#include <span>

#include "passproof/ir/inst.h"
#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {

/// A traced run, with the instruction that each probe stands for.
struct Trace {
  std::span<const ProbedValue> values;
  std::span<const ir::Inst* const> probes;
};

/// For programs that are too unlike to be lined up. It takes the first value that `own` writes out
/// and `other` never has, and follows such values back to the instruction that made the first. Null
/// if there is none.
const ir::Inst* sourceOfNovelty(const Trace& own, const Trace& other);
/// The first store or effect of `own`, outside its local variables, of a value that `other` never
/// has.
const ir::Inst* firstNovelWrite(const Trace& own, const Trace& other);

} // namespace passproof::oracle
