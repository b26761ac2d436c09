#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "passproof/ir/slang/in/types.h"

namespace passproof::ir::slang::in {

/// Follows buffers and functions through structs and variables. The IR cannot keep those as data,
/// and nor can SPIR-V, so each value carries a term that says which ones it holds: a handle's own
/// term, a tree of those for a composite, and a `Cell` for a pointer. Null means "not known".
///
/// A variable may hold only one handle in each place in all its life, so that no flow of control
/// has to be followed.
class Handles {
public:
  Handles(Terms& terms, Budget& budget) : terms_(terms), budget_(budget) {}

  /// Those of a value that was never set. Storing them changes nothing.
  const Term* undefined() { return terms_.builtin("undefined"); }
  const Term* group(const std::vector<const Term*>& members);
  static const Term* memberOf(const Term* group, std::uint32_t index);

  /// Marks an index that may differ between invocations, and a resource that it has picked.
  const Term* nonUniform(const Term* resource = nullptr);
  static bool isNonUniform(const Term* handles);

  const Term* newCell();
  /// The part of a variable that holds one member.
  const Term* cellAt(const Term* cell, std::uint32_t index);
  const Term* load(const Term* cell, const Type& type);
  void store(const Term* cell, const Type& type, const Term* handles);

private:
  struct Cell {
    const Term* held = nullptr;
    std::map<std::uint32_t, const Term*> members;
  };

  Cell& cellOf(const Term* cell);

  Terms& terms_;
  Budget& budget_;
  std::deque<Cell> cells_;
};

} // namespace passproof::ir::slang::in
