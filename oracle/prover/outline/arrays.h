#pragma once

#include <map>
#include <set>
#include <string>

#include "passproof/ir/module.h"

namespace passproof::oracle::prover {

/// What the outlines of two programs must agree on.
struct HiddenArrays {
  /// The shapes of those of fixed length.
  std::set<std::string> shapes;
  /// The number that stands for each constant, by its contents.
  std::map<std::string, std::uint64_t> constants;

  [[nodiscard]] bool has(ir::Inst* type) const;
};

/// The shapes of the larger arrays, outside shared memory, that the module indexes by a computed
/// value.
std::set<std::string> arraysWithComputedIndex(const ir::Module& module);
/// Makes a `u64` of each hidden array, and of each of specialised length.
void outlineArrays(ir::Module& module, HiddenArrays& hidden);

} // namespace passproof::oracle::prover
