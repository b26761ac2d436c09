#pragma once

#include <array>

#include "passproof/ir/module.h"

// An *outline* of a program says less about memory. Each store to a buffer or to workgroup memory
// is an effect, and each load an unknown function of the effects so far. A large array is one
// number, and its elements are unknown functions of that. What holds for all such functions holds
// for the real ones, and a pass that leaves those accesses alone is proved in time linear in the
// program.

namespace passproof::oracle::prover {

struct Outline {
  ir::Module module;
  ir::Inst* entry = nullptr;
  bool hidesFixedArrays = false;
};

/// Whether it has no generics or interfaces, as an imported shader has not.
bool canOutline(const ir::Module& module);
/// With `hidesFixedArrays`, arrays that either program indexes by computed values are hidden too,
/// and not only those of specialised length. Throws `GiveUp`.
std::array<Outline, 2> outlinesOf(const ir::Inst& before, const ir::Inst& after,
                                  bool hidesFixedArrays);
/// How many loops it has once its calls are inlined.
std::uint64_t loopsUnder(const ir::Inst& entry);

} // namespace passproof::oracle::prover
