#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace passproof::ir::slang::out {

/// A piece of source: one line, or `head { inside } tail`.
struct Passage {
  std::string head;
  bool hasBraces = false;
  std::vector<Passage> inside;
  std::string tail;
  /// Its braces are left out around a single short statement.
  bool isControl = false;
};

Passage braced(std::string head, std::vector<Passage> inside);

/// Puts on one line whatever is short enough, and blank lines around the rest.
std::string layOut(const std::vector<Passage>& definitions);

std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

} // namespace passproof::ir::slang::out
