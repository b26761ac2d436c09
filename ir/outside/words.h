#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "passproof/ir/outside/operation.h"

// The words for each enumerator. They are part of the text format, so none may ever change.

namespace passproof::ir::outside {

std::string_view wordsFor(AtomicKind kind);
std::string_view wordsFor(BarrierKind kind);
std::string_view wordsFor(ImageVerb verb);
std::string_view wordsFor(Dimension dimension);
std::string_view wordsFor(TexelKind kind);
std::string_view wordsFor(ImageRole role);
std::string_view wordsFor(ByAddress access);
std::string_view wordsFor(Sharing sharing);
std::string_view wordsFor(Promise promise);
std::string_view wordsFor(OldValue value);
std::string_view wordsFor(InterpolateAt at);
std::string_view wordsFor(Condition condition);
std::string_view wordsFor(Handover handover);

/// Every enumerator of one of those types. The first number past them has no words.
template <typename Enum> const std::vector<Enum>& allOf() {
  static const std::vector<Enum> all = [] {
    std::vector<Enum> found;
    for (std::uint8_t number = 0; !wordsFor(Enum{number}).empty(); ++number) {
      found.push_back(Enum{number});
    }
    return found;
  }();
  return all;
}

} // namespace passproof::ir::outside
