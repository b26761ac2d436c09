#pragma once

#include <optional>
#include <string>

#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle {

/// A scalar among the words of a port.
struct ScalarPlace {
  /// As the program would name it, such as `lights[2].colour.x`.
  std::string name;
  const Type* type = nullptr;
  std::uint64_t byte = 0;
};

/// Whether the module says what the port's variable or its members are called.
bool hasNames(const Port& port);
/// The scalar that holds a byte. Nothing for padding.
std::optional<ScalarPlace> scalarAt(const Port& port, std::uint64_t byte);

} // namespace passproof::oracle
