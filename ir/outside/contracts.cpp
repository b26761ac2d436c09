#include "passproof/ir/outside/contracts.h"

#include <algorithm>

namespace passproof::ir::outside {

bool hasWord(std::string_view text, std::string_view word) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(" ,"), text.size());
    if (text.substr(0, end) == word) return true;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return false;
}

} // namespace passproof::ir::outside
