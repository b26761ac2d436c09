#pragma once

#include <string>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

/// A value that the user gives a specialisation constant.
struct SpecSetting {
  /// Its id or its name.
  std::string name;
  std::string value;
};

/// Null if the module has none by that id or name.
const ir::Inst* findSpec(const ir::Module& module, const std::string& name);
/// The `spec.ID` keys for those that the module has. Throws `ir::Error` for a value that does not
/// fit its type.
Input inputFor(const ir::Module& module, const std::vector<SpecSetting>& settings);
/// A copy in which those constants are literals.
ir::Module withSpecsFixed(const ir::Module& module, const Input& specs);

} // namespace passproof::oracle
