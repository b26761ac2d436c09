#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "passproof/ir/builder.h"

namespace passproof::passes {

/// Makes functions that switch on the id of a table, with one case for each table that has one.
class IdSwitches {
public:
  /// Writes the case for one table, given the parameters after the id. Returns the result.
  using CaseWriter =
      std::function<ir::Inst*(ir::Builder&, ir::Inst* table, const std::vector<ir::Inst*>& params)>;

  explicit IdSwitches(const ir::Module& module);

  /// The function takes an `idType` and then `params`. An id that no table has is undefined
  /// behaviour, as it is for `lookup`.
  ir::Inst* make(ir::Inst* idType, const ir::Inst& key, ir::Inst* result,
                 std::vector<ir::Inst*> params, const CaseWriter& writeCase);

private:
  std::unordered_map<const ir::Inst*, std::vector<ir::Inst*>> tablesByInterface_;
};

} // namespace passproof::passes
